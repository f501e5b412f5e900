// What a click on the stage does, and which state it draws.

import { byId, isEmbedded, make, setAttribute, show, toast } from "./dom.js";
import { send } from "./link.js";
import { canvas } from "./stage.js";

/** @import { Cell, Frame } from "./link.js" */
/** @typedef {"move" | "draw" | "erase" | "select"} Tool */

/** @type {Tool} */
export let tool = "move";
/** Whether the user has picked a tool, and so needs no welcome. */
export let hasChosen = false;
let state = 1;
let states = 2;

/** @param {Tool} chosen @param {boolean} [isByUser] */
export function setTool(chosen, isByUser = true) {
  tool = canvas.dataset.tool = chosen;
  hasChosen ||= isByUser;
  showStates();
}

/** @param {number} chosen */
export function setState(chosen) {
  if (chosen >= states) return toast(`this rule has no state ${chosen}`);
  state = chosen;
  setTool("draw");
}

/** Begins a stroke, if cells are large enough to aim at. @param {Frame} frame @param {Cell} cell @returns {boolean} */
export function touch(frame, cell) {
  if (frame.view.level > 0) toast("zoom in to draw");
  else send({ touch: [cell, tool === "erase" ? 0 : state] });
  return frame.view.level === 0;
}

/** @param {Frame} frame @param {?Frame} previous */
export function updateTools({ about, scene }, previous) {
  if (about.opening !== previous?.about.opening)
    setTool(scene.population === 0n && !isEmbedded ? "draw" : "move", false);
  if (about === previous?.about) return;
  const colours = about.colours ?? [];
  states = Math.max(2, colours.length);
  if (state >= states) state = 1;
  const swatches = colours.slice(1).map((colour, index) => {
    const swatch = make("i", {});
    swatch.style.background = `rgb(${colour.join(" ")})`;
    const title = `Draw state ${index + 1}`;
    return make("button", { title, ariaLabel: title, onclick: () => setState(index + 1) }, swatch, `${index + 1}`);
  });
  byId("states").replaceChildren(...swatches);
  showStates();
}

function showStates() {
  show("states", tool === "draw" && states > 2);
  [...byId("states").children].forEach((button, index) => setAttribute(button, "aria-pressed", index + 1 === state));
}
