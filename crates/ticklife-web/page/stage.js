// The canvas: a frame's cells, and the lines over them.

import { byId } from "./dom.js";
import { send, shown } from "./link.js";
import { floorDivide } from "./numbers.js";
import { addShape, ownerOf, shapesOf } from "./tiling.js";

/** @import { Area, Cell, Frame, Image, Tiling, View } from "./link.js" */

/** On a larger screen a pixel of ours is 2x2 of the device's, which keeps frames quick to send. */
const MOST_PIXELS = 5e6;
/** In CSS pixels: the widest that fitting makes a cell, and the narrowest that has lines around it. */
const FITTED_CELL = 24;
const RULED_CELL = 6;
/** In CSS pixels: the narrowest cell that is drawn as a hexagon or a triangle, and not as a square. */
const SHAPED_CELL = 8;
/** From this level of zoom a whole object fits in a pixel. If no more pixels than these are alive, each is enlarged. */
const DOTTED_LEVEL = 4;
const MOST_DOTS = 2000;
const ON_DARK = { grid: "#ffffff13", beyond: "#00000059", edge: "#8494ab", mark: "#6cb6ff", paste: "#ffd166" };
const ON_LIGHT = { grid: "#14284a17", beyond: "#14284a12", edge: "#586679", mark: "#1b73e0", paste: "#d9820b" };
const WRONG = "#f0432e";
/** What lies over the stage for long enough that a fit should keep clear of it. */
const COVERS = "#tools, #corner .bar, #lesson, #answer[data-kind=report]";

export const canvas = byId("stage", HTMLCanvasElement);
const context = contextOf(canvas, { alpha: false });
const scratch = contextOf(document.createElement("canvas"), {});
let pixels = new Uint32Array(0);
/** Our pixels along a CSS pixel. */
let ratio = 1;
/** Our pixels at the left, top, right and bottom that a fit keeps clear of. */
let covered = [0, 0, 0, 0];
/** @type {?Cell} */
let outlined = null;
/** @type {?Cell} */
let marked = null;
/** @type {?Tiling} */
let tiling = null;

/** @param {HTMLCanvasElement} element @param {CanvasRenderingContext2DSettings} settings */
export function contextOf(element, settings) {
  return /** @type {CanvasRenderingContext2D} */ (element.getContext("2d", settings));
}

export function sendSize() {
  const { width, height } = canvas.getBoundingClientRect();
  ratio = devicePixelRatio / (width * height * devicePixelRatio ** 2 > MOST_PIXELS ? 2 : 1);
  send({ resize: [width, height / (tiling?.rowHeight ?? 1), FITTED_CELL].map((length) => Math.round(length * ratio)) });
  covered = coveredMargins().map((length, side) =>
    Math.round((length * ratio) / (side % 2 ? (tiling?.rowHeight ?? 1) : 1)),
  );
  send({ cover: covered });
}

/** @param {View} view @returns {Cell} The one in the middle of what is not covered, where a fit is centred. */
export function middleOf(view) {
  return cellAt(view, [(view.width + covered[0] - covered[2]) >> 1, (view.height + covered[1] - covered[3]) >> 1]);
}

/** Each cover is cleared on the side that leaves the most room. @returns {number[]} At the left, top, right and bottom. */
function coveredMargins() {
  const stage = canvas.getBoundingClientRect();
  const room = (/** @type {number[]} */ [left, top, right, bottom]) =>
    (stage.width - left - right) * (stage.height - top - bottom);
  let margins = [0, 0, 0, 0];
  for (const cover of document.querySelectorAll(COVERS)) {
    const { left, top, right, bottom, width } = cover.getBoundingClientRect();
    const clearing = [right - stage.left, bottom - stage.top, stage.right - left, stage.bottom - top];
    const choices = clearing.map((length, side) => margins.with(side, Math.max(margins[side], length)));
    if (width > 0) margins = choices.reduce((best, choice) => (room(choice) > room(best) ? choice : best));
  }
  return margins;
}

/** @param {number} length In CSS pixels. @returns {number} */
export function toPixels(length) {
  return length * ratio;
}

/** @param {number} x @param {number} y A place or a move on the canvas. @returns {[number, number]} The same in the view. */
export function inView(x, y) {
  const down = y / (tiling?.rowHeight ?? 1);
  return [x + (tiling?.slant ?? 0) * down, down];
}

