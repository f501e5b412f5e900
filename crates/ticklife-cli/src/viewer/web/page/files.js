// Patterns in and out: files, drops and the clipboard.

import { byId, complain, make, toast } from "./dom.js";
import { request, send, shown } from "./link.js";
import { isDark } from "./theme.js";

/** @import { Frame } from "./link.js" */

/** The server's limit, which is checked here too: a browser shows no answer that comes before its upload ends. */
const LARGEST_UPLOAD = 64 * 2 ** 20;

/** @type {Blob | string} */
let lastPaste = "";

/** @param {"open" | "paste"} how @param {Blob | string} pattern A file, its text, or a built-in name. */
async function upload(how, pattern) {
  if (new Blob([pattern]).size > LARGEST_UPLOAD) {
    throw new Error("the page takes at most 64 MiB; give a larger file to `ticklife view` instead");
  }
  await request(pattern instanceof File ? `${how}?name=${encodeURIComponent(pattern.name)}` : how, pattern);
}

/** @param {Blob | string} pattern */
export async function open(pattern) {
  await upload("open", pattern);
}

/** @param {Blob | string} pattern */
export async function paste(pattern) {
  await upload("paste", pattern);
  lastPaste = pattern;
}

export async function openPaste() {
  if (!lastPaste) throw new Error("this page did not see that paste; paste it again");
  await open(lastPaste);
}

export async function pasteClipboard() {
  const text = await navigator.clipboard.readText().catch(() => {
    throw new Error("the browser would not let the page read the clipboard; paste with the keys instead");
  });
  await paste(text);
}

export async function copy() {
  const text = request("copy").then(async (response) => new Blob([await response.blob()], { type: "text/plain" }));
  // Safari takes a promise of text during the key press, but not the text itself after it.
  const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]).then(
    () => true,
    () => false,
  );
  const format = (await (await text).slice(0, 4).text()) === "[M2]" ? "macrocell" : "RLE";
  if (!(await written)) throw new Error("the browser would not let the page write to the clipboard");
  toast(`copied ${shown?.selection ? "the selection" : "the pattern"} as ${format}`);
}

/** @param {Frame} frame @returns {string} Different for each selection. */
function extentOf({ selection }) {
  return String(selection && [selection.left, selection.top, selection.width, selection.height]);
}

export async function cut() {
  if (!shown?.selection) throw new Error("select some cells first");
  const copied = extentOf(shown);
  send("pause");
  await copy();
  if (extentOf(shown) !== copied)
    throw new Error("the selection changed while it was being copied, so nothing was cut");
  send("clear");
}

/** @param {"rle" | "mc" | "png"} format */
export async function save(format) {
  const file = await (await request(`save?format=${format}&dark=${isDark()}`)).blob();
  const name = (shown?.about.name ?? "").replace(/(\.(rle|mc|cells|lif|txt|gz))+$/i, "").match(/[\p{L}\p{N}]+/gu);
  const href = URL.createObjectURL(file);
  make("a", { href, download: `${name?.join("-").slice(0, 60) ?? "pattern"}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {?DataTransfer} data @returns {Blob | string} */
function contentsOf(data) {
  return data?.files[0] ?? data?.getData("text/plain") ?? "";
}

export function startFiles() {
  const picker = byId("file", HTMLInputElement);
  picker.onchange = () => {
    if (picker.files?.length) open(picker.files[0]).catch(complain);
    picker.value = "";
  };
  addEventListener("paste", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "range";
    if (!isTyping && !document.querySelector("dialog[open]")) paste(contentsOf(event.clipboardData)).catch(complain);
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.querySelector("main")?.classList.toggle("dropping", type === "dragover");
      if (type === "drop") open(contentsOf(event.dataTransfer)).catch(complain);
    });
  }
}
