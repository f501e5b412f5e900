// What a newcomer runs into: lost drawings, stray edits, and a page that says one thing and does another.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";

import { click, drag, drop, eventually, goTo, paste, picture, placeOf, press, sees } from "./cells.js";
import { ofFrame, openText, settle, until } from "./harness.js";
import { GLIDER, button, cellsIn, chooseSave, phone, saved, says, scenario, ticklife } from "./scenario.js";

const BLOCK = picture("OO OO");
const WIDE = { viewport: { width: 1100, height: 700 }, hasTouch: false };
const FADE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n1,1,0,0,0,2\n";

async function reach(page, generation) {
  await goTo(page, generation);
  await until(page, ({ scene }, wanted) => String(scene.generation) === wanted, String(generation));
  await settle(page);
}

async function draw(page, x, y) {
  const before = await ofFrame(page, ({ scene }) => scene.edition);
  await press(page, "d");
  await click(page, x, y);
  await until(page, ({ scene }, before) => scene.edition !== before, before);
}

function draftCount(page) {
  return page.evaluate(async () => (await (await (await import("./link.js")).request("drafts")).json()).length);
}

async function recover(page, title) {
  await press(page, "Shift+P");
  await page.locator("#drafts li", { hasText: title }).getByRole("button", { name: "Open" }).click();
  await says(page, "#name", title);
}

scenario(
  "every drawing outlives a kill, and is offered until it is saved or discarded",
  ["block"],
  async (page, viewer) => {
    await draw(page, 4, 0);
    await openText(page, "glider");
    await draw(page, -3, 0);
    await eventually(() => draftCount(page), 2);

    page = await viewer.restart();
    await says(page, "#drafts-bar", "2 unsaved drawings");
    await recover(page, "block");
    await sees(page, BLOCK, ["4,0"]);
    await recover(page, "glider");
    await sees(page, picture(GLIDER), ["-3,0"]);
    await saved(page, "RLE");
    await eventually(() => draftCount(page), 1);

    page = await viewer.restart();
    await button(page, "Recover");
    await page.getByRole("button", { name: "Discard" }).dblclick();
    assert.equal(await draftCount(page), 1);
    await page.getByRole("button", { name: "Really discard" }).press("Enter");
    await eventually(() => draftCount(page), 0);
  },
);

scenario("an edit is kept though an earlier generation is saved", ["block"], async (page, viewer) => {
  await reach(page, 50);
  await draw(page, 4, 0);
  await reach(page, 0);
  assert.deepEqual(cellsIn((await saved(page, "RLE")).bytes), BLOCK);
  await page.waitForTimeout(1000);
  page = await viewer.restart();
  await recover(page, "block");
  await sees(page, BLOCK, ["4,0"]);
  assert.equal(await page.inputValue("#generation"), "50");
});

scenario("a change of rule after a save is kept, with the rule's own file", ["block"], async (page, viewer) => {
  await draw(page, 4, 0);
  await saved(page, "RLE");
  await eventually(() => draftCount(page), 0);
  await drop(page, { "Fade.rule": FADE });
  await eventually(() => draftCount(page), 1);
  page = await viewer.restart();
  await recover(page, "block");
  await says(page, "#rule", "Fade");
});

