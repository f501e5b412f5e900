// The buttons and labels around the stage.

import { COMMANDS, GROUPS, run } from "./commands.js";
import { byId, icon, make, setAttribute, setText, show } from "./dom.js";
import { shown } from "./link.js";
import { inBrief } from "./numbers.js";
import { canvas } from "./stage.js";
import { hasChosen } from "./tools.js";

/** @import { Command } from "./commands.js" */
/** @import { Frame, View } from "./link.js" */

const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl+";
/** @type {Record<string, string>} */
const GRIDS = { P: "board", T: "torus", K: "Klein bottle", C: "cross-surface", S: "sphere" };

/** @type {[HTMLElement, Command][]} */
const buttons = [...document.querySelectorAll("button")].flatMap((button) =>
  button.dataset.command ? [[button, COMMANDS[button.dataset.command]]] : [],
);

/** @param {Command} command @returns {string | undefined} Its first key. */
function keyOf({ keys }) {
  return keys?.[0]?.replace("Mod+", MODIFIER).replace("Escape", "Esc");
}

/** @param {string} grid @returns {string} */
function gridInWords(grid) {
  return grid && ` · ${grid.slice(1).replace(/\b0\b/, "∞").replace(",", "×")} ${GRIDS[grid[0]]}`;
}

/** @param {View} view @returns {string} Cells to pixels. */
function scaleInWords({ cell, level }) {
  return level > 10 ? `2^${level}:1` : `${2 ** level}:${cell}`;
}

/** Shows what depends on the page's own state, as well as on the frame. */
export function refresh() {
  if (!shown) return;
  for (const [button, { isOn, isPossible }] of buttons) {
    if (isOn && !button.closest("#welcome")) setAttribute(button, "aria-pressed", isOn(shown));
    if (isPossible) setAttribute(button, "aria-disabled", !isPossible(shown));
  }
  const { scene, about } = shown;
  const isUntouched = scene.population === 0n && scene.generation === 0n && !scene.canUndo && !scene.canRedo;
  show("welcome", isUntouched && !hasChosen && !about.name && !about.grid && about.rule === "B3/S23");
}

/** @param {Frame} frame @param {?Frame} previous */
export function updateChrome({ about, view, selection, paste, isRunning }, previous) {
  if (about !== previous?.about) {
    document.title = about.name ? `${about.name} – ticklife` : "ticklife";
    setText("name", about.name ?? "Untitled");
    setText("rule", about.rule + gridInWords(about.grid));
  }
  setText("scale", scaleInWords(view));
  show("paste-bar", paste);
  show("selection-bar", selection && !paste);
  if (selection) setText("selection-size", `${inBrief(selection.width)} × ${inBrief(selection.height)}`);
  const play = /** @type {Element} */ (document.querySelector("[data-command=play]"));
  setAttribute(play, "aria-label", isRunning ? "Pause" : "Play");
  setAttribute(/** @type {Element} */ (play.querySelector("use")), "href", `icons.svg#${isRunning ? "pause" : "play"}`);
  refresh();
}

export function startChrome() {
  for (const [button, command] of buttons) {
    const key = keyOf(command);
    button.title = key ? `${command.label} (${key})` : command.label;
    if ((!button.textContent && button.childElementCount === 0) || button.closest("nav"))
      button.ariaLabel = command.label;
    if (command.icon !== null) button.prepend(icon(command.icon ?? button.dataset.command ?? ""));
    button.addEventListener("click", () => run(command));
  }
  // After a click the keys belong to the stage again. Someone who tabbed to the button keeps their place.
  addEventListener("click", ({ target, detail }) => {
    refresh();
    const button = target instanceof Element ? target.closest("button") : null;
    if (button && (detail > 0 || !button.checkVisibility()) && !document.querySelector("dialog[open]")) canvas.focus();
  });
  for (const [name, group] of Object.entries(GROUPS)) {
    const rows = Object.values(group).flatMap((command) => {
      const key = keyOf(command);
      return key ? [make("dt", {}, command.label), make("dd", {}, make("kbd", {}, key))] : [];
    });
    byId("shortcuts").append(make("section", {}, make("h3", {}, name), make("dl", {}, ...rows)));
  }
}
