// The buttons and labels around the stage.

import { COMMANDS, GROUPS, run } from "./commands.js";
import { DOUBLE_CLICK, byId, icon, isEmbedded, make, setAttribute, setText, show } from "./dom.js";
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
  const isBlank = isUntouched && !about.name && !about.grid && about.rule === "B3/S23";
  const isWelcoming = isBlank && !hasChosen && !isEmbedded && byId("answer").hidden;
  show("welcome", isWelcoming);
  byId("footer").toggleAttribute("inert", isWelcoming);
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

/** The second click of a double click must not land on whatever the first has uncovered. @param {MouseEvent} first */
function swallowSecondClick(first) {
  const signal = AbortSignal.timeout(DOUBLE_CLICK.time);
  const swallow = (/** @type {MouseEvent} */ event) => {
    if (Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) > DOUBLE_CLICK.distance) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  };
  for (const type of /** @type {const} */ (["pointerdown", "mousedown", "click"])) {
    addEventListener(type, swallow, { capture: true, signal });
  }
}

/** Lists each command that has a key, or a button with no words, beside that button's icon. */
function fillHelp() {
  for (const [name, group] of Object.entries(GROUPS)) {
    const rows = Object.values(group).flatMap((command) => {
      const button = buttons.find(([own, its]) => its === command && own.closest("nav, .bar, footer"))?.[0];
      const [key, picture] = [keyOf(command), command.label !== "Close" && button?.querySelector(".icon")];
      if (!key && !picture) return [];
      const label = make("dt", {}, picture ? picture.cloneNode(true) : make("i", { className: "icon" }), command.label);
      return [
        make("div", { className: picture ? "" : "key-only" }, label, make("dd", {}, key ? make("kbd", {}, key) : "")),
      ];
    });
    byId("shortcuts").append(make("section", {}, make("h3", {}, name), make("dl", {}, ...rows)));
  }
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
  addEventListener("click", (event) => {
    refresh();
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (!button) return;
    const [isByPointer, isGone] = [event.detail > 0, !button.checkVisibility()];
    if (isByPointer && isGone) swallowSecondClick(event);
    if ((isByPointer || isGone) && !document.querySelector("dialog[open]")) canvas.focus();
  });
  fillHelp();
}
