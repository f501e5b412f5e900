// The page in a headless browser. docs/architecture.md says how to run these.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import {
  click,
  coloursOnScreen,
  drag,
  drop,
  eventually,
  goTo,
  paste,
  picture,
  placeOf,
  press,
  sees,
  touch,
} from "./cells.js";
import { ofFrame, settle, until } from "./harness.js";
import { GLIDER, cellsIn, saved, says, scenario } from "./scenario.js";

scenario("a glider is drawn, run, scrubbed back, saved and reloaded", [], async (page) => {
  await page.getByRole("button", { name: "Draw your own" }).click();
  await click(page, 1, 0);
  await click(page, 2, 1);
  await drag(page, [0, 2], [2, 2]);
  await sees(page, picture(GLIDER));

  await page.getByRole("button", { name: "Play", exact: true }).click();
  await until(page, ({ scene }) => scene.generation >= 24n);
  await press(page, "Space");
  await until(page, ({ isRunning, isWorking }) => !isRunning && !isWorking);
  await goTo(page, 100);
  await until(page, ({ scene }) => scene.generation === 100n);
  const graph = await page.locator("#graph").boundingBox();
  const last = await ofFrame(page, ({ scene }) => Number(scene.graph.last));
  await page.mouse.click(graph.x + (graph.width * 20) / last, graph.y + 10);
  await sees(page, picture(GLIDER, 5, 5));
  await press(page, ", , , , , .");
  await sees(page, picture(GLIDER, 4, 4));

  for (const format of ["RLE", "Macrocell"]) {
    assert.deepEqual(cellsIn((await saved(page, format)).bytes), picture(GLIDER, 4, 4));
  }
  const png = await saved(page, "PNG");
  assert.deepEqual([png.name, png.bytes.toString("latin1", 1, 4)], ["pattern.png", "PNG"]);

  await page.waitForTimeout(1000);
  await page.reload();
  await sees(page, picture(GLIDER, 4, 4));
  assert.equal(await page.inputValue("#generation"), "16");
  await press(page, "Home");
  await sees(page, picture(GLIDER));
});

scenario("a paste is placed and undone, and a bad one loses nothing", ["block"], async (page) => {
  const block = picture("OO OO");
  await paste(page, "Look!\n[code]x = 3, y = 3, rule = B3/S23\nbo$2bo$3o![/code]");
  await until(page, ({ paste }) => paste);
  await press(page, "x");
  await click(page, 5, 1);
  const both = [block, picture(".O. O.. OOO", 4, 0)];
  await sees(page, ...both);

  await paste(page, "x = 3, y = 3\nbo$2b?o$3o!");
  await says(page, ".toast.error", "line 2");
  await paste(page, fileURLToPath(new URL("../../../../package.json", import.meta.url)));
  await says(page, ".toast.error", "not a pattern");
  await sees(page, ...both);

  await press(page, "Control+z");
  await sees(page, block);
  await page.getByRole("button", { name: "Redo" }).click();
  await sees(page, ...both);
});

scenario("a selection is turned, identified, cut and filled", ["glider"], async (page) => {
  await press(page, "s");
  await drag(page, [2, 2], [0, 0]);
  await press(page, "r");
  await sees(page, picture("O.. O.O OO."));
  await press(page, "i");
  await says(page, "#verdict", "Spaceship of period 4: glider");
  await says(page, "#facts", "1 left, 1 down");

  await press(page, "Control+x");
  await sees(page);
  assert.equal(
    await page.evaluate(() => navigator.clipboard.readText()),
    "#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23\no$obo$2o!\n",
  );
  await drag(page, [4, 4], [-5, -5]);
  await page.getByRole("button", { name: "Fill at random" }).click();
  await until(page, ({ scene }) => scene.population > 10n);
  const filled = Object.keys(await coloursOnScreen(page)).flatMap((cell) => cell.split(","));
  assert.ok(filled.length > 20 && filled.every((at) => at >= -5 && at <= 4));
  await press(page, "e Escape Escape");
  await press(page, "Control+z Control+z");
  await drag(page, [0, 0], [0, 2]);
  await sees(page, picture("... ..O .O."));
});

