// Links, the check of a program, and what only the static site does.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32, deflateRawSync, gzipSync } from "node:zlib";

import { click, drop, eventually, goTo, paste, picture, placeOf, press, sees } from "./cells.js";
import { SITE, ofFrame, openText, serveSite, settle, until } from "./harness.js";
import { GLIDER, WINDOW, browser, button, saved, says, scenario, ticklife } from "./scenario.js";

const GOLLY = process.env.GOLLY_PATTERNS ?? "/usr/share/golly/Patterns";
const SITE_ONLY = { hosts: ["site"] };

async function linkOf(page) {
  await button(page, "Share as a link");
  await page.locator("#share-dialog[open]").waitFor();
  const link = await page.inputValue("#link");
  await press(page, "Escape");
  return link;
}

/** Opens the static site in a browser that has never seen it. */
async function inFreshBrowser(fragment, steps) {
  const [site, context] = [await serveSite(), await browser.newContext(WINDOW)];
  try {
    const page = await context.newPage();
    await page.goto(site.address + fragment);
    await until(page, ({ isWorking }) => !isWorking);
    await steps(page, site);
  } finally {
    site.stop();
    await context.close();
  }
}

/** A fragment as docs/web.md describes it. */
function fragmentOf(text) {
  const [packed, sum] = [deflateRawSync(text), Buffer.alloc(4)];
  sum.writeUInt32LE(crc32(packed));
  return `#v1=${Buffer.concat([packed, sum]).toString("base64url")}`;
}

scenario(
  "a link opens the same cells, rule, grid, generation and view in a fresh browser",
  ["acorn", "--rule", "B38/S23:T40,30"],
  async (page) => {
    await goTo(page, 7);
    await press(page, "d");
    await click(page, -9, 2);
    await goTo(page, 90);
    await press(page, "+");
    await until(page, ({ scene }) => scene.generation === 90n);
    await settle(page);
    const [link, file, cell] = [
      await linkOf(page),
      await saved(page, "RLE"),
      await ofFrame(page, ({ view }) => view.cell),
    ];
    assert.ok(
      !link.includes(new URL(page.url()).pathname) || link.includes("/course/life/"),
      "the server's token is secret",
    );
    await inFreshBrowser(link.slice(link.indexOf("#")), async (fresh) => {
      await settle(fresh);
      assert.equal(String((await saved(fresh, "RLE")).bytes), String(file.bytes));
      assert.deepEqual(await ofFrame(fresh, ({ view, scene }) => [view.cell, Number(scene.graph.first)]), [cell, 7]);
      assert.equal(new URL(fresh.url()).hash, "");
    });
    await openText(page, "block");
    await paste(page, link);
    await until(page, ({ scene }) => scene.generation === 90n);
  },
);

scenario("a link holds a dropped rule, and generation 10^30 in few characters", ["gosper-gun"], async (page) => {
  await goTo(page, "10^30");
  await until(page, ({ scene }) => scene.generation === 10n ** 30n);
  const far = await linkOf(page);
  assert.ok(far.length < 400);
  await drop(page, {
    "a.rle": "x = 1, y = 1, rule = Odd\nB!",
    "Odd.rule": "@RULE Odd\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,2,0,0,0,1\n",
  });
  await says(page, "#rule", "Odd");
  const odd = await linkOf(page);
  await inFreshBrowser(odd.slice(odd.indexOf("#")), async (fresh) => {
    await press(fresh, ".");
    await sees(fresh, picture("O O"));
    await fresh.evaluate((fragment) => (location.hash = fragment), far.slice(far.indexOf("#")));
    const { population } = JSON.parse(ticklife(["run", "gosper-gun", "-n", "10^30", "--json"]));
    await until(fresh, ({ scene }, population) => String(scene.population) === population, population);
  });
});

test("a link of version 1 opens, and a cut, altered or hostile one gets a clear message", () => {
  const place = '{"generation":"4","view":["0","0","2","2"],"scale":1,"follows":false}\n';
  const good = fragmentOf(`${place}x = 3, y = 3\nbo$2bo$3o!`);
  return inFreshBrowser(good, async (page) => {
    await sees(page, picture(GLIDER, 1, 1));
    for (const [fragment, words] of [
      [good.slice(0, -7), "cut short or altered"],
      [good.replace(/^(.{20})(.)/, (_, start, letter) => start + (letter === "A" ? "B" : "A")), "cut short or altered"],
      ["#v", "cut short or altered"],
      [good.replace("v1", "v2"), "needs a newer ticklife"],
      [fragmentOf(`${place.replace('"4"', '"-4"')}3o!`), "cut short or altered"],
      [fragmentOf(`${place}random:99999x99999`), "pattern is faulty"],
      [fragmentOf(`${place}x = 1, y = 1, rule = <img src=x>\no!`), "pattern is faulty"],
      [fragmentOf(place + " ".repeat(70 << 20)), "more than 64 MiB"],
    ]) {
      await page.evaluate((fragment) => (location.hash = fragment), fragment);
      await says(page, "#facts", words);
      await button(page, "Close");
    }
    await sees(page, picture(GLIDER, 1, 1));
    assert.equal(await page.locator("img").count(), 1);
  });
});

