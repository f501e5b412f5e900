#!/usr/bin/env node
// The viewer's frame rates and its time to pause, in headless Chromium. docs/viewer.md has the method.
//
// Usage: bench/viewer.js [soup] [pan] [pause]    after `cargo build --release` and `npm ci`

import { launch, ofFrame, programIn, until, view } from "../crates/ticklife-cli/tests/browser/harness.js";

/** @import { Page } from "playwright-core" */
/** @typedef {typeof import("../crates/ticklife-cli/src/viewer/web/page/link.js")} Link */

const GALAXY = `${process.env.GOLLY_PATTERNS ?? "/usr/share/golly/Patterns"}/HashLife/metapixel-galaxy.mc.gz`;
const SECONDS = 4;
const PAUSES = 5;
/** Rungs of the speed's slider. */
const [SIXTY_A_SECOND, DOUBLING] = [6, 99];

const browser = await launch();

/** @param {string[]} words @param {(page: Page) => Promise<void>} measure */
async function withViewer(words, measure) {
  const { page, close } = await view(browser, programIn("release"), words, { viewport: { width: 1920, height: 1080 } });
  await measure(page).finally(close);
}

/** @param {Page} page @param {...(string | object)} commands */
async function send(page, ...commands) {
  await page.evaluate(`import("./link.js").then(({ send }) => ${JSON.stringify(commands)}.forEach(send))`);
}

/**
 * Counts the frames that are painted and differ from the one before. A pan is sent at each animation frame.
 * @param {Page} page
 * @param {string} name
 * @param {boolean} pans
 */
async function frameRate(page, name, pans) {
  await page.waitForTimeout(500);
  const times = await page.evaluate(
    async ({ path, seconds, pans }) => {
      const { onFrame, send } = /** @type {Link} */ (await import(path));
      const [times, end] = [/** @type {number[]} */ ([]), performance.now() + 1000 * seconds];
      onFrame(({ scene, view }, previous) => {
        const hasMoved = view.left !== previous?.view.left || view.top !== previous.view.top;
        const isNew = pans ? hasMoved : scene.generation !== previous?.scene.generation;
        if (isNew && performance.now() < end) times.push(performance.now());
      });
      for (let turn = 0; performance.now() < end; turn += 0.1) {
        await new Promise((next) => (pans ? requestAnimationFrame(next) : setTimeout(next, 100)));
        if (pans) send({ pan: [Math.round(9 * Math.cos(turn)), Math.round(9 * Math.sin(turn))] });
      }
      return times;
    },
    { path: "./link.js", seconds: SECONDS, pans },
  );
  const longest = Math.max(...times.slice(1).map((time, index) => time - times[index]));
  const scale = await page.textContent("#scale");
  console.log(
    `${name}, at ${scale}: ${(times.length / SECONDS).toFixed(1)} frames/s, longest gap ${longest.toFixed(0)} ms`,
  );
}

/**
 * From the key's event to the painting of the generation on which the engine stopped.
 * @param {string} name
 * @param {string[]} words
 * @param {(string | object)[]} commands
 */
function pauseTime(name, words, commands) {
  return withViewer(words, async (page) => {
    const times = [];
    for (let round = 0; round < PAUSES; round++) {
      await send(page, ...commands);
      await page.waitForTimeout(600 + 37 * round);
      await until(page, ({ isPlaying, scene }) => isPlaying || scene.target !== null);
      const time = await page.evaluate(async (path) => {
        const { onFrame } = /** @type {Link} */ (await import(path));
        const start = performance.now();
        dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
        await new Promise((done) => onFrame(({ isPlaying, isWorking }) => isPlaying || isWorking || done(null)));
        return performance.now() - start;
      }, "./link.js");
      times.push(Math.round(time));
    }
    times.sort((a, b) => a - b);
    console.log(`pause ${name}: median ${times[PAUSES >> 1]} ms, longest ${times.at(-1)} ms`);
  });
}

/** @type {Record<string, () => Promise<void>>} */
const PARTS = {
  soup: () =>
    withViewer(["random:1024x1024"], async (page) => {
      await send(page, { speed: SIXTY_A_SECOND }, "play");
      await frameRate(page, "soup, fitted", false);
      for (const steps of [await ofFrame(page, ({ view }) => view.level), 1]) {
        await send(page, { zoom: [steps, null] });
        await frameRate(page, "soup", false);
      }
    }),
  pan: () =>
    withViewer([GALAXY], async (page) => {
      for (const steps of [0, 2, 3]) {
        await send(page, { zoom: [steps, null] });
        await frameRate(page, "panning over metapixel-galaxy", true);
      }
    }),
  async pause() {
    const far = [{ goTo: "10^30" }];
    await pauseTime("a soup in doubling steps", ["random:1024x1024"], [{ speed: DOUBLING }, "play"]);
    await pauseTime("an 8192x8192 torus, seeking", ["random:8192x8192", "--edges", "wrap"], far);
    await pauseTime("a 4096x4096 soup, seeking", ["random:4096x4096"], far);
    await pauseTime("metapixel-galaxy, seeking", [GALAXY], far);
  },
};

try {
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
    if (!(part in PARTS)) throw new Error(`there is no part ${part}; choose from ${Object.keys(PARTS).join(", ")}`);
    await PARTS[part]();
  }
} finally {
  await browser.close();
}
