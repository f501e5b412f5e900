// Starts a viewer and a browser, for the tests and for bench/viewer.js.
//
// BROWSER=firefox takes Firefox in place of Chromium, and TOUCH=1 makes the window a phone's, with fingers for a mouse.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

/** @import { AddressInfo } from "node:net" */
/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
/** @import { Frame } from "../../page/link.js" */

export const FLAGS = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
/** Only a fault takes this many milliseconds. */
export const PATIENCE = Number(process.env.PATIENCE ?? 30_000);
export const IS_FIREFOX = process.env.BROWSER === "firefox";
export const IS_TOUCH = process.env.TOUCH === "1";

const TARGET = fileURLToPath(new URL("../../../../target", import.meta.url));
export const SITE = process.env.TICKLIFE_SITE ?? join(TARGET, "site");

/** @param {"debug" | "release"} profile @returns {string} */
export function programIn(profile) {
  return process.env.TICKLIFE ?? join(TARGET, profile, "ticklife");
}

/** @param {string} setting @param {string[]} names @returns {string} */
function findBrowser(setting, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path =
    process.env[setting] ?? folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`${names[0]} is not on PATH; install it, or set ${setting}`);
  return path;
}

/** @returns {string} */
export function findChromium() {
  return findBrowser("CHROMIUM", ["chromium"]);
}

/** @returns {Promise<Browser>} */
export function launch() {
  if (!IS_FIREFOX) return chromium.launch({ executablePath: findChromium(), args: FLAGS });
  // This channel drives an ordinary Firefox, by WebDriver BiDi. Playwright 1.65 needs a command that Firefox 157 lacks.
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: findBrowser("FIREFOX", ["firefox", "firefox-esr"]),
    firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
  });
}

/** Runs `ticklife view WORDS`. @param {string} program @param {string[]} words @param {string} state Its folder for drafts. */
export async function serve(program, words, state) {
  const env = { ...process.env, TICKLIFE_STATE: state };
  const server = spawn(program, ["view", "--no-open", ...words], { stdio: ["ignore", "pipe", "pipe"], env });
  let said = "";
  server.stderr.on("data", (text) => (said += text));
  const ended = once(server, "close").then(() => Promise.reject(new Error(`ticklife ended: ${said}`)));
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  return { server, address };
}

/**
 * The plainest of file servers. It has the site under a sub-path, and knows no type but those of a page's text files.
 * @param {Record<string, string>} [pages] Further files, by path.
 */
export async function serveSite(pages = {}) {
  if (!existsSync(SITE)) throw new Error(`there is no ${SITE}; run \`cargo site\``);
  /** @type {Record<string, string>} */
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const files = createServer(({ url = "" }, response) => {
    const path = url.replace(/\?.*/, "").replace(/\/$/, "/index.html");
    const file = join(SITE, path.match(/^\/course\/life\/([\w.-]+)$/)?.[1] ?? "missing");
    const contents = pages[path] ?? (existsSync(file) ? readFileSync(file) : null);
    response.writeHead(contents ? 200 : 404, { "Content-Type": types[extname(path)] ?? "application/octet-stream" });
    response.end(contents);
  });
  await once(files.unref().listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${/** @type {AddressInfo} */ (files.address()).port}/course/life/`;
  return { address, stop: () => void (files.close(), files.closeAllConnections()) };
}

/**
 * A page that shows its first frame of `ticklife view WORDS`, or of the static site with the same pattern.
 * @param {Browser} browser
 * @param {string} program
 * @param {"server" | "site"} host
 * @param {string[]} words
 * @param {BrowserContextOptions} [options]
 */
export async function view(browser, program, host, words, options) {
  const state = mkdtempSync(join(tmpdir(), "ticklife-state-"));
  const permissions = IS_FIREFOX ? [] : ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ permissions, ...options });
  context.setDefaultTimeout(PATIENCE);
  const site = host === "site" ? await serveSite() : null;
  const viewer = {
    host,
    state,
    /** @type {string[]} */
    faults: [],
    /** @type {import("node:child_process").ChildProcess | undefined} */
    server: undefined,
    /** @type {Page} */
    page: await context.newPage(),
    site,

    /** @param {string[]} words */
    async start(words) {
      viewer.page.on("pageerror", (error) => viewer.faults.push(error.message));
      viewer.page.on("console", (line) => /Content.Security/.test(line.text()) && viewer.faults.push(line.text()));
      const { address, server } = site ? { ...site, server: undefined } : await serve(program, words, state);
      viewer.server = server;
      await viewer.page.goto(address);
      await until(viewer.page, () => true);
      if (site && words.length > 0) await openOnSite(viewer.page, program, words);
    },

    /** Ends the program or the tab with no warning, and starts another that has the same storage. @returns {Promise<Page>} */
    async restart() {
      viewer.server?.kill("SIGKILL");
      const old = viewer.page;
      viewer.page = await context.newPage();
      await old.close();
      await viewer.start([]);
      return viewer.page;
    },

    async close() {
      viewer.server?.kill("SIGKILL");
      site?.stop();
      await context.close();
      rmSync(state, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  await viewer.start(words).catch(async (error) => {
    await viewer.close();
    throw new Error(`the page did not start: ${viewer.faults}`, { cause: error });
  });
  return viewer;
}

/** @param {Page} page @param {string} program @param {string[]} words */
async function openOnSite(page, program, words) {
  const input = words[0].startsWith("--") ? { words: ["-", ...words], text: "x = 0, y = 0\n!" } : { words };
  const options = { input: input.text, stdio: /** @type {const} */ ("pipe"), maxBuffer: Infinity };
  await openText(page, String(execFileSync(program, ["convert", ...input.words, "--format", "rle"], options)));
}

/** Opens a pattern, and waits until it is on the screen. @param {Page} page @param {string} text */
export async function openText(page, text) {
  const before = await ofFrame(page, ({ about }) => about.opening);
  await page.evaluate(
    `import("./link.js").then(({ request }) => request("open", ${JSON.stringify(text)})).then(() => {})`,
  );
  await until(page, ({ about }, before) => about.opening !== before, before);
  await settle(page);
}

/**
 * Calls a function in the page, with the frame that is shown. It gives `undefined` before the first.
 * @template T, [A=undefined]
 * @param {Page} page
 * @param {(frame: Frame, argument: A) => T} read
 * @param {A} [argument]
 * @returns {Promise<T>}
 */
export function ofFrame(page, read, argument) {
  return page.evaluate(
    `import("./link.js").then(({ shown }) => (shown ? (${read})(shown, ${JSON.stringify(argument)}) : undefined))`,
  );
}

/** @template [A=undefined] @param {Page} page @param {(frame: Frame, argument: A) => unknown} holds @param {A} [argument] */
export async function until(page, holds, argument) {
  const deadline = Date.now() + PATIENCE;
  while (!(await ofFrame(page, holds, argument))) {
    if (Date.now() > deadline) throw new Error(`the page never came to ${holds}`);
    await page.waitForTimeout(15);
  }
}

/** Waits until the screen shows all that has been asked for, and the view has followed any change of layout. @param {Page} page */
export async function settle(page) {
  await page.evaluate(`import("./link.js").then(async (link) => {
    for (let quiet = 0, last = null; quiet < 4 || link.shown.isWorking && !link.shown.isRunning; quiet++) {
      await new Promise((next) => setTimeout(() => requestAnimationFrame(next), 10));
      if (link.shown !== last && !link.shown.isRunning) [quiet, last] = [0, link.shown];
    }
  })`);
}
