// The mouse, the trackpad and fingers.

import { point } from "./cursor.js";
import { isEmbedded } from "./dom.js";
import { onFrame, send, shown } from "./link.js";
import { canvas, cellAt, inView, middleOf, pixelAt, toPixels } from "./stage.js";
import { setTool, tool, touch } from "./tools.js";

/** @import { Cell, Frame } from "./link.js" */
/** @typedef {[number, number]} Pixel */
/** @typedef {{move?: (frame: Frame, pixel: Pixel) => void, end?: (frame: Frame, pixel: Pixel) => void}} Gesture */

/** How far a press may stray and still be a click, in CSS pixels. */
const SLOP = 5;
/** What one step of zoom takes: a pinch's change of width, and a wheel's turn with Ctrl held. */
const PINCH_STEP = 1.45;
const WHEEL_STEP = 30;
/** A mouse that is still for so many milliseconds has been aimed. One that moves so many CSS pixels at once has jumped. */
const REST = 120;
const JUMP = 100;

/** @type {Map<number, Pixel>} The pointers that are down. */
const presses = new Map();
/** @type {Gesture} */
let gesture = {};
/** @type {?Pixel} Where a mouse is over the stage. */
let hovered = null;
/** The cell that the mouse last rested on, and when it last moved. @type {{cell: ?Cell, moved: number}} */
const aim = { cell: null, moved: 0 };
const wheel = { panned: -Infinity, turn: 0, x: 0, y: 0 };

/** @param {Pixel} a @param {Pixel} b @returns {number} */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** @param {number} steps @param {Pixel} pixel */
function zoom(steps, pixel) {
  if (steps !== 0) send({ zoom: [Math.max(-16, Math.min(16, steps)), pixel.map((at) => Math.max(0, Math.round(at)))] });
}

/** @param {Pixel} from @returns {Gesture} */
function panning(from) {
  canvas.classList.add("panning");
  return {
    move(_, to) {
      if (distance(from, to) > 0) send({ pan: [from[0] - to[0], from[1] - to[1]] });
      from = to;
    },
  };
}

/** @returns {Gesture} */
function pinching() {
  const measure = () => {
    const [a, b] = [...presses.values()];
    return { middle: /** @type {Pixel} */ ([(a[0] + b[0]) >> 1, (a[1] + b[1]) >> 1]), width: distance(a, b) + 1 };
  };
  let { middle, width } = measure();
  const pan = panning(middle);
  return {
    move(frame) {
      const now = measure();
      const steps = Math.trunc(Math.log(now.width / width) / Math.log(PINCH_STEP));
      [middle, width] = [now.middle, width * PINCH_STEP ** steps];
      pan.move?.(frame, middle);
      zoom(steps, middle);
    },
  };
}

/** @param {Frame} frame @param {Pixel} start @returns {Gesture} */
function drawing(frame, start) {
  let last = cellAt(frame.view, start);
  setTool(tool);
  if (!touch(frame, last)) return {};
  return {
    move({ view }, pixel) {
      const cell = cellAt(view, pixel);
      if (cell[0] !== last[0] || cell[1] !== last[1]) send({ drag: [(last = cell)] });
    },
  };
}

/** A click without a drag selects nothing. @param {Frame} frame @param {Pixel} start @returns {Gesture} */
function selecting(frame, start) {
  const anchor = cellAt(frame.view, start);
  let hasMoved = false;
  return {
    move({ view }, pixel) {
      hasMoved ||= distance(start, pixel) > toPixels(SLOP);
      if (!hasMoved) return;
      // A pixel may hold many cells, and both corners' pixels are selected whole.
      const rest = (1n << BigInt(view.level)) - 1n;
      const cell = cellAt(view, pixel);
      const least = anchor.map((at, axis) => (at < cell[axis] ? at : cell[axis]));
      send({ select: [least, anchor.map((at, axis) => (at < cell[axis] ? cell[axis] : at) + rest)] });
    },
    end: () => hasMoved || send("dismiss"),
  };
}

/** @returns {Gesture} */
function placing() {
  return {
    end({ view }, pixel) {
      send({ hover: cellAt(view, pixel) });
      send("placePaste");
    },
  };
}

/** A finger may be the first of two, so it does nothing until it moves or lifts. @param {Pixel} start @param {(frame: Frame) => Gesture} begin @returns {Gesture} */
function hesitating(start, begin) {
  return {
    move(frame, pixel) {
      if (distance(start, pixel) > toPixels(2 * SLOP)) (gesture = begin(frame)).move?.(frame, pixel);
    },
    // A finger cannot hover, so in the learner's mode a tap only points.
    end: (frame, pixel) => (frame.lesson?.marks && !frame.paste) || begin(frame).end?.(frame, pixel),
  };
}

