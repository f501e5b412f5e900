// The worker that runs the viewer in a browser. The build puts the bindings of `src/worker.rs` before this script.
/* global wasm_bindgen */

/** @import { FromWorker, Stored, ToWorker } from "../page/host-worker.js" */

/**
 * @typedef {object} Host
 * @property {(command: string) => void} obey
 * @property {(request: string, body: Uint8Array) => Uint8Array<ArrayBuffer>} answer
 * @property {() => number} work
 * @property {() => void} keep
 */

/** The least milliseconds between two storings. They are further apart if they take over a fifth of the time. */
const KEEPING_PAUSE = 100;
const LONGEST_TIMER = 2 ** 31 - 1;

/** @type {Host} */
let host;
/** @type {Stored[]} */
let stored = [];
let lastBookmark = "";
let [isWaking, timer] = [false, 0];
/** It is `null` while a storing is on its way, and until the page asks for them. @type {?number} */
let keepingPause = null;
// Unlike a timer of no length, a message is not held back for 4 ms.
const alarm = new MessageChannel();

/** @param {FromWorker} message @param {Transferable[]} [transfer] */
function post(message, transfer = []) {
  postMessage(message, { transfer });
}

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const page = {
  now: () => performance.now(),
  notice: (/** @type {string} */ json) => post({ data: json }),
  frame(/** @type {Bytes} */ bytes) {
    const { buffer } = bytes.slice();
    post({ data: buffer }, [buffer]);
  },
  /** @param {string} draft @param {string | undefined} title @param {Bytes} file */
  keepDraft: (draft, title, file) => stored.push([`draft/${draft}`, { draft, title, file: new Blob([file]) }]),
  removeDraft: (/** @type {string} */ draft) => stored.push([`draft/${draft}`, null]),
  /** @param {string | undefined} title @param {Bytes} file */
  keepEdition: (title, file) => stored.push(["edition", { title, file: new Blob([file]) }]),
  /** @param {string | undefined} bookmark @param {string | undefined} draft */
  keepBookmark(bookmark, draft) {
    if (lastBookmark !== (lastBookmark = `${bookmark}${draft}`)) stored.push(["bookmark", { bookmark, draft }]);
  },
};

function keep() {
  const start = performance.now();
  host.keep();
  if (stored.length > 0) post({ stored });
  stored = [];
  // A notice may have come of it.
  host.work();
  keepingPause = Math.max(KEEPING_PAUSE, 4 * (performance.now() - start));
}

function work() {
  isWaking = false;
  workAfter(host.work());
  if (keepingPause !== null) setTimeout(keep, keepingPause);
  keepingPause = null;
}

/** @param {number} delay In milliseconds. */
function workAfter(delay) {
  clearTimeout(timer);
  if (delay > 0) timer = Number(setTimeout(work, Math.min(delay, LONGEST_TIMER)));
  else if (!isWaking) alarm.port2.postMessage((isWaking = true));
}

alarm.port1.onmessage = work;

onmessage = (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  if ("module" in data) {
    // @ts-expect-error The bindings declare it.
    const bindings = wasm_bindgen;
    bindings.initSync({ module: data.module });
    host = new bindings.Host(page, crypto.getRandomValues(new BigUint64Array(1))[0]);
  } else if ("keeps" in data) {
    keepingPause = KEEPING_PAUSE;
  } else if ("command" in data) {
    host.obey(data.command);
  } else {
    try {
      const answer = host.answer(data.request, new Uint8Array(data.body));
      post({ id: data.id, answer }, [answer.buffer]);
    } catch (refusal) {
      // Anything but words is a crash, after which the viewer cannot go on.
      if (typeof refusal !== "string") throw refusal;
      post({ id: data.id, refusal });
    }
  }
  workAfter(0);
};