for (const [width, height] of [
  [390, 720],
  [360, 640],
  [375, 553],
  [667, 340],
]) {
  scenario(
    `a learner's tap explains and never edits, with the board in sight at ${width}x${height}`,
    ["--size", "3x3"],
    async (page) => {
      for (const cell of picture("..O OOO .O.", -1, -1))
        await page.touchscreen.tap(...(await placeOf(page, ...cell.split(","))));
      await reach(page, 2);
      await button(page, "Show births and deaths");
      await until(page, ({ lesson }) => lesson);
      await settle(page);
      const edition = await ofFrame(page, ({ scene }) => scene.edition);
      await page.touchscreen.tap(...(await placeOf(page, -1, 1)));
      await says(page, "#fate", /alive.*dies/);
      await settle(page);
      assert.equal(await ofFrame(page, ({ scene }) => scene.edition), edition);
      const half = (await ofFrame(page, ({ view }) => view.cell)) / 2 - 1;
      assert.ok(half >= 15);
      for (const cell of picture("OOO OOO OOO", -1, -1)) {
        const [x, y] = await placeOf(page, ...cell.split(","));
        const corners = [-half, half].flatMap((dx) => [-half, half].map((dy) => [x + dx, y + dy]));
        const met = await page.evaluate((all) => all.map((at) => document.elementFromPoint(...at)?.id), corners);
        assert.deepEqual(met, Array(4).fill("stage"), cell);
      }
    },
    { ...phone(width, height), chromiumOnly: "Firefox's driver cannot tap" },
  );
}

scenario("a pattern that is picked or opened is moved by a drag, and a double click adds no cell", [], async (page) => {
  await press(page, "d p");
  await page.fill("#filter", "pulsar");
  await page.locator("#shelves button").first().dblclick({ delay: 40 });
  await says(page, "#name", "pulsar");
  await drag(page, [5, 5], [7, 7]);
  await settle(page);
  assert.deepEqual(await ofFrame(page, ({ scene }) => [Number(scene.population), scene.edition]), [48, "0"]);
  await press(page, "d");
  await drop(page, { "block.cells": "OO\nOO\n" });
  await sees(page, BLOCK);
  assert.equal(await page.getAttribute("#stage", "data-tool"), "move");
});

scenario("the graph keeps its peak, and says when that is sampled", ["r-pentomino"], async (page) => {
  await page.evaluate(async () => {
    const { send } = await import("./link.js");
    // An edit that changes nothing makes the step before it finish and be counted, as a frame of play would.
    for (let step = 0; step < 1400; step++) {
      send({ step: 1n });
      send({ touch: [[1n << 40n, 0n], 0] });
    }
  });
  await until(page, ({ scene }) => scene.generation === 1400n);
  await says(page, "#caption", "peak population 319");
  await openText(page, "acorn");
  await reach(page, 5206);
  await says(page, "#caption", "sampled peak");
});

scenario("a spaceship is followed, and the next pattern is not", [], async (page) => {
  await press(page, "p");
  await page.keyboard.type("lwss\n");
  await says(page, "#name", "lwss");
  await press(page, "] ] Space");
  await until(page, ({ scene }) => scene.generation > 100n);
  assert.ok(await ofFrame(page, ({ follows, cells }) => follows && cells.bytes.filter(Boolean).length >= 9));
  await openText(page, "pulsar");
  assert.equal(await page.getAttribute("[data-command=follow]", "aria-pressed"), "false");
});

scenario(
  "a page that has lost its viewer stays covered, and changes nothing",
  ["glider"],
  async (page, viewer) => {
    const second = await page.context().newPage();
    await second.goto(page.url());
    await says(page, "#lost-title", "another tab");
    await page.bringToFront();
    await press(page, "Escape Escape Escape p");
    await drop(page, { "block.cells": "OO\nOO\n" });
    await says(page, ".toast", "not connected");
    assert.deepEqual(await page.locator("dialog[open]").evaluateAll((all) => all.map(({ id }) => id)), ["lost-dialog"]);
    await second.bringToFront();
    await sees(second, picture(GLIDER));
    viewer.server.kill("SIGKILL");
    await says(second, "#lost-title", "stopped answering");
    await press(second, "Escape Escape Escape");
    await says(second, "#lost-title", "stopped answering");
  },
  { hosts: ["server"] },
);