/** @param {PointerEvent} event */
function onDown(event) {
  if (!shown) return;
  const pixel = pixelAt(event);
  canvas.setPointerCapture(event.pointerId);
  presses.set(event.pointerId, pixel);
  point(cellAt(shown.view, pixel));
  /** @param {Frame} frame */
  const begin = (frame) => {
    if (event.button !== 0) return panning(pixel);
    if (frame.paste) return placing();
    if (tool === "select" || event.shiftKey) return selecting(frame, pixel);
    return tool === "move" ? panning(pixel) : drawing(frame, pixel);
  };
  if (presses.size > 1) gesture = pinching();
  else gesture = event.pointerType === "touch" ? hesitating(pixel, begin) : begin(shown);
}

/** @param {PointerEvent} event */
function onMove(event) {
  if (!shown) return;
  const pixel = pixelAt(event);
  if (hovered && event.timeStamp - aim.moved > REST) aim.cell = cellAt(shown.view, hovered);
  aim.moved = event.timeStamp;
  hovered = event.pointerType === "touch" ? null : pixel;
  if (presses.has(event.pointerId)) {
    presses.set(event.pointerId, pixel);
    gesture.move?.(shown, pixel);
  }
  if (!canvas.classList.contains("panning")) point(cellAt(shown.view, pixel));
}

/** @param {PointerEvent} event */
function onUp(event) {
  if (!presses.delete(event.pointerId)) return;
  if (shown && event.type === "pointerup") gesture.end?.(shown, pixelAt(event));
  canvas.classList.remove("panning");
  gesture = presses.size === 1 ? panning([...presses.values()][0]) : {};
}

/** A paste that the mouse has carried along on its way to a button goes back to where it was aimed. @param {PointerEvent} event */
function onLeave(event) {
  if (!hovered) return;
  const wasCarried = event.timeStamp - aim.moved <= REST && distance(hovered, pixelAt(event)) < toPixels(JUMP);
  if (wasCarried && shown?.paste && aim.cell) send({ hover: aim.cell });
  else if (shown) aim.cell = cellAt(shown.view, hovered);
  point((hovered = null));
}

/**
 * A wheel zooms, and two fingers on a trackpad pan. Browsers report both alike, but only a wheel moves in notches.
 * @param {WheelEvent & {wheelDeltaY?: number}} event
 */
function onWheel(event) {
  // The wheel scrolls the page around a small player, until that is clicked.
  if (isEmbedded && !document.hasFocus()) return;
  event.preventDefault();
  const { deltaMode, deltaX, deltaY, wheelDeltaY = 1, timeStamp } = event;
  const isNotch = deltaMode !== WheelEvent.DOM_DELTA_PIXEL || Math.abs(deltaY) >= 50 || wheelDeltaY % 120 === 0;
  if (isNotch && deltaX === 0 && timeStamp - wheel.panned > 250) {
    zoom(-Math.sign(deltaY), pixelAt(event));
  } else if (event.ctrlKey || event.metaKey) {
    // This is also how a pinch on a trackpad arrives.
    const steps = Math.trunc((wheel.turn -= deltaY) / WHEEL_STEP);
    wheel.turn -= steps * WHEEL_STEP;
    zoom(steps, pixelAt(event));
  } else {
    const [across, down] = inView(toPixels(deltaX), toPixels(deltaY));
    const [x, y] = [wheel.x + across, wheel.y + down];
    Object.assign(wheel, { panned: timeStamp, x: x % 1, y: y % 1 });
    send({ pan: [Math.trunc(x), Math.trunc(y)] });
  }
}

export function startPointer() {
  canvas.addEventListener("pointerdown", onDown);
  canvas.addEventListener("pointermove", onMove);
  canvas.addEventListener("pointerup", onUp);
  canvas.addEventListener("pointercancel", onUp);
  canvas.addEventListener("pointerleave", onLeave);
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  addEventListener("keydown", ({ key }) => {
    if (key.startsWith("Arrow")) hovered = null;
  });
  // The cells can move under a pointer that does not.
  onFrame((frame, previous) => {
    const isNewPaste = frame.paste && !previous?.paste;
    if (isNewPaste) aim.cell = hovered ? cellAt(frame.view, hovered) : middleOf(frame.view);
    if (!hovered || presses.size > 0) return;
    point(cellAt(frame.view, hovered));
    if (isNewPaste) send({ hover: aim.cell });
  });
}
