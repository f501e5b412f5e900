// What a user sees and does on the stage, in terms of cells.

import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";

import { IS_TOUCH, PATIENCE, settle } from "./harness.js";

/** Cells as sorted "x,y", from rows of `.` and `O` whose top left is at (`left`, `top`). */
export function picture(rows, left = 0, top = 0) {
  const row = (text, y) =>
    [...text].flatMap((mark, x) => (mark === "O" ? [`${BigInt(left) + BigInt(x)},${BigInt(top) + BigInt(y)}`] : []));
  return rows.split(" ").flatMap(row).sort();
}

/** Reads the canvas's own pixels: the colour in the middle of each cell in view that is not empty, by "x,y". */
export function coloursOnScreen(page) {
  return page.evaluate(async () => {
    const [{ shown }, { canvas, cellAt, pixelOf }] = await Promise.all([import("./link.js"), import("./stage.js")]);
    if (!shown) return {};
    const { view, palette } = shown;
    const { data } = canvas.getContext("2d").getImageData(0, 0, view.width, view.height);
    const [left, top] = pixelOf(view, cellAt(view, [0, 0])).map((at) => at + (view.cell >> 1));
    const colours = {};
    for (let y = top < 0 ? top + view.cell : top; y < view.height; y += view.cell) {
      for (let x = left < 0 ? left + view.cell : left; x < view.width; x += view.cell) {
        const colour = [...data.subarray(4 * (y * view.width + x)).subarray(0, 3)];
        // A selection's tint and the shade beyond a board are fainter than this.
        if (colour.some((part, index) => Math.abs(part - palette[index]) > 60))
          colours[cellAt(view, [x, y])] = `${colour}`;
      }
    }
    return colours;
  });
}

export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE;
  while (!isDeepStrictEqual(await read(), expected) && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  assert.deepEqual(await read(), expected);
}

export function sees(page, ...pictures) {
  return eventually(async () => Object.keys(await coloursOnScreen(page)).sort(), pictures.flat().sort());
}

/** The place in the window of a cell's middle. */
export function placeOf(page, x, y) {
  return page.evaluate(
    async (cell) => {
      const [{ shown }, { canvas, pixelOf }] = await Promise.all([import("./link.js"), import("./stage.js")]);
      const [box, pixel] = [canvas.getBoundingClientRect(), pixelOf(shown.view, cell)];
      return [box.left, box.top].map(
        (start, axis) => start + ((pixel[axis] + shown.view.cell / 2) * box.width) / canvas.width,
      );
    },
    [BigInt(x), BigInt(y)],
  );
}

export async function click(page, x, y) {
  await settle(page);
  const place = await placeOf(page, x, y);
  await (IS_TOUCH ? page.touchscreen.tap(...place) : page.mouse.click(...place));
}

export async function drag(page, from, to) {
  await settle(page);
  const [start, end] = [await placeOf(page, ...from), await placeOf(page, ...to)];
  if (IS_TOUCH) return touch(page, [start], [end]);
  await page.mouse.move(...start);
  await page.mouse.down();
  await page.mouse.move(...end);
  await page.mouse.up();
}

/** Puts fingers down, moves them, and lifts them. It needs Chromium. */
export async function touch(page, starts, ends) {
  const device = await page.context().newCDPSession(page);
  for (const [type, places] of Object.entries({ touchStart: starts, touchMove: ends, touchEnd: [] })) {
    await device.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y], id) => ({ x, y, id })) });
  }
}

export async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

export async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await press(page, "Control+v");
}

/** `files` has each one's text or bytes, by name. */
export function drop(page, files) {
  const encoded = Object.entries(files).map(([name, contents]) => [name, Buffer.from(contents).toString("base64")]);
  return page.evaluate((encoded) => {
    const dataTransfer = new DataTransfer();
    for (const [name, digits] of encoded) {
      dataTransfer.items.add(new File([Uint8Array.from(atob(digits), (letter) => letter.charCodeAt(0))], name));
    }
    document.getElementById("stage").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, encoded);
}

export async function goTo(page, generation) {
  await press(page, "g");
  await page.keyboard.type(`${generation}\n`);
}
