// What the test files share. Each scenario runs against the program's server and against the static site.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { press } from "./cells.js";
import { IS_FIREFOX, IS_TOUCH, launch, programIn, view } from "./harness.js";

export const GLIDER = ".O. ..O OOO";
export const program = programIn("debug");
export const browser = await launch();
after(() => browser.close());

export const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true });
export const WINDOW = IS_TOUCH ? phone(360, 640) : { viewport: { width: 1100, height: 700 } };

/** `hosts` narrows where it runs, and `chromiumOnly` says what Firefox's driver cannot do. The rest is for the browser. */
export function scenario(name, words, steps, { hosts = ["server", "site"], chromiumOnly, ...options } = {}) {
  for (const host of hosts) {
    test(`${host}: ${name}`, { skip: IS_FIREFOX && chromiumOnly }, async (context) => {
      const viewer = await view(browser, program, host, words, { ...WINDOW, ...options });
      context.after(viewer.close);
      await steps(viewer.page, viewer);
      assert.deepEqual(viewer.faults, []);
    });
  }
}

export function says(page, selector, words) {
  return page.locator(selector, { hasText: words }).first().waitFor();
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

export async function chooseSave(page, format) {
  if (IS_FIREFOX) {
    // Its driver reports no download of a blob, so the file is taken on its way to the browser.
    const caught = page.evaluate(async () => {
      const [made, blobs] = [URL.createObjectURL, []];
      URL.createObjectURL = (blob) => (blobs.push(blob), made(blob));
      const name = await new Promise((resolve) => {
        HTMLAnchorElement.prototype.click = function () {
          resolve(this.download);
        };
      });
      return [name, [...new Uint8Array(await blobs[0].arrayBuffer())]];
    });
    await page.click(`#save-dialog b:text-is("${format}")`);
    return caught.then(([name, bytes]) => ({ name, bytes: Buffer.from(bytes) }));
  }
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.click(`#save-dialog b:text-is("${format}")`),
  ]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function saved(page, format) {
  await press(page, "Control+s");
  return chooseSave(page, format);
}

export function ticklife(words, input) {
  return String(execFileSync(program, words, { input, stdio: "pipe", maxBuffer: Infinity }));
}

/** The cells of a file, as the command line reads it. */
export function cellsIn(bytes) {
  const listed = ticklife(["convert", "-", "--format", "life106"], bytes);
  return [...listed.matchAll(/^(-?\d+) (-?\d+)$/gm)].map(([, x, y]) => `${x},${y}`).sort();
}
