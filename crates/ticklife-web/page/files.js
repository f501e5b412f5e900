// Patterns in and out: files, drops and the clipboard.

import { openDialog } from "./dialogs.js";
import { byId, complain, make, setText, toast } from "./dom.js";
import { extentOf, holdStill, onFrame, onScreen, request, send, shown } from "./link.js";
import { inBrief } from "./numbers.js";
import { isDark } from "./theme.js";

/** @import { Frame } from "./link.js" */

/** The viewer's limit, which is checked here: a browser shows no answer that comes before its upload ends. */
const LARGEST_UPLOAD = 64 * 2 ** 20;

/** What names the generation that was on the screen when the user chose to save. */
let generationToSave = "";
/** @type {Blob | string} */
let lastPaste = "";

/**
 * @param {"open" | "paste" | "define"} how
 * @param {Blob | string} pattern A file, its text, a link, or a built-in name.
 * @param {string} [rule] That of a pattern which names none.
 * @returns {Promise<Response>}
 */
async function upload(how, pattern, rule) {
  if (new Blob([pattern]).size > LARGEST_UPLOAD) {
    throw new Error("the page takes at most 64 MiB; give a larger file to `ticklife view` instead");
  }
  const query = new URLSearchParams({ ...(rule && { rule }), ...(pattern instanceof File && { name: pattern.name }) });
  if (typeof pattern === "string") return request(`${how}?${query}`, pattern);
  // A file is read here, so that a failure to read it is not taken for the viewer's.
  const bytes = await pattern.arrayBuffer().catch(() => {
    throw new Error(`${query.get("name") ?? "the file"} cannot be read`);
  });
  return request(`${how}?${query}`, new Blob([bytes]));
}

/** The rules among them are read first, since the patterns may need them. @param {File[]} files */
async function openAll(files) {
  if (files.length === 1) return open(files[0]);
  const [patterns, rules] = [/** @type {File[]} */ ([]), /** @type {[File, string][]} */ ([])];
  for (const file of files) {
    const rule = await (await upload("define", file)).text();
    if (rule) rules.push([file, rule]);
    else patterns.push(file);
  }
  if (patterns.length === 0 && rules.length > 0) await open(rules[0][0]);
  for (const file of patterns) await upload("open", file, rules[0]?.[1]).catch(complain);
  if (patterns.length > 1) toast(`${patterns.length} files were opened in turn; Undo goes back through them`);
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
  const text = await Promise.resolve()
    .then(() => navigator.clipboard.readText())
    .catch(() => {
      throw new Error("the browser would not let the page read the clipboard; paste with the keys instead");
    });
  await paste(text);
}

/** @param {string} generation As `onScreen` gives it. */
export async function copy(generation) {
  if (!navigator.clipboard)
    throw new Error("the browser lets only a secure site use the clipboard; save a file instead");
  const text = request(`copy?${generation}`).then(
    async (response) => new Blob([await response.blob()], { type: "text/plain" }),
  );
  // Safari takes a promise of text during the key press, but not the text itself after it.
  const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]).then(
    () => true,
    () => false,
  );
  const format = (await (await text).slice(0, 4).text()) === "[M2]" ? "macrocell" : "RLE";
  if (!(await written)) throw new Error("the browser would not let the page write to the clipboard");
  toast(`copied ${shown?.selection ? "the selection" : "the pattern"} as ${format}`);
}

export async function cut() {
  if (!shown?.selection) throw new Error("select some cells first");
  const copied = extentOf(shown);
  send("pause");
  await copy("");
  if (extentOf(shown) !== copied)
    throw new Error("the selection changed while it was being copied, so nothing was cut");
  send("clear");
}

/** @param {Frame} frame */
export function showSave({ scene, isRunning }) {
  generationToSave = onScreen();
  holdStill();
  setText("save-title", isRunning ? `Save generation ${inBrief(scene.generation)}` : "Save this generation");
  openDialog("save");
}

/** @param {"rle" | "mc" | "png"} format */
export async function save(format) {
  const file = await (await request(`save?format=${format}&dark=${isDark()}&${generationToSave}`)).blob();
  const name = (shown?.about.name ?? "").replace(/(\.(rle|mc|cells|lif|txt|gz))+$/i, "").match(/[\p{L}\p{N}]+/gu);
  const href = URL.createObjectURL(file);
  make("a", { href, download: `${name?.join("-").slice(0, 60) ?? "pattern"}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {DataTransfer} data */
async function openDropped(data) {
  const folder = [...data.items].map((item) => item.webkitGetAsEntry()).find((entry) => entry?.isDirectory);
  if (folder) throw new Error(`${folder.name} is a folder; drop the files that are in it`);
  await (data.files.length > 0 ? openAll([...data.files]) : open(data.getData("text/plain")));
}

export function startFiles() {
  // After a drop, the generation that the dialog names is that of another pattern.
  onFrame(({ about }, previous) => about !== previous?.about && byId("save-dialog", HTMLDialogElement).close());
  const picker = byId("file", HTMLInputElement);
  picker.onchange = () => {
    if (picker.files?.length) openAll([...picker.files]).catch(complain);
    picker.value = "";
  };
  addEventListener("paste", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "range";
    const pasted = event.clipboardData?.files[0] ?? event.clipboardData?.getData("text/plain") ?? "";
    if (!isTyping && !document.querySelector("dialog[open]")) paste(pasted).catch(complain);
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.querySelector("main")?.classList.toggle("dropping", type === "dragover");
      if (type !== "drop" || !event.dataTransfer) return;
      const [{ files }, printed] = [event.dataTransfer, byId("printed", HTMLTextAreaElement)];
      // A file that is dropped on the check is a program's output.
      if (printed.checkVisibility() && files[0]) files[0].text().then((text) => (printed.value = text), complain);
      else openDropped(event.dataTransfer).catch(complain);
    });
  }
}