scenario("a cut takes nothing if the selection moves while it is copied", ["pulsar"], async (page) => {
  await press(page, "Control+x");
  await says(page, ".toast.error", "Select some cells first");
  await press(page, "Escape s");
  await drag(page, [0, 0], [4, 4]);
  await until(page, ({ selection }) => selection?.width === 5n);
  await page.evaluate(() => {
    navigator.clipboard.write = () => new Promise((resolve) => (window.finishCopy = resolve));
  });
  await press(page, "Control+x");
  await drag(page, [8, 8], [12, 12]);
  await until(page, ({ selection }) => selection?.left === 8n && selection.width === 5n);
  await page.evaluate(() => window.finishCopy());
  await says(page, ".toast.error", "nothing was cut");
  await press(page, ".");
  await until(page, ({ scene }) => scene.generation === 1n);
  assert.equal(await ofFrame(page, ({ scene }) => scene.canUndo), false);
});

scenario("an identity stays as the pattern runs, and goes when it is edited", ["glider"], async (page) => {
  await press(page, "i");
  await says(page, "#facts", "1 right, 1 down");
  await press(page, ".");
  await until(page, ({ scene }) => scene.generation === 1n);
  assert.ok(await page.isVisible("#answer"));
  await press(page, "x");
  await page.locator("#answer").waitFor({ state: "hidden" });
  await press(page, "i");
  await says(page, "#facts", "1 left, 1 down");
  await press(page, "Control+z");
  await page.locator("#answer").waitFor({ state: "hidden" });
});

scenario("End goes to the furthest generation so far", ["glider"], async (page) => {
  await goTo(page, 8);
  await sees(page, picture(GLIDER, 2, 2));
  await press(page, "Home");
  await sees(page, picture(GLIDER));
  await press(page, "End");
  await sees(page, picture(GLIDER, 2, 2));
});

scenario("gliders that are far apart can be seen", ["r-pentomino"], async (page) => {
  await goTo(page, "10^30");
  await until(page, ({ scene }) => scene.generation === 10n ** 30n);
  await press(page, "f");
  await until(page, ({ view }) => view.level > 80);
  const livePixels = await ofFrame(page, ({ cells }) => cells.bytes.filter(Boolean).length);
  const painted = await page.locator("#stage").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((part, index) => index % 4 === 0 && Math.abs(part - data[0]) > 200).length;
  });
  assert.ok(livePixels >= 4 && painted >= 5 * livePixels, `${painted} pixels show ${livePixels}`);
});

scenario("a dropped rule is applied, and is saved with the pattern", ["blinker"], async (page) => {
  const rule = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n1,1,0,0,0,2\n";
  await drop(page, { "Fade.rule": rule });
  await says(page, "#rule", "Fade");
  await press(page, ".");
  const [, first, second] = (await ofFrame(page, ({ about }) => about.colours)).map(String);
  await eventually(() => coloursOnScreen(page), { "0,0": second, "1,0": first, "2,0": second });
  for (const format of ["RLE", "Macrocell"]) {
    assert.ok(String((await saved(page, format)).bytes).endsWith(rule), format);
  }
});

scenario("no bar or card covers another, in a window of any shape", ["--rule", "LifeHistory"], async (page) => {
  await press(page, "Enter");
  await until(page, ({ scene }) => scene.canUndo);
  for (const [keys, card] of [
    ["Control+a l", "lesson"],
    ["i", "answer"],
  ]) {
    await press(page, keys);
    await says(page, `#${card}`, /two states|final/);
    for (const size of ["360x640", "700x360", "568x320", "320x568", "800x600", "1100x540"]) {
      const [width, height] = size.split("x").map(Number);
      await page.setViewportSize({ width, height });
      const stage = await page.locator("#stage").boundingBox();
      const boxes = await page
        .locator("main :is(.bar, .card):visible")
        .evaluateAll((all) =>
          all.map((element) => ({ id: element.id || "view", ...element.getBoundingClientRect().toJSON() })),
        );
      assert.ok(boxes.length >= 4 && boxes.some(({ id }) => id === card));
      for (const a of boxes) {
        const isInside = a.left >= 0 && a.right <= width && a.top >= stage.y && a.bottom <= stage.y + stage.height;
        assert.ok(isInside && a.height >= 36, `${a.id} is cut off at ${size}`);
        const met = boxes.filter((b) => b.left < a.right && a.left < b.right && b.top < a.bottom && a.top < b.bottom);
        assert.equal(met.length, 1, `${met.map(({ id }) => id)} overlap at ${size}`);
      }
    }
  }
});

