// Everything that a button or a key can do. The buttons' labels and the list of keys are made from this table.

import { forgetAnswer, identify, showCheck } from "./answer.js";
import { pointed, press } from "./cursor.js";
import { closeDialogs, openDialog, showAbout } from "./dialogs.js";
import { byId, complain, show } from "./dom.js";
import { showDrafts } from "./drafts.js";
import { copy, cut, open, openPaste, pasteClipboard, save, showSave } from "./files.js";
import { onScreen, send, shown } from "./link.js";
import { showPatterns, watch } from "./patterns.js";
import { showRule } from "./rule.js";
import { copyLink, openInNewTab, share } from "./share.js";
import { toggleTheme } from "./theme.js";
import { setTool, tool } from "./tools.js";

/** @import { Frame } from "./link.js" */
/** @import { Tool } from "./tools.js" */

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {(frame: Frame) => unknown} [run] Without it, the entry only tells of keys that are handled elsewhere.
 * @property {string[]} [keys] As in `Shift+F`. `Mod` is Ctrl, or Command on a Mac.
 * @property {boolean} [repeats] Whether a key that is held down goes on acting.
 * @property {string | null} [icon] The default has the command's name.
 * @property {(frame: Frame) => boolean} [isOn]
 * @property {(frame: Frame) => boolean} [isPossible]
 */

/** @param {string} label @param {string[]} keys @param {Parameters<typeof send>[0]} message @returns {Command} */
function sending(label, keys, message) {
  return { label, keys, run: () => send(message) };
}

/** @param {string} label @param {string} key @param {Tool} name @returns {Command} */
function choosing(label, key, name) {
  return { label, keys: [key], run: () => setTool(name), isOn: () => tool === name };
}

/** @param {string} label @param {Parameters<typeof save>[0]} format @returns {Command} */
function saving(label, format) {
  return { label, icon: null, run: () => (closeDialogs(), save(format)) };
}

/** @param {Command} command @returns {Command} */
function repeating(command) {
  return { ...command, repeats: true };
}

/** @param {Frame} frame @returns {boolean} */
function hasPast({ scene }) {
  return scene.generation > scene.graph.first;
}

/** @param {Frame} frame @param {number} by */
function changeSpeed({ speed }, by) {
  // The next press may come before the frame that confirms this one.
  speed.number = Math.max(0, Math.min(speed.fastest, speed.number + by));
  send({ speed: speed.number });
}

