#!/usr/bin/env node
// The viewer's frame rates and its time to pause, in headless Chromium. docs/viewer.md has the method.
//
// Usage: bench/viewer.js [soup] [pan] [pause] [site]    after `cargo build --release`, `cargo site` and `npm ci`
//
// It speaks to Chromium directly. Playwright has every websocket message copied to it, which costs more than a frame.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { FLAGS, findChromium, programIn, serve, serveSite } from "../crates/ticklife-web/tests/browser/harness.js";

/** @import { Readable, Writable } from "node:stream" */
/** @typedef {typeof import("../crates/ticklife-web/page/link.js")} Link */
/** @typedef {string | Record<string, unknown>} Command */
/** @typedef {<A, R>(work: (link: Link, argument: A) => R, argument: A) => Promise<Awaited<R>>} InPage */

const GALAXY = `${process.env.GOLLY_PATTERNS ?? "/usr/share/golly/Patterns"}/HashLife/metapixel-galaxy.mc.gz`;
const SECONDS = 4;
const PAUSES = 7;
/** Places on the speed's slider. */
const [SIXTY_A_SECOND, DOUBLING] = [6, 99];

const profile = mkdtempSync(join(tmpdir(), "ticklife-bench-"));
const flags = ["--headless", "--remote-debugging-pipe", "--no-first-run", `--user-data-dir=${profile}`, ...FLAGS];
if (process.getuid?.() === 0) flags.push("--no-sandbox");
const browser = spawn(findChromium(), flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
let [calls, unread] = [0, ""];
const answers = /** @type {Readable} */ (browser.stdio[4]).on("data", (text) => {
  const messages = (unread + text).split("\0");
  unread = messages.pop() ?? "";
  for (const message of messages.map((json) => JSON.parse(json))) answers.emit(`answer ${message.id}`, message);
});

/** @param {string} method @param {object} params @param {string} [sessionId] */
async function call(method, params, sessionId) {
  /** @type {Writable} */ (browser.stdio[3]).write(`${JSON.stringify({ id: ++calls, method, params, sessionId })}\0`);
  const [{ result, error }] = await once(answers, `answer ${calls}`, { signal: AbortSignal.timeout(60_000) });
  if (error || result.exceptionDetails) throw new Error(`${method}: ${JSON.stringify(error ?? result)}`);
  return result;
}

/** @param {string[]} words @param {(inPage: InPage) => Promise<void>} measure */
async function withViewer(words, measure) {
  const { server, address } = await serve(programIn("release"), words, profile);
  await withPage(address, measure).finally(() => server.kill("SIGKILL"));
}

/** Each page has empty caches and storage. @param {string} address @param {(inPage: InPage) => Promise<void>} measure */
async function withPage(address, measure) {
  const { browserContextId } = await call("Target.createBrowserContext", {});
  try {
    const { targetId } = await call("Target.createTarget", { url: "about:blank", browserContextId });
    const { sessionId } = await call("Target.attachToTarget", { targetId, flatten: true });
    const screen = { width: 1920, height: 1080, deviceScaleFactor: 1, mobile: false };
    await call("Emulation.setDeviceMetricsOverride", screen, sessionId);
    const source = `new MutationObserver(() => {
      if (document.getElementById("population")?.textContent) window.firstFrame ??= performance.now();
    }).observe(document, { subtree: true, childList: true })`;
    await call("Page.enable", {}, sessionId);
    await call("Page.addScriptToEvaluateOnNewDocument", { source }, sessionId);
    await call("Page.navigate", { url: address }, sessionId);
    /** @type {InPage} */
    const inPage = async (work, argument) => {
      const expression = `import("${address}link.js").then((link) => (${work})(link, ${JSON.stringify(argument)}))`;
      const options = { expression, awaitPromise: true, returnByValue: true };
      return (await call("Runtime.evaluate", options, sessionId)).result.value;
    };
    do await sleep(200);
    while (await inPage(({ shown }) => shown === null, null));
    await measure(inPage);
  } finally {
    await call("Target.disposeBrowserContext", { browserContextId });
  }
}

/** @param {InPage} inPage @param {...Command} commands */
function send(inPage, ...commands) {
  return inPage(({ send }, commands) => commands.forEach(send), commands);
}

/**
 * Counts the painted frames that show a new generation, or a new place if a pan is sent at each animation frame.
 * @param {InPage} inPage
 * @param {string} name
 * @param {boolean} pans
 */
async function frameRate(inPage, name, pans) {
  await sleep(500);
  const { times, scale } = await inPage(
    async ({ onFrame, send }, { seconds, pans }) => {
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
      return { times, scale: document.getElementById("scale")?.textContent };
    },
    { seconds: SECONDS, pans },
  );
  const longest = Math.round(Math.max(...times.slice(1).map((time, index) => time - times[index])));
  console.log(`${name}, at ${scale}: ${(times.length / SECONDS).toFixed(1)} frames/s, longest gap ${longest} ms`);
}

/**
 * From the key's event until the page paints the generation that the engine stopped on.
 * @param {string} name
 * @param {string[]} words
 * @param {Command[]} commands
 * @param {boolean} [restarts] Whether each round has a new soup, since a long seek soon leaves only ash.
 */
function pauseTimes(name, words, commands, restarts = false) {
  return withViewer(words, async (inPage) => {
    /** @type {number[]} */
    const rounds = [];
    while (rounds.length < PAUSES) {
      if (restarts) await inPage(({ request }, soup) => request("open", soup).then(() => {}), words[0]);
      await send(inPage, ...commands);
      await sleep((restarts ? 200 : 500) + 73 * rounds.length);
      for (let tries = 0; !(await inPage(({ shown }) => shown?.isRunning, null)); tries++) {
        if (tries > 100) throw new Error(`${name}: nothing is running`);
        await sleep(50);
      }
      const pause = async (/** @type {Link} */ { onFrame }) => {
        const start = performance.now();
        dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
        await new Promise((done) => onFrame(({ isRunning, isWorking }) => isRunning || isWorking || done(null)));
        return Math.round(performance.now() - start);
      };
      rounds.push(await inPage(pause, null));
    }
    rounds.sort((a, b) => a - b);
    console.log(`pausing ${name}: ${rounds[PAUSES >> 1]} ms (longest ${rounds.at(-1)})`);
  });
}

/** A seek on the static site, beside one thread of the program. @param {string} address @param {string[]} words @param {string} goTo */
async function raceProgram(address, words, goTo) {
  const run = (/** @type {string[]} */ ...words) =>
    String(execFileSync(programIn("release"), words, { maxBuffer: Infinity }));
  const [soup, best] = [run("convert", ...words), { site: Infinity, program: Infinity }];
  for (let round = 0; round < 3; round++) {
    await withPage(address, async (inPage) => {
      const seek = async (/** @type {Link} */ { request, send, onFrame }, /** @type {string[]} */ [soup, goTo]) => {
        await request("open", soup);
        await new Promise((later) => setTimeout(later, 1000));
        const start = performance.now();
        send({ goTo });
        await new Promise((done) => onFrame(({ scene }) => scene.generation === BigInt(goTo) && done(null)));
        return performance.now() - start;
      };
      best.site = Math.min(best.site, await inPage(seek, [soup, goTo]));
    });
    const start = performance.now();
    run("run", ...words, "-n", goTo, "--threads", "1", "--json");
    best.program = Math.min(best.program, performance.now() - start);
  }
  const times = `${Math.round(best.site)} ms, against ${Math.round(best.program)} ms`;
  console.log(`${words.join(" ")} to ${goTo}: ${times}, so ${(best.program / best.site).toFixed(2)} of one thread`);
}

/** @type {Record<string, () => Promise<void>>} */
const PARTS = {
  soup: () =>
    withViewer(["random:1024x1024"], async (inPage) => {
      await send(inPage, { speed: SIXTY_A_SECOND }, "play");
      for (const steps of [0, 1, 1]) {
        await send(inPage, { zoom: [steps, null] });
        await frameRate(inPage, "playing a 1024x1024 soup", false);
      }
    }),
  pan: () =>
    withViewer([GALAXY], async (inPage) => {
      for (const steps of [0, 2, 3]) {
        await send(inPage, { zoom: [steps, null] });
        await frameRate(inPage, "panning over metapixel-galaxy", true);
      }
    }),
  async pause() {
    const far = [{ goTo: "10^100000" }];
    await pauseTimes("a 1024x1024 soup in doubling steps", ["random:1024x1024"], [{ speed: DOUBLING }, "play"]);
    await pauseTimes("a 4096x4096 soup in play", ["random:4096x4096"], [{ speed: SIXTY_A_SECOND }, "play"]);
    await pauseTimes("a seek on metapixel-galaxy", [GALAXY], far);
    await pauseTimes("a seek on a 4096x4096 soup", ["random:4096x4096"], far, true);
    // Under Life it would settle, and the seek would end between two pauses.
    await pauseTimes("a seek on an 8192x8192 torus", ["random:8192x8192", "--rule", "B34/S34:T8192,8192"], far);
  },
  async site() {
    const [{ address, stop }, starts] = [await serveSite(), /** @type {number[]} */ ([])];
    while (starts.length < PAUSES) {
      await withPage(
        address,
        async (inPage) => void starts.push(await inPage(() => Reflect.get(window, "firstFrame"), null)),
      );
    }
    starts.sort((a, b) => a - b);
    console.log(`the first frame: ${Math.round(starts[PAUSES >> 1])} ms (longest ${Math.round(starts[PAUSES - 1])})`);
    await raceProgram(address, ["random:1024x1024"], "30000");
    await raceProgram(address, ["random:2048x2048"], "30000");
    await raceProgram(address, ["random:2048x2048", "--edges", "wrap"], "5000");
    stop();
  },
};

try {
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
    if (!(part in PARTS)) throw new Error(`there is no part ${part}; choose from ${Object.keys(PARTS).join(", ")}`);
    await PARTS[part]();
  }
} finally {
  await Promise.all([once(browser, "exit"), call("Browser.close", {})]);
  rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
}
