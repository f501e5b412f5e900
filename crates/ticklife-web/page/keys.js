// The keyboard.

import { refresh } from "./chrome.js";
import { COMMANDS, run } from "./commands.js";
import { nudge } from "./cursor.js";
import { extentOf, onFrame, shown } from "./link.js";
import { canvas } from "./stage.js";
import { setState } from "./tools.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {KeyboardEvent} event @returns {string} As commands name their keys. */
function nameOf(event) {
  // AltGr, which some layouts need for [ and ], may be reported as Ctrl and Alt.
  const modifier = event.metaKey || (event.ctrlKey && !event.altKey) ? "Mod+" : "";
  if (!/^\p{L}$/u.test(event.key)) return modifier + (event.key === " " ? "Space" : event.key);
  // On a layout without Latin letters, the key's place stands in for its letter.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  return modifier + (event.altKey ? "Alt+" : "") + (event.shiftKey ? "Shift+" : "") + letter;
}

/** @param {KeyboardEvent} event @param {string} name @returns {boolean} */
function isTheBrowsers({ target, altKey, key }, name) {
  if (document.querySelector("dialog[open]") || (altKey && key.length > 1)) return true;
  // A paste arrives as an event of its own, which needs no permission.
  if (name === "Mod+V" || (name === "Mod+C" && String(getSelection()) !== "")) return true;
  if (target instanceof HTMLInputElement) return target.type !== "range" || /^(Arrow|Home|End)/.test(key);
  if (target instanceof HTMLPreElement) return key in ARROWS;
  return target instanceof HTMLButtonElement && (name === "Space" || name === "Enter");
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const name = nameOf(event);
  if (!shown || event.defaultPrevented || isTheBrowsers(event, name)) return;
  const command = Object.values(COMMANDS).find(({ keys }) => keys?.includes(name));
  if (name in ARROWS) nudge(shown, ARROWS[name], event.shiftKey);
  else if (/^[1-9]$/.test(name)) setState(Number(name));
  else if (!command) return;
  else if (command.repeats || !event.repeat) run(command);
  event.preventDefault();
  refresh();
}

export function startKeys() {
  addEventListener("keydown", onKey);
  // Text that was highlighted before the cells were selected is not what Ctrl+C is for.
  onFrame((frame, previous) => {
    if (previous && frame.selection && extentOf(frame) !== extentOf(previous) && document.activeElement === canvas)
      getSelection()?.removeAllRanges();
  });
}