/** @type {Record<string, Record<string, Command>>} */
export const GROUPS = {
  Time: {
    play: sending("Play or pause", ["Space"], "playOrPause"),
    step: repeating(sending("Step", ["."], { step: 1n })),
    back: repeating({ ...sending("Step back", [","], { step: -1n }), isPossible: hasPast }),
    stride: repeating({
      label: "Step by the speed’s stride",
      keys: [">"],
      run: ({ speed }) => send({ step: speed.stride }),
    }),
    strideBack: repeating({ label: "Step back by it", keys: ["<"], run: ({ speed }) => send({ step: -speed.stride }) }),
    faster: repeating({ label: "Faster", keys: ["]"], run: (frame) => changeSpeed(frame, 1) }),
    slower: repeating({ label: "Slower", keys: ["["], run: (frame) => changeSpeed(frame, -1) }),
    start: { ...sending("Back to the start", ["Home"], { scrub: 0 }), isPossible: hasPast },
    end: sending("On to the furthest generation so far", ["End"], "goToFurthest"),
    goTo: { label: "Go to a generation", keys: ["G"], run: () => byId("generation").focus() },
  },
  View: {
    pan: { label: "Pan, or move the cursor", keys: ["←↑↓→"] },
    zoomIn: repeating(sending("Zoom in", ["+", "="], { zoom: [1, null] })),
    zoomOut: repeating(sending("Zoom out", ["-"], { zoom: [-1, null] })),
    fit: sending("Fit the pattern", ["F"], "fit"),
    fitCore: sending("Fit, without escaped gliders", ["Shift+F"], "fitWithoutShips"),
    fitSelection: sending("Fit the selection", ["Shift+S"], "fitSelection"),
    follow: {
      label: "Follow the pattern",
      keys: ["T"],
      run: ({ follows }) => send({ follow: !follows }),
      isOn: ({ follows }) => follows,
    },
    learn: {
      label: "Show births and deaths",
      keys: ["L"],
      run: ({ lesson }) => [{ point: pointed() }, { learn: !lesson }].forEach(send),
      isOn: ({ lesson }) => lesson !== null,
    },
    theme: { label: "Light or dark", keys: ["Shift+D"], run: toggleTheme },
  },
  Pattern: {
    patterns: { label: "Built-in patterns", keys: ["P"], run: showPatterns },
    open: { label: "Open a file", keys: ["Mod+O"], run: () => (closeDialogs(), byId("file").click()) },
    save: { label: "Save", keys: ["Mod+S"], run: showSave },
    share: { label: "Share as a link", keys: ["K"], run: share },
    drafts: { label: "Unsaved drawings", keys: ["Shift+P"], icon: null, run: showDrafts },
    rule: { label: "Rule and edges", keys: ["U"], icon: null, run: showRule },
    identify: { label: "Identify the selection or pattern", keys: ["I"], run: identify },
    check: { label: "Check my program", keys: ["C"], run: showCheck },
    about: { label: "The pattern’s comments", keys: ["A"], icon: null, run: showAbout },
    help: { label: "Explain the buttons and keys", keys: ["?"], run: () => openDialog("help") },
    soup: { label: "Random soup", icon: "fill", run: () => (closeDialogs(), watch("random:128x128")) },
    blank: { label: "Empty plane", icon: null, run: () => (closeDialogs(), setTool("draw"), open("x = 0, y = 0\n!")) },
    saveRle: saving("Save as RLE", "rle"),
    saveMacrocell: saving("Save as macrocell", "mc"),
    savePng: saving("Save as PNG", "png"),
    close: { label: "Close", run: closeDialogs },
    forget: { label: "Close", icon: "close", run: forgetAnswer },
    later: { label: "Close", icon: "close", run: () => show("drafts-bar", false) },
    copyLink: { label: "Copy the link", icon: "copy", run: copyLink },
    expand: { label: "Open in the full viewer", run: openInNewTab },
  },
  Tools: {
    move: choosing("Move", "M", "move"),
    draw: choosing("Draw", "D", "draw"),
    erase: choosing("Erase", "E", "erase"),
    select: choosing("Select", "S", "select"),
    press: { label: "Draw at the cursor, or place a paste", keys: ["Enter"], run: press },
    state: { label: "The state to draw", keys: ["1…9"] },
    undo: repeating({ ...sending("Undo", ["Mod+Z"], "undo"), isPossible: ({ scene }) => scene.canUndo }),
    redo: repeating({ ...sending("Redo", ["Mod+Shift+Z", "Mod+Y"], "redo"), isPossible: ({ scene }) => scene.canRedo }),
  },
  Selection: {
    extend: { label: "Select from the cursor", keys: ["Shift+←↑↓→"] },
    selectAll: sending("Select all", ["Mod+A"], "selectAll"),
    cut: { label: "Cut", keys: ["Mod+X"], run: cut },
    copy: { label: "Copy as RLE", keys: ["Mod+C"], run: () => copy(onScreen()) },
    paste: { label: "Paste", keys: ["Mod+V"], run: pasteClipboard },
    dismiss: { label: "Dismiss", keys: ["Escape"], icon: "close", run: dismiss },
    place: sending("Place it here", [], "placePaste"),
    openPaste: { label: "Open it on its own instead", icon: "open", run: openPaste },
  },
  Edit: {
    rotate: sending("Rotate clockwise", ["R"], { transform: "clockwise" }),
    rotateBack: sending("Rotate anticlockwise", ["Shift+R"], { transform: "anticlockwise" }),
    flipAcross: sending("Flip left and right", ["X"], { transform: "leftRight" }),
    flipDown: sending("Flip top and bottom", ["Y"], { transform: "topBottom" }),
    fill: sending("Fill at random", ["N"], { fill: 0.5 }),
    clear: sending("Clear the selection", ["Delete", "Backspace"], "clear"),
  },
};

/** @type {Record<string, Command>} */
export const COMMANDS = Object.assign({}, ...Object.values(GROUPS));

/** These would act on the empty plane behind the welcome, which stays until a choice is made. */
const NEED_CELLS = new Set([...Object.values(GROUPS.Time), COMMANDS.press]);

/** Ends the most pressing of what can be ended. @param {Frame} frame */
function dismiss({ paste, scene }) {
  byId("toasts").replaceChildren();
  if (paste) send("dismiss");
  else if (!forgetAnswer()) send(scene.target === null ? "dismiss" : "pause");
}

/** @param {Command} command */
export async function run(command) {
  try {
    if (shown && (byId("welcome").hidden || !NEED_CELLS.has(command))) await command.run?.(shown);
  } catch (error) {
    complain(error);
  }
}
