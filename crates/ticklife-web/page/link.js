// The link to the player: commands out, frames in. `src/wire.rs` and the player's `command.rs` are its other end.

import { toast } from "./dom.js";
import { server } from "./host-server.js";
import { worker } from "./host-worker.js";
import { fromHex } from "./numbers.js";

/** @typedef {[bigint, bigint]} Cell */
/** @typedef {[number, number, number, number]} Area Left, top, width and height, in pixels. */
/** @typedef {[number, number, number]} Colour */

/**
 * @typedef {object} Image A byte for each square of `scale` pixels, from the pixel (`left`, `top`).
 * @property {number} left
 * @property {number} top
 * @property {number} scale
 * @property {number} columns
 * @property {number} rows
 * @property {Uint8Array} bytes
 */

/**
 * @typedef {object} View
 * @property {bigint} left In pixels from the corner of cell (0, 0).
 * @property {bigint} top
 * @property {number} width
 * @property {number} height
 * @property {number} cell The pixels along a cell.
 * @property {number} level A pixel is 2 to this power cells wide.
 */

/**
 * @typedef {object} Graph
 * @property {bigint} first
 * @property {bigint} last
 * @property {bigint} peak
 * @property {boolean} isLogarithmic
 * @property {boolean} isSampled Whether some generations were passed without a count.
 * @property {number} now From 0 to 1.
 * @property {number[]} points A place and a height in turn, in ten-thousandths.
 */

/**
 * @typedef {object} Scene
 * @property {bigint} generation
 * @property {bigint} population
 * @property {?bigint} target Where a long seek is heading.
 * @property {boolean} isInverted Whether empty space is alive, under a B0 rule.
 * @property {string} edition Different after each edit.
 * @property {string} draft Where the host keeps the pattern while it has unsaved edits.
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {Graph} graph
 */

/**
 * @typedef {object} About
 * @property {string} opening Different for each pattern that is opened.
 * @property {?string} name The pattern's own, or else its file's.
 * @property {?string} author
 * @property {string} comments
 * @property {string} rule
 * @property {?Colour[]} colours One for each state, unless the rule is a plain one of two states.
 * @property {string} grid In Golly's notation. The plane is the empty string.
 * @property {(?number)[]} sides The width and the height of the grid, where it has an end.
 * @property {?Tiling} tiling How the cells are drawn, unless they are squares.
 */

/**
 * @typedef {object} Tiling
 * @property {number} slant How far each row lies to the left of the one above it, in columns.
 * @property {number} rowHeight The distance between two rows, over that between two columns.
 * @property {[number, number][][]} corners Those of a cell whose x + y is even, and of one where it is odd. They are
 *   clockwise, in columns and rows from its middle, before the slant.
 */

/** @typedef {{neighbourhood: number[], words: string}} Fate */

/**
 * @typedef {object} Frame
 * @property {Scene} scene The same object until it changes, as `about` is.
 * @property {About} about
 * @property {View} view
 * @property {Uint8Array} palette Red, green and blue for each byte.
 * @property {Image} cells
 * @property {?{area: Area, cells: Image}} paste
 * @property {?{area: Area, left: bigint, top: bigint, width: bigint, height: bigint}} selection
 * @property {?Area} board
 * @property {?{marks?: number[], fate?: ?Fate, why?: string}} lesson
 * @property {{number: number, fastest: number, stride: bigint, words: string}} speed
 * @property {boolean} isRunning Whether it plays, or is on a long seek.
 * @property {boolean} isWorking Whether another frame is sure to follow.
 * @property {boolean} follows
 */

/** @typedef {"replaced" | "stopped" | "crashed" | "unloaded"} Loss Why the page has no viewer. */

/**
 * @typedef {object} Host What runs the viewer: the program's server, or a worker.
 * @property {(events: {onOpen: () => void, onData: (data: string | ArrayBuffer) => void, onClose: (loss: Loss) => void}) => void} connect
 *   The data are notices as JSON, and frames as bytes.
 * @property {(command: string) => void} send
 * @property {(path: string, body?: Blob | string, signal?: AbortSignal) => Promise<Response>} request It rejects with
 *   words for the user. `src/request.rs` has the viewer's requests, and the host itself answers `drafts`, `draft`,
 *   `discard` and `theme`.
 * @property {() => string} chosenTheme
 */

export const isStatic = document.documentElement.dataset.host === "worker";
export const host = isStatic ? worker : server;
export const { request } = host;

const PALETTE_BYTES = 768;

/** @type {?Frame} The frame that is on the screen. */
export let shown = null;
/** @type {?Frame} */
let newest = null;
/** The frames that have come since the last was shown. Each is answered with a wish for another. */
let unanswered = 0;
/** @type {((frame: Frame, previous: ?Frame) => void)[]} */
const watchers = [];

/** @param {(frame: Frame, previous: ?Frame) => void} watcher Called with each frame that is shown. */
export function onFrame(watcher) {
  watchers.push(watcher);
}

/** @param {string | Record<string, unknown>} command */
export function send(command) {
  host.send(JSON.stringify(command, (_, value) => (typeof value === "bigint" ? value.toString(16) : value)));
}

/** A running player is ahead of the screen. @returns {string} What makes a request mean the generation that is shown. */
export function onScreen() {
  return shown?.isRunning ? `generation=${shown.scene.generation.toString(16)}` : "";
}

/** Pauses on the generation that is shown. */
export function holdStill() {
  if (shown?.isRunning) send({ goTo: String(shown.scene.generation) });
}

/** @param {Frame} frame @returns {string} Different for each selection. */
export function extentOf({ selection }) {
  return String(selection && [selection.left, selection.top, selection.width, selection.height]);
}

/** @param {() => Promise<void>} prepare It comes before the first frame. @param {(loss: Loss) => void} onClose */
export function connect(prepare, onClose) {
  host.connect({
    async onOpen() {
      await prepare();
      // One frame can be on its way while the one before is being shown.
      send("want");
      send("want");
    },
    onData(data) {
      if (typeof data === "string") {
        const { text, isError } = JSON.parse(data);
        return toast(text, isError);
      }
      newest = decode(data);
      if (unanswered++ === 0) requestAnimationFrame(showNewest);
    },
    onClose,
  });
}

function showNewest() {
  for (; unanswered > 0; unanswered--) send("want");
  const previous = shown;
  shown = newest;
  for (const watcher of watchers) if (shown) watcher(shown, previous);
}

/** @param {ArrayBuffer} buffer @returns {Frame} */
function decode(buffer) {
  let offset = 4;
  const take = (/** @type {number} */ length) => new Uint8Array(buffer, (offset += length) - length, length);
  const frame = JSON.parse(new TextDecoder().decode(take(new DataView(buffer).getUint32(0, true))));
  frame.palette = take(PALETTE_BYTES);
  for (const image of [frame.cells, frame.paste?.cells]) if (image) image.bytes = take(image.columns * image.rows);
  const wholeNumbers = [
    [frame.view, "left", "top"],
    [frame.scene, "generation", "population", "target"],
    [frame.scene?.graph, "first", "last", "peak"],
    [frame.selection, "left", "top", "width", "height"],
    [frame.speed, "stride"],
  ];
  for (const [owner, ...names] of wholeNumbers) {
    for (const name of names) if (owner?.[name]) owner[name] = fromHex(owner[name]);
  }
  return { ...frame, scene: frame.scene ?? newest?.scene, about: frame.about ?? newest?.about };
}