scenario("cells can be followed and drawn beyond the reach of a double", ["glider"], async (page) => {
  const far = 10n ** 30n;
  await goTo(page, "4e30");
  await until(page, ({ scene }) => scene.generation === 4n * 10n ** 30n);
  await press(page, "d");
  await sees(page, picture(GLIDER, far, far));
  await click(page, far - 3n, far);
  await sees(page, picture(GLIDER, far, far), picture("O", far - 3n, far));
  await goTo(page, "soon");
  await says(page, ".toast.error", "not a generation");
});

scenario("the keyboard alone draws, selects and explains", ["--size", "9x9"], async (page) => {
  await press(page, "ArrowLeft Enter ArrowRight Enter ArrowRight Enter");
  await sees(page, picture("OOO", -1, 0));
  await press(page, "l");
  await says(page, "#fate", "It is alive and has 1 live neighbour, too few");
  const marks = await coloursOnScreen(page);
  assert.deepEqual(Object.keys(marks).sort(), picture(".O. OOO .O.", -1, -1));
  assert.equal(new Set(["0,0", "1,0", "0,1"].map((cell) => marks[cell])).size, 3);
  await press(page, "l Shift+ArrowLeft Delete");
  await sees(page, picture("O", -1, 0));
  await press(page, "?");
  await says(page, "#shortcuts", "Play or pause");
});

scenario("the rule and the edges change", ["glider"], async (page) => {
  await press(page, "u");
  await page.keyboard.type("B9/S23\n");
  await says(page, "#rule-error", "B9/S23");
  await page.getByRole("button", { name: "HighLife" }).click();
  await page.selectOption("#edges", "T");
  await page.fill("#width", "8");
  await page.fill("#height", "8");
  await page.getByRole("button", { name: "Apply" }).click();
  await says(page, "#rule", "B36/S23 · 8×8 torus");
  await goTo(page, 28);
  await sees(page, picture(GLIDER, -1, -1));
});

scenario("a rule with more states is drawn in its colours", ["--rule", "WireWorld"], async (page) => {
  await page.getByRole("button", { name: "Draw state 3" }).click();
  await drag(page, [0, 0], [3, 0]);
  await press(page, "1");
  await click(page, 0, 0);
  await press(page, ". l");
  await says(page, "#fate", "two states");
  const [, head, tail, wire] = (await ofFrame(page, ({ about }) => about.colours)).map(String);
  await eventually(() => coloursOnScreen(page), { "0,0": tail, "1,0": head, "2,0": wire, "3,0": wire });
});

scenario("a dropped file's name and comments stay text", [], async (page) => {
  const hostile = '<img src=x onerror="window.isBroken=1"><script>window.isBroken=1</script>';
  const bytes = gzipSync(`#N ${hostile}\n#O ${hostile}\n#C ${hostile}\nx = 3, y = 1\n3o!`);
  await drop(page, { "row.rle.gz": bytes });
  await sees(page, picture("OOO"));
  await page.click("#name");
  const texts = await Promise.all(["#name", "#about-name", "#author", "#comments"].map((id) => page.textContent(id)));
  assert.deepEqual(texts, [hostile, hostile, `By ${hostile}`, hostile]);
  await press(page, "Escape");
  await page.setInputFiles("#file", { name: `${hostile}.rle`, mimeType: "text/plain", buffer: Buffer.from("words") });
  await says(page, ".toast.error", hostile);
  assert.deepEqual(await page.evaluate(() => [window.isBroken, document.images.length]), [undefined, 1]);
});

