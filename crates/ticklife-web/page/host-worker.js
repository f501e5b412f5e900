// The viewer of the static site. It runs as WebAssembly in a worker, and keeps its work in the browser's storage.

import { complain, isEmbedded } from "./dom.js";
import { chosenTheme, listDrafts, load, rememberTheme, removals, store } from "./storage.js";

/** @import { Host } from "./link.js" */
/** @typedef {[string, ?{draft?: string, title?: string, file?: Blob, bookmark?: string}]} Stored `null` removes the key. */
/**
 * @typedef {{module: WebAssembly.Module} | {keeps: true} | {command: string}
 *   | {id: number, request: string, body: ArrayBuffer}} ToWorker
 */
/**
 * @typedef {{data: string | ArrayBuffer} | {stored: Stored[]} | {id: number, answer: Uint8Array<ArrayBuffer>}
 *   | {id: number, refusal: string}} FromWorker
 */

/** One worker, with a viewer of its own. */
class Viewer {
  /** @type {Map<number, {resolve: (answer: Response) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #lastId = 0;
  #worker;

  /**
   * @param {[string, WebAssembly.Module]} code The address of the worker's script, and its module.
   * @param {(data: string | ArrayBuffer) => void} [onData]
   * @param {() => void} [onCrash]
   */
  constructor([script, module], onData, onCrash) {
    this.#worker = new Worker(script);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.end("the browser ran out of memory, or ticklife met a fault of its own");
      onCrash?.();
    };
    this.#worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
      if ("data" in data) return onData?.(data.data);
      if ("stored" in data) return store(data.stored);
      if ("answer" in data) this.#waiting.get(data.id)?.resolve(new Response(data.answer));
      else this.#waiting.get(data.id)?.reject(new Error(data.refusal));
      this.#waiting.delete(data.id);
    };
    this.post({ module });
  }

  /** @param {ToWorker} message */
  post(message) {
    this.#worker.postMessage(message, "body" in message ? [message.body] : []);
  }

  /** @param {string} request @param {Blob | string} [contents] @returns {Promise<Response>} */
  async request(request, contents = "") {
    // Text is sent at once, so that it keeps its place among the commands.
    const body =
      typeof contents === "string" ? new TextEncoder().encode(contents).buffer : await contents.arrayBuffer();
    const id = ++this.#lastId;
    this.post({ id, request, body });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** @param {string} why */
  end(why) {
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(new Error(why));
  }
}

/** It is held here, so that further workers can be started with no network. @type {[string, WebAssembly.Module]} */
let code;
/** @type {?Viewer} */
let viewer = null;

/** @returns {Promise<[string, WebAssembly.Module]>} */
function fetchCode() {
  const bytesOf = async (/** @type {string} */ name) => {
    const response = await fetch(name);
    if (!response.ok) throw new Error(`${name} is missing`);
    return response.arrayBuffer();
  };
  return Promise.all([
    bytesOf("worker.js").then((bytes) => URL.createObjectURL(new Blob([bytes], { type: "text/javascript" }))),
    // Compiling a stream would need the server to know the type of the file.
    bytesOf("ticklife.wasm").then((bytes) => WebAssembly.compile(bytes)),
  ]);
}

/** Brings back what this tab had before a reload. @param {Viewer} started */
async function resume(started) {
  const [edition, place] = await Promise.all([load("edition"), load("bookmark")]);
  if (!edition?.file?.size) return;
  const fields = Object.entries({ name: edition.title, bookmark: place?.bookmark, draft: place?.draft });
  const query = new URLSearchParams(/** @type {string[][]} */ (fields.filter(([, value]) => value)));
  await started.request(`open?${query}`, edition.file).catch(complain);
}

/**
 * A worker cannot be interrupted, so work that may be long gets one of its own, which is ended if nobody waits.
 * @param {(helper: Viewer) => Promise<Response>} work
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
function inHelper(work, signal) {
  signal?.throwIfAborted();
  const helper = new Viewer(code);
  const end = () => helper.end("the question was withdrawn");
  signal?.addEventListener("abort", end);
  return work(helper).finally(end);
}

/** @type {Host} */
export const worker = {
  async connect({ onOpen, onData, onClose }) {
    try {
      code ??= await fetchCode();
    } catch {
      return onClose("unloaded");
    }
    const started = new Viewer(code, onData, () => {
      viewer = null;
      // Going on from the same place would end the same way. The drafts stay.
      store([["edition", null]]);
      onClose("crashed");
    });
    viewer = started;
    if (!isEmbedded) {
      await resume(started);
      started.post({ keeps: true });
      removals.onmessage = ({ data }) => worker.send(JSON.stringify({ rewriteDraft: data }));
      // Only a site that is served securely or locally can have one.
      navigator.serviceWorker?.register("offline.js").catch(() => {});
    }
    if (viewer) onOpen();
  },

  send: (command) => viewer?.post({ command }),

  async request(path, body, signal) {
    if (!viewer) throw new Error("the viewer has stopped");
    switch (path.split("?")[0]) {
      case "identify": {
        const cells = await (await viewer.request("selected")).blob();
        return inHelper((helper) => helper.request("open", cells).then(() => helper.request(path)), signal);
      }
      case "check":
        return inHelper((helper) => helper.request(path, body), signal);
      case "drafts":
        return Response.json(await listDrafts());
      case "draft": {
        const draft = await load(`draft/${body}`);
        if (!draft) throw new Error("that drawing is no longer there");
        return new Response(draft.file);
      }
      case "discard":
        worker.send(JSON.stringify({ discardDraft: body }));
        await store([[`draft/${body}`, null]]);
        return new Response();
      case "theme":
        rememberTheme(String(body));
        return new Response();
      default:
        return viewer.request(path, body);
    }
  },

  chosenTheme,
};