scenario("a program's mistake is explained, and its cell is marked on the board", [], async (page) => {
  const printed = "Tick 0\n.....\n.###.\n.....\n.....\n\nTick 1\n..##.\n.#.#.\n.....\n.....\n";
  const check = async (text) => {
    await press(page, "c");
    await page.fill("#printed", text);
    await button(page, "Check");
  };
  await check("no boards here");
  await says(page, "#check-status", /board/);
  await press(page, "Escape");
  await check(printed);
  await says(page, "#name", "Your board at tick 1");
  await settle(page);
  const words = (() => {
    try {
      return ticklife(["check", "-"], printed);
    } catch (error) {
      return String(error.stdout);
    }
  })();
  assert.equal(await page.textContent("#facts"), words.trimEnd());
  const [[x, y], half] = [await placeOf(page, 1, -2), (await ofFrame(page, ({ view }) => view.cell)) / 2];
  const isMarked = () =>
    page.locator("#stage").evaluate(
      (canvas, [x, y]) => {
        const box = canvas.getBoundingClientRect();
        const [red, green] = canvas.getContext("2d").getImageData(x - box.left, y - box.top, 1, 1).data;
        return document.elementFromPoint(x, y) === canvas && red > 200 && green < 100;
      },
      [x + half + 1, y],
    );
  assert.ok(await isMarked());
  await check("010\n010\n010\n\n000\n111\n000\n");
  await says(page, "#verdict", "Your program is right");
  await eventually(isMarked, false);
});

test("the site is small", () => {
  const bytes = readdirSync(SITE).reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
  assert.ok(bytes < 1.5e6, `${bytes} bytes`);
});

scenario(
  "the site works with no network once it has loaded, and fetches nothing from elsewhere",
  ["glider"],
  async (page, { site }) => {
    const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    assert.deepEqual(
      fetched.filter((name) => !name.replace("blob:", "").startsWith(new URL(site.address).origin)),
      [],
    );
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    site.stop();
    await press(page, "i");
    await says(page, "#verdict", "glider");
    await goTo(page, 8);
    await page.waitForTimeout(1000);
    await page.reload();
    await sees(page, picture(GLIDER, 2, 2));
  },
  SITE_ONLY,
);

scenario(
  "the limit on memory stops a run cleanly",
  [],
  async (page) => {
    await paste(page, "random:99999x99999");
    await says(page, ".toast.error", "256.0 MiB");
    await openText(page, "x = 99999999, y = 99999, rule = R5,C0,S33-57,B34-45,NM\no99998$99999998bo!");
    await press(page, ".");
    await says(page, ".toast.error", "Stopped at generation 0");
    await openText(page, "glider");
    await goTo(page, 4);
    await sees(page, picture(GLIDER, 1, 1));
  },
  SITE_ONLY,
);

scenario(
  "the site's cells are the program's, on a sample of Golly's collection",
  [],
  async (page) => {
    const files = readdirSync(GOLLY, { recursive: true })
      .filter((name) => /\.(rle|mc|lif)(\.gz)?$/.test(name))
      .sort();
    const step = Number(process.env.GOLLY_STEP ?? 9);
    let compared = 0;
    for (const name of files.filter((_, index) => index % step === 0)) {
      const path = join(GOLLY, name);
      const { rule, generation } = JSON.parse(ticklife(["run", path, "-n", "0", "--json"]));
      const ruleFile = readdirSync(join(GOLLY, "../Rules")).find((file) => file === `${rule.split(":")[0]}.rule`);
      const dropped = {
        [name]: readFileSync(path),
        ...(ruleFile && { [ruleFile]: readFileSync(join(GOLLY, "../Rules", ruleFile)) }),
      };
      const before = await ofFrame(page, ({ about }) => about.opening);
      await drop(page, dropped);
      await until(page, ({ about }, before) => about.opening !== before, before);
      const end = (BigInt(generation) + 100n).toString(16);
      const file = await page.evaluate(
        async (end) => (await (await import("./link.js")).request(`save?format=mc&generation=${end}`)).text(),
        end,
      );
      // The site has no Golly in which to find a rule again, so it saves the rule too.
      const [cells, savedRule] = file.split(/^(?=@RULE )/m);
      assert.ok(cells.trim() === ticklife(["run", path, "-n", "100", "--format", "mc"]).trim(), name);
      assert.ok(ruleFile || !savedRule, name);
      compared++;
    }
    assert.ok(compared >= 15);
  },
  SITE_ONLY,
);

test("several small players run in a page of another origin", async (context) => {
  const [site, pages] = [await serveSite(), {}];
  const blog = await serveSite(pages);
  const visitor = await browser.newContext(WINDOW);
  context.after(() => (site.stop(), blog.stop(), visitor.close()));
  pages["/post.html"] = `<!doctype html><script src="${site.address}embed.js"></script>
    <tick-life generation="4" style="height: 190px">
      x = 3, y = 3, rule = B3/S23<br>bo$2bo$3o!
    </tick-life>
    <tick-life autoplay style="height: 190px">3o!</tick-life>
    <tick-life style="height: 190px">x = 3, y = 3
      bo$2b?o$3o!</tick-life>`;
  const page = await visitor.newPage();
  await page.goto(new URL("/post.html", blog.address).href);
  const frames = await page.locator("tick-life iframe").elementHandles();
  const [still, playing, faulty] = await Promise.all(frames.map((frame) => frame.contentFrame()));
  await says(faulty, "#facts", "line 2");
  await until(playing, ({ scene }) => scene.generation > 3n && scene.population === 3n);
  await sees(still, picture(GLIDER, 1, 1));
  assert.equal(await page.evaluate(() => document.activeElement === document.body), true);
  await button(still, "Step");
  await until(still, ({ scene }) => scene.generation === 5n);
});