scenario("neighbouring pixels of a vast timeline are neighbouring generations", ["r-pentomino"], async (page) => {
  await reach(page, 10n ** 30n);
  const box = await page.locator("#graph").boundingBox();
  const [x, y] = [Math.round(box.x + (box.width * Math.log2(121)) / Math.log2(1e30)), box.y + 10];
  const generation = () => ofFrame(page, ({ scene }) => Number(scene.generation));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await until(page, ({ scene }) => scene.generation < 200n);
  await settle(page);
  const first = await generation();
  for (const by of [1, 2, -5]) {
    await page.mouse.move(x + by, y);
    await eventually(generation, first + by);
  }
  await page.mouse.up();
  await page.mouse.click(x - 4, y);
  await eventually(generation, first - 4);
  await settle(page);
  await page.focus("#scrubber");
  await press(page, "ArrowRight");
  await eventually(generation, first - 3);
});

scenario("the picker's headings match, and its filter starts afresh", [], async (page) => {
  await press(page, "p");
  await page.keyboard.type("Spaceships");
  assert.deepEqual(await page.locator("#shelves h3").allTextContents(), ["Spaceships"]);
  await says(page, "#shelves", "copperhead");
  await button(page, "Close");
  await press(page, "p");
  await page.keyboard.type("acorn");
  assert.deepEqual(await page.locator("#shelves b").allTextContents(), ["acorn"]);
});

scenario(
  "the welcome fits a small phone, and stays until a choice is made",
  [],
  async (page) => {
    await says(page, "#featured", "acorn");
    await press(page, "Space Enter . End");
    await settle(page);
    assert.deepEqual(await ofFrame(page, ({ scene, isRunning }) => [scene.edition, isRunning]), ["0", false]);
    assert.ok(
      await page
        .locator("#welcome")
        .evaluate((card) => card.clientHeight > 0 && card.scrollHeight <= card.clientHeight),
    );
    await button(page, "Draw your own");
    assert.ok(await page.isHidden("#welcome"));
  },
  phone(375, 553),
);

scenario("the figures are whole, and stay in step", ["gosper-gun"], async (page) => {
  await reach(page, 99999999999n);
  for (const width of [1100, 700, 360, 320]) {
    await page.setViewportSize({ width, height: 640 });
    await settle(page);
    const cut = await page
      .locator("#generation, #population, #caption, .axis, footer")
      .evaluateAll((all) => all.filter((figure) => figure.scrollWidth > figure.clientWidth).map(({ id }) => id));
    assert.deepEqual(cut, [], `at ${width}`);
  }
  await press(page, "Home ] ] Space");
  await until(page, ({ scene, isRunning }) => isRunning && scene.generation > 5n && scene.generation < 9999n);
  await page.click("#generation");
  await until(page, ({ isRunning, isWorking }) => !isRunning && !isWorking);
  const generation = await page.inputValue("#generation");
  assert.equal(
    await page.textContent("#population"),
    JSON.parse(ticklife(["run", "gosper-gun", "-n", generation, "--json"])).population,
  );
});

scenario("the keyboard's cursor stops at the edge of a board", ["--size", "4x3"], async (page) => {
  await press(page, `${"ArrowRight ".repeat(30)}${"ArrowUp ".repeat(30)}Enter`);
  await sees(page, ["1,-1"]);
});

scenario("the theme is remembered after a restart", [], async (page, viewer) => {
  const theme = () => viewer.page.getAttribute("html", "data-theme");
  const before = await theme();
  await press(page, "Shift+D");
  await settle(page);
  await viewer.restart();
  assert.notEqual(await theme(), before);
});

scenario("the page works where storage is refused", [], async (page, viewer) => {
  await page.context().addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("refused", "SecurityError");
        },
      });
    }
  });
  page = await viewer.restart();
  const before = await page.getAttribute("html", "data-theme");
  await press(page, "Shift+D");
  assert.notEqual(await page.getAttribute("html", "data-theme"), before);
  await press(page, "d");
  await settle(page);
  await draw(page, 0, 0);
  if (viewer.host === "site") await says(page, ".toast.error", "will not store your edits");
});

