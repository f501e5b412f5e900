// Starts the program and a browser, for the tests and for bench/viewer.js.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
/** @import { Frame } from "../../src/viewer/web/page/link.js" */

export const FLAGS = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** @param {"debug" | "release"} profile @returns {string} */
export function programIn(profile) {
  return process.env.TICKLIFE ?? fileURLToPath(new URL(`../../../../target/${profile}/ticklife`, import.meta.url));
}

/** @returns {string} */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = process.env.CHROMIUM ?? folders.map((folder) => join(folder, "chromium")).find(existsSync);
  if (!path) throw new Error("chromium is not on PATH; install it, or set CHROMIUM");
  return path;
}

/** @returns {Promise<Browser>} */
export function launch() {
  return chromium.launch({ executablePath: findChromium(), args: FLAGS });
}

/** Runs `ticklife view WORDS`. @param {string} program @param {string[]} words */
export async function serve(program, words) {
  const server = spawn(program, ["view", "--no-open", ...words], { stdio: ["ignore", "pipe", "pipe"] });
  let said = "";
  server.stderr.on("data", (text) => (said += text));
  const ended = once(server, "close").then(() => Promise.reject(new Error(`ticklife ended: ${said}`)));
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  return { server, address };
}

/**
 * A page that shows its first frame of `ticklife view WORDS`, and the faults that it has had.
 * @param {Browser} browser
 * @param {string} program
 * @param {string[]} words
 * @param {BrowserContextOptions} [options]
 */
export async function view(browser, program, words, options) {
  const { server, address } = await serve(program, words);
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  const close = async () => (server.kill("SIGKILL"), await context.close());
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
  try {
    await page.goto(address);
    await until(page, () => true);
  } catch (error) {
    await close();
    throw new Error(`the page did not start: ${faults}`, { cause: error });
  }
  return { page, server, faults, close };
}

/**
 * Calls a function in the page, with the frame that is shown. It gives `undefined` before the first.
 * @template T
 * @param {Page} page
 * @param {(frame: Frame) => T} read
 * @returns {Promise<T>}
 */
export function ofFrame(page, read) {
  return page.evaluate(`import("./link.js").then(({ shown }) => (shown ? (${read})(shown) : undefined))`);
}

/** @param {Page} page @param {(frame: Frame) => unknown} holds */
export async function until(page, holds) {
  const deadline = Date.now() + 30_000;
  while (!(await ofFrame(page, holds))) {
    if (Date.now() > deadline) throw new Error(`the page never came to ${holds}`);
    await page.waitForTimeout(15);
  }
}
