// The cell that the pointer or the arrow keys are on.

import { setText } from "./dom.js";
import { send, shown } from "./link.js";
import { inBrief } from "./numbers.js";
import { inView, middleOf, outline, pixelOf, toPixels } from "./stage.js";
import { tool, touch } from "./tools.js";

/** @import { Cell, Frame } from "./link.js" */

/** How far an arrow key pans, in CSS pixels. */
const PAN = 48;

/** @type {?Cell} */
let cursor = null;
/** @type {?Cell} The other corner of a selection that is being made by keys. */
let anchor = null;

/** @param {?Cell} cell @param {boolean} [isByKey] */
export function point(cell, isByKey = false) {
  if (!shown || (cell?.[0] === cursor?.[0] && cell?.[1] === cursor?.[1])) return;
  cursor = cell;
  if (!isByKey) anchor = null;
  setText("place", cell ? cell.map(inBrief).join("  ,  ") : "");
  const isOutlined = isByKey || (shown.view.cell >= toPixels(6) && (tool !== "move" || shown.lesson));
  const changesOutline = outline(isOutlined ? cell : null);
  // This also brings the frame that shows the outline.
  if (changesOutline || shown.lesson) send({ point: cell });
  if (cell && shown.paste) send({ hover: cell });
}

/** @returns {?Cell} */
export function pointed() {
  return cursor;
}

/** The nearest place on a side of so many cells, which is centred on 0. @param {bigint} at @param {?number} side @returns {bigint} */
function onGrid(at, side) {
  if (side === null) return at;
  const [first, last] = [-BigInt(side >> 1), BigInt((side - 1) >> 1)];
  return at < first ? first : at > last ? last : at;
}

/** The cursor if it is in view, or else the middle. @param {Frame} frame @returns {Cell} */
function cursorInView({ view }) {
  const [x, y] = cursor ? pixelOf(view, cursor) : [NaN, NaN];
  // Keys can run ahead of the frames, so just out of view still counts.
  const isNear = Math.abs(x - view.width / 2) < view.width && Math.abs(y - view.height / 2) < view.height;
  return cursor && isNear ? cursor : middleOf(view);
}

/**
 * An arrow key pans under the move tool, and otherwise moves the cursor.
 * @param {Frame} frame
 * @param {[number, number]} direction
 * @param {boolean} selects
 */
export function nudge(frame, direction, selects) {
  if (tool === "move" && !selects && !frame.paste && !frame.lesson) {
    return send({ pan: inView(...direction).map((part) => Math.round(part * toPixels(PAN))) });
  }
  const from = cursorInView(frame);
  // Where cells are too small to see, it moves by a few pixels.
  const stride = frame.view.level > 0 ? 4n << BigInt(frame.view.level) : 1n;
  const along = (/** @type {number} */ axis) =>
    onGrid(from[axis] + stride * BigInt(direction[axis]), frame.about.sides[axis]);
  /** @type {Cell} */
  const to = [along(0), along(1)];
  anchor = selects ? (anchor ?? from) : null;
  point(to, true);
  send({ reveal: to });
  if (anchor) send({ select: [anchor, to] });
}

/** Places the paste, or toggles the cell at the cursor. @param {Frame} frame */
export function press(frame) {
  if (frame.paste) return send("placePaste");
  if (tool !== "draw" && tool !== "erase") return;
  const cell = cursorInView(frame);
  point(cell, true);
  send({ reveal: cell });
  touch(frame, cell);
}