scenario(
  "the help explains every icon",
  ["glider"],
  async (page) => {
    await button(page, "Explain the buttons and keys");
    const icons = (selector) =>
      page.locator(`${selector} use`).evaluateAll((all) => all.map((use) => use.getAttribute("href")));
    const explained = await icons("#shortcuts dt:visible");
    const unexplained = (await icons(":is(nav, .bar, footer)")).filter((icon) => !explained.includes(icon));
    assert.deepEqual(unexplained, []);
  },
  phone(360, 640),
);

scenario("a dropped rule goes before the stock rule of its name, if only by its colours", ["block"], async (page) => {
  const pattern = { "wire.rle": "x = 2, y = 1, rule = WireWorld\nAC!" };
  const firstColour = () => ofFrame(page, ({ about }) => String(about.colours?.[1]));
  await drop(page, pattern);
  await says(page, "#rule", "WireWorld");
  await drop(page, { "WireWorld.rule": "@RULE WireWorld\n@COLORS\n1 1 2 3\n" });
  await eventually(firstColour, "1,2,3");
  await openText(page, pattern["wire.rle"]);
  assert.equal(await firstColour(), "1,2,3");

  const table = "@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:permute\n1,3,0,0,0,0\n";
  await drop(page, { "WireWorld.rule": `@RULE WireWorld\n${table}@COLORS\n1 4 5 6\n` });
  await eventually(firstColour, "4,5,6");
  await openText(page, pattern["wire.rle"]);
  await reach(page, 1);
  assert.equal(await page.textContent("#population"), "1");
});

scenario("a rule and its pattern can be dropped together, and the rule's dialog follows", ["block"], async (page) => {
  await press(page, "u");
  await drop(page, { "a.rle": "x = 2, y = 1, rule = Fade\nAB!", "Fade.rule": FADE });
  await eventually(() => page.inputValue("#rule-text"), "Fade");
  await button(page, "Apply");
  await sees(page, picture("OO"));
  assert.equal(await page.textContent("#rule"), "Fade");
});

scenario(
  "a dropped folder gets a true message",
  ["block"],
  async (page) => {
    const device = await page.context().newCDPSession(page);
    const data = { items: [], files: [new URL(".", import.meta.url).pathname.slice(0, -1)], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await device.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data });
    await says(page, ".toast.error", "is a folder");
  },
  { chromiumOnly: "only Chromium's driver can drop a real folder" },
);

scenario("an undo brings back the selection", ["lwss"], async (page) => {
  await press(page, "Control+a r");
  await until(page, ({ selection }) => selection?.width === 4n);
  await press(page, "Control+z");
  await until(page, ({ selection }) => selection?.width === 5n);
  await press(page, "Control+x");
  await sees(page);
});

scenario(
  "a paste lands where the mouse aimed it, and not under the button",
  ["block"],
  async (page) => {
    await paste(page, "3o!");
    await until(page, ({ paste }) => paste);
    await page.mouse.move(...(await placeOf(page, -6, 3)), { steps: 5 });
    await page.waitForTimeout(300);
    const box = await page.getByRole("button", { name: "Place it here" }).boundingBox();
    // On a busy machine the driver's own moves would be far enough apart to count as rests.
    await page.locator("#stage").evaluate(
      (stage, [from, to]) => {
        for (let step = 1; step <= 25; step++) {
          const [clientX, clientY] = from.map((at, axis) => at + ((to[axis] - at) * step) / 25);
          stage.dispatchEvent(new PointerEvent(step < 25 ? "pointermove" : "pointerleave", { clientX, clientY }));
        }
      },
      [await placeOf(page, -6, 3), [box.x + 18, box.y + 18]],
    );
    await button(page, "Place it here");
    await sees(page, BLOCK, picture("OOO", -7, 3));
  },
  WIDE,
);