scenario("the wheel zooms about the pointer, and a drag or a trackpad pans", [], async (page) => {
  await press(page, "p");
  await page.keyboard.type("lwss\n");
  await sees(page, picture(".O..O O.... O...O OOOO."));
  await press(page, "m");
  const start = await placeOf(page, 4, 0);
  await page.mouse.move(...start);
  await page.mouse.wheel(0, 120);
  await until(page, ({ view }) => view.cell === 16);
  const zoomed = await placeOf(page, 4, 0);
  assert.ok(Math.hypot(zoomed[0] - start[0], zoomed[1] - start[1]) <= 1);
  await drag(page, [0, 0], [5, 2]);
  await page.mouse.wheel(7, 9);
  await eventually(() => placeOf(page, 4, 0), [zoomed[0] + 80 - 7, zoomed[1] + 32 - 9]);
});

scenario(
  "a finger draws, and two pinch without drawing",
  ["--size", "20x20"],
  async (page) => {
    await page.touchscreen.tap(...(await placeOf(page, 2, 3)));
    await sees(page, picture("O", 2, 3));
    const before = await ofFrame(page, ({ view }) => view.cell);
    const [x, y] = await placeOf(page, 0, 0);
    await touch(page, ...[40, 70].map((gap) => [-gap, gap].map((dx) => [x + dx, y])));
    await eventually(async () => (await ofFrame(page, ({ view }) => view.cell)) > before, true);
    await sees(page, picture("O", 2, 3));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  },
  {
    viewport: { width: 390, height: 750 },
    hasTouch: true,
    deviceScaleFactor: 2,
    chromiumOnly: "only Chromium's driver has two fingers",
  },
);

scenario(
  "a second tab takes the pattern over, and Ctrl-C keeps its edits",
  ["glider"],
  async (page, viewer) => {
    const second = await page.context().newPage();
    await second.goto(page.url());
    await says(page, "#lost-title", "another tab");
    await until(second, () => true);
    await goTo(second, 4);
    await until(second, ({ scene }) => scene.generation === 4n);
    await page.getByRole("button", { name: "Connect again" }).click();
    await sees(page, picture(GLIDER, 1, 1));
    await press(page, "d");
    await click(page, 6, 0);
    await until(page, ({ scene }) => scene.canUndo);

    let said = "";
    viewer.server.stderr.on("data", (text) => (said += text));
    viewer.server.kill("SIGINT");
    assert.deepEqual(await once(viewer.server, "close"), [null, "SIGINT"]);
    const [, rescued] = said.match(/the unsaved edits are in (.*)/);
    assert.deepEqual(cellsIn(readFileSync(rescued)), [...picture(GLIDER, 1, 1), "6,0"]);
    await says(page, "#lost-title", "stopped answering");
  },
  { hosts: ["server"] },
);

// Each point is in columns and rows from a cell's middle. The second lies in the cell's square but not in its shape.
for (const [rule, slant, rowHeight, corner, neighbour] of [
  ["B2/S34H", 0.5, Math.sqrt(3) / 2, [0.45, -0.47], "0,-1"],
  ["B456/S34L", 0, Math.sqrt(3), [0.4, 0.4], "1,0"],
]) {
  scenario(`under ${rule} a click draws the shape that it falls in`, ["--rule", rule], async (page) => {
    await press(page, "d");
    await settle(page);
    const [box, view] = [await page.locator("#stage").boundingBox(), await ofFrame(page, ({ view }) => view)];
    for (const [index, point] of [[0, 0], corner].entries()) {
      const [x, y] = [view.left, view.top].map((first, axis) => (point[axis] + 0.5) * view.cell - Number(first));
      await page.mouse.click(box.x + x - slant * y, box.y + rowHeight * y);
      await eventually(() => ofFrame(page, ({ scene }) => Number(scene.population)), index + 1);
    }
    assert.deepEqual(cellsIn((await saved(page, "RLE")).bytes), ["0,0", neighbour].sort());
  });
}