/** @param {{clientX: number, clientY: number}} event @returns {[number, number]} That of the view, perhaps out of sight. */
export function pixelAt({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  const [x, y] = inView((clientX - left) * ratio, (clientY - top) * ratio);
  return [Math.floor(x), Math.floor(y)];
}

/** @param {View} view @param {[number, number]} pixel @returns {Cell} Its top left square, if it has many. */
function squareAt({ left, top, cell, level }, [x, y]) {
  const along = (/** @type {bigint} */ pixel) => floorDivide(pixel, BigInt(cell)) << BigInt(level);
  return [along(left + BigInt(x)), along(top + BigInt(y))];
}

/** @param {View} view @returns {?Tiling} The tiling, if the cells are large enough to show their shapes. */
function shapesIn(view) {
  return view.cell >= SHAPED_CELL * ratio ? tiling : null;
}

/** @param {Cell} cell @returns {number} */
function parityOf([x, y]) {
  return Number((x + y) & 1n);
}

/** @param {View} view @param {[number, number]} pixel @returns {Cell} Its top left cell, if it has many. */
export function cellAt(view, pixel) {
  const [square, shapes] = [squareAt(view, pixel), shapesIn(view)];
  if (!shapes) return square;
  const within = pixelOf(view, square).map((first, axis) => (pixel[axis] + 0.5 - first) / view.cell - 0.5);
  const [dx, dy] = ownerOf(shapes, parityOf(square), within);
  return [square[0] + BigInt(dx), square[1] + BigInt(dy)];
}

/** @param {View} view @param {Cell} cell @returns {[number, number]} Its top left pixel. */
export function pixelOf({ left, top, cell, level }, [x, y]) {
  const along = (/** @type {bigint} */ at) => (at * BigInt(cell)) >> BigInt(level);
  return [Number(along(x) - left), Number(along(y) - top)];
}

/** @param {?Cell} cell The cell to outline from the next frame on. @returns {boolean} Whether that is a change. */
export function outline(cell) {
  const isChange = cell !== outlined;
  outlined = cell;
  return isChange;
}

/** @param {?Cell} cell The cell to mark as wrong from the next frame on. */
export function mark(cell) {
  marked = cell;
}

/** @param {Uint8Array} palette @param {number} byte @returns {string} */
export function colourOf(palette, byte) {
  return `rgb(${palette.subarray(3 * byte, 3 * byte + 3).join(" ")})`;
}

/** @param {Frame} frame */
export function paint(frame) {
  const { view, palette, board, selection, paste } = frame;
  const isStretchedAnew = frame.about.tiling?.rowHeight !== tiling?.rowHeight;
  tiling = frame.about.tiling;
  if (isStretchedAnew) sendSize();
  const { slant, rowHeight } = tiling ?? { slant: 0, rowHeight: 1 };
  const [width, height] = [view.width - Math.floor(slant * view.height), Math.round(rowHeight * view.height)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.setTransform(1, 0, -slant, rowHeight, 0, 0);
  const marks = 0.3 * palette[0] + 0.59 * palette[1] + 0.11 * palette[2] > 128 ? ON_LIGHT : ON_DARK;
  const hair = Math.max(1, Math.floor(ratio));
  context.fillStyle = colourOf(palette, 0);
  context.fillRect(0, 0, view.width + 1, view.height + 1);
  drawCells(view, frame.cells, !tiling, (byte) => [...palette.subarray(3 * byte, 3 * byte + 3), 255]);
  if (view.level >= DOTTED_LEVEL) drawDots(frame.cells, palette, hair);
  if (paste) {
    const colour = [1, 3, 5].map((start) => parseInt(marks.paste.slice(start, start + 2), 16));
    drawCells(view, paste.cells, false, (byte) => [...colour, byte && 130 + byte / 3]);
  }
  const shapes = shapesIn(view);
  if (shapes) {
    drawShapedGrid(view, shapes, board, hair, [colourOf(palette, 0), marks.grid]);
  } else if (view.cell >= RULED_CELL * ratio) {
    // The first pass parts live cells from each other, and the second shows on dead ones.
    for (const colour of [colourOf(palette, 0), marks.grid]) drawGrid(view, board, hair, colour);
  }
  if (board) {
    // Shapes reach beyond their squares, by half a column at most.
    const margin = shapes ? view.cell / 2 : 0;
    /** @type {Area} */
    const edge = [board[0] - margin, board[1] - margin / 3, board[2] + 2 * margin, board[3] + (2 * margin) / 3];
    const beyond = new Path2D();
    beyond.rect(0, 0, view.width, view.height);
    beyond.rect(...edge);
    context.fillStyle = marks.beyond;
    context.fill(beyond, "evenodd");
    drawBox(edge, 2 * hair, marks.edge, !frame.about.grid.startsWith("P"));
  }
  if (selection) {
    context.fillStyle = `${marks.mark}26`;
    context.fillRect(...selection.area);
    drawBox(selection.area, hair, marks.mark, false);
  }
  if (marked) drawBox([...pixelOf(view, marked), view.cell, view.cell], 4 * hair, WRONG, false);
  if (paste) drawBox(paste.area, hair, marks.paste, true);
  else if (outlined && shapes) {
    const shape = new Path2D();
    addShape(shape, shapes, parityOf(outlined), [...pixelOf(view, outlined), view.cell]);
    drawLines(shape, 2 * hair, marks.mark, false);
  } else if (outlined) drawBox([...pixelOf(view, outlined), view.cell, view.cell], 2 * hair, marks.mark, false);
}

/** @param {View} view @param {Image} image @param {boolean} isOpaque @param {(byte: number) => number[]} colour With its opacity. */
function drawCells(view, image, isOpaque, colour) {
  const shapes = shapesIn(view);
  if (!shapes) return drawImage(image, isOpaque, colour);
  for (const [byte, path] of shapesOf(image, shapes, parityOf(squareAt(view, [image.left, image.top])))) {
    const [red, green, blue, opacity] = colour(byte);
    context.fillStyle = `rgb(${red} ${green} ${blue} / ${opacity / 255})`;
    context.fill(path);
  }
}

/** @param {Image} image @param {boolean} isOpaque @param {(byte: number) => number[]} colour With its opacity. */
function drawImage({ left, top, scale, columns, rows, bytes }, isOpaque, colour) {
  if (bytes.length === 0) return;
  const table = new Uint32Array(Uint8Array.from(Array.from({ length: 256 }, (_, byte) => colour(byte)).flat()).buffer);
  if (pixels.length < bytes.length) pixels = new Uint32Array(bytes.length + (bytes.length >> 2));
  lookUp(bytes, table, pixels);
  const data = new ImageData(new Uint8ClampedArray(pixels.buffer, 0, 4 * bytes.length), columns, rows);
  if (scale === 1 && isOpaque) return context.putImageData(data, left, top);
  if (scratch.canvas.width !== columns || scratch.canvas.height !== rows) {
    Object.assign(scratch.canvas, { width: columns, height: rows });
  }
  scratch.putImageData(data, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(scratch.canvas, left, top, columns * scale, rows * scale);
}

/** @param {Uint8Array} bytes @param {Uint32Array} table @param {Uint32Array} colours */
function lookUp(bytes, table, colours) {
  for (let index = 0; index < bytes.length; index++) colours[index] = table[bytes[index]];
}

/** @param {Image} image @param {Uint8Array} palette @param {number} radius */
function drawDots({ left, top, columns, bytes }, palette, radius) {
  const live = [];
  for (let index = 0; index < bytes.length; index++) if (bytes[index] !== 0 && live.push(index) > MOST_DOTS) return;
  for (const index of live) {
    const [x, y] = [left + (index % columns), top + Math.floor(index / columns)];
    context.fillStyle = colourOf(palette, bytes[index]);
    context.fillRect(x - radius, y - radius, 2 * radius + 1, 2 * radius + 1);
  }
}

/** @param {View} view @param {?Area} board @param {number} width @param {string} colour */
function drawGrid(view, board, width, colour) {
  const [left, top, across, down] = board ?? [0, 0, view.width, view.height];
  const [firstX, firstY] = pixelOf(view, squareAt(view, [left, top]));
  context.fillStyle = colour;
  for (let x = firstX; x < left + across; x += view.cell) context.fillRect(x, top, width, down);
  for (let y = firstY; y < top + down; y += view.cell) context.fillRect(left, y, across, width);
}

/** @param {View} view @param {Tiling} shapes @param {?Area} board @param {number} width @param {string[]} colours */
function drawShapedGrid(view, shapes, board, width, colours) {
  const [left, top, across, down] = board ?? [
    -view.cell,
    -view.cell,
    view.width + 2 * view.cell,
    view.height + 2 * view.cell,
  ];
  const [first, lines] = [squareAt(view, [left, top]), new Path2D()];
  const [firstX, firstY] = pixelOf(view, first);
  for (let y = firstY, row = parityOf(first); y < top + down; y += view.cell, row++) {
    for (let x = firstX, parity = row; x < left + across; x += view.cell, parity++)
      addShape(lines, shapes, parity, [x, y, view.cell]);
  }
  for (const colour of colours) drawLines(lines, width, colour, false);
}

/** A line just outside an area. @param {Area} area @param {number} width @param {string} colour @param {boolean} isDashed */
function drawBox([left, top, across, down], width, colour, isDashed) {
  const box = new Path2D();
  box.rect(left - width / 2, top - width / 2, across + width, down + width);
  drawLines(box, width, colour, isDashed);
}

/** They are as wide in every direction, whatever the slant. @param {Path2D} path @param {number} width @param {string} colour @param {boolean} isDashed */
function drawLines(path, width, colour, isDashed) {
  const onCanvas = new Path2D();
  onCanvas.addPath(path, context.getTransform());
  context.save();
  context.resetTransform();
  Object.assign(context, { lineWidth: width, strokeStyle: colour });
  context.setLineDash(isDashed ? [6 * ratio, 4 * ratio] : []);
  context.stroke(onCanvas);
  context.restore();
}

/** Notices a move to a screen of another density, which need not change the canvas's size. */
function watchDensity() {
  const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
  query.addEventListener("change", () => (sendSize(), watchDensity()), { once: true });
}

export function startStage() {
  const observer = new ResizeObserver(sendSize);
  for (const element of [canvas, ...document.querySelectorAll(`${COVERS}, #answer`)]) observer.observe(element);
  watchDensity();
  canvas.addEventListener("contextrestored", () => shown && paint(shown));
}