scenario(
  "new cells that are selected are copied in place of old text, and the card closes",
  ["glider"],
  async (page) => {
    await press(page, "s i");
    await says(page, "#verdict", "glider");
    await page.locator("#verdict").selectText();
    await drag(page, [-2, -4], [2, 1]);
    await page.locator("#answer").waitFor({ state: "hidden" });
    await settle(page);
    await press(page, "Control+c");
    await says(page, ".toast", "Copied the selection");
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /\no\$bo!/);
  },
);

for (const [rule, name, text, population] of [
  ["HighLife", "B36/S23", "bo$2bo$3o!", "5"],
  ["Brian's Brain", "/2/3", "AB$BA!", "4"],
]) {
  scenario(`a paste that names no rule keeps ${rule}`, ["--rule", rule], async (page) => {
    await paste(page, text);
    await says(page, "#population", population);
    assert.equal(await page.textContent("#rule"), name);
  });
}

scenario("a save during play takes the generation on the screen", ["acorn"], async (page) => {
  await press(page, "] ] ] ] Space");
  await until(page, ({ scene }) => scene.generation > 40n);
  const onScreen = await page.evaluate(() => {
    dispatchEvent(new KeyboardEvent("keydown", { key: "s", ctrlKey: true }));
    return document.getElementById("generation").value.replaceAll(",", "");
  });
  assert.equal(String((await chooseSave(page, "RLE")).bytes), ticklife(["run", "acorn", "-n", onScreen]));
  await until(page, ({ scene, isRunning }, wanted) => !isRunning && String(scene.generation) === wanted, onScreen);
});

scenario("a grid that will not do is refused in the dialog", ["gosper-gun"], async (page) => {
  await press(page, "u");
  await page.selectOption("#edges", "T");
  await page.fill("#height", "10");
  for (const [width, words] of [
    ["-5", "The width must be a whole number"],
    ["10", "Live cells lie outside the 10x10 grid: they span 36x9"],
    ["0", "The width must be a whole number"],
  ]) {
    await page.fill("#width", width);
    await button(page, "Apply");
    await says(page, "#rule-error", words);
  }
  await page.fill("#width", "inf");
  await button(page, "Apply");
  await says(page, "#rule", "∞×10 torus");
});

scenario(
  "a paste is held to the limit on memory",
  ["--memory", "1G"],
  async (page) => {
    await paste(page, "random:99999999x99999999");
    await says(page, ".toast.error", /\b1(\.0+)? GiB/);
  },
  { hosts: ["server"] },
);

scenario(
  "a draft that is discarded elsewhere comes back while its drawing is open",
  ["block"],
  async (page, viewer) => {
    await draw(page, 4, 0);
    await eventually(() => draftCount(page), 1);
    if (viewer.host === "server") {
      rmSync(join(viewer.state, "unsaved"), { recursive: true });
    } else {
      const other = await page.context().newPage();
      await other.goto(page.url());
      await button(other, "Recover");
      await button(other, "Discard");
      await other.getByRole("button", { name: "Really discard" }).press("Enter");
      await other.waitForTimeout(500);
      await page.bringToFront();
    }
    await eventually(() => draftCount(page), 1);
  },
);

scenario(
  "a duplicated tab does not change what a reload of the first brings back",
  ["block"],
  async (page) => {
    await draw(page, 4, 0);
    await eventually(() => draftCount(page), 1);
    const twin = await page.context().newPage();
    await twin.addInitScript((state) => history.replaceState(state, ""), await page.evaluate(() => history.state));
    await twin.goto(page.url());
    await sees(twin, BLOCK, ["4,0"]);
    await openText(twin, "glider");
    await twin.waitForTimeout(1000);
    await page.bringToFront();
    await page.reload();
    await sees(page, BLOCK, ["4,0"]);
  },
  { hosts: ["site"], chromiumOnly: "Firefox's driver loses a page whose history is changed as it loads" },
);
