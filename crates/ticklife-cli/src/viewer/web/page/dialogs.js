// The dialogs.

import { byId, capitalised, make, messageOf, setText, show } from "./dom.js";
import { request } from "./link.js";
import { canvas } from "./stage.js";

/** @import { Frame } from "./link.js" */

const RULES = [
  "Life",
  "HighLife",
  "Day & Night",
  "Seeds",
  "Maze",
  "Anneal",
  "Brian's Brain",
  "Star Wars",
  "WireWorld",
  "LifeHistory",
];

/** @param {string} id @returns {HTMLInputElement} */
function field(id) {
  return byId(id, HTMLInputElement);
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {string} name */
export function openDialog(name) {
  closeDialogs();
  byId(`${name}-dialog`, HTMLDialogElement).showModal();
}

/** @param {Frame} frame */
export function showAbout({ about }) {
  setText("about-name", about.name ?? "Untitled");
  setText("author", about.author ? `By ${about.author}` : "");
  setText("comments", about.comments || "This pattern has no comments.");
  openDialog("about");
}

/** @param {Frame} frame */
export function showRule({ about }) {
  const [width, height = width] = about.grid ? about.grid.slice(1).split(",") : ["64"];
  field("rule-text").value = about.rule;
  field("width").value = width;
  field("height").value = height;
  byId("edges", HTMLSelectElement).value = about.grid.slice(0, 1);
  setText("rule-error", "");
  showSides();
  openDialog("rule");
  field("rule-text").select();
}

function showSides() {
  const edges = byId("edges", HTMLSelectElement).value;
  show("sides", edges);
  field("width").disabled = edges === "";
  field("height").disabled = edges === "" || edges === "S";
}

/** @param {SubmitEvent} event */
async function applyRule(event) {
  event.preventDefault();
  const [rule, edges] = [field("rule-text").value, byId("edges", HTMLSelectElement).value];
  // A side may have a twist or a shift, as in 40*+1, which only some edges can take.
  const unfit = { K: /$^/, T: /\*.*/ }[edges] ?? /[*+-].*/;
  const sides = [field("width"), field("height")].filter((side) => !side.disabled).map((side) => side.value);
  const grid = edges + sides.map((side) => side.replace(/^-/, "?").replace(unfit, "").replaceAll(",", "")).join(",");
  try {
    await request("rule", rule.includes(":") ? rule : `${rule}:${grid}`);
    closeDialogs();
  } catch (error) {
    setText("rule-error", capitalised(messageOf(error)));
  }
}

/** @param {boolean} isReplaced */
export function showLost(isReplaced) {
  setText("lost-title", isReplaced ? "The pattern is open in another tab" : "ticklife has stopped answering");
  setText(
    "lost-advice",
    isReplaced
      ? "One tab shows it at a time. Nothing is lost by moving it back here."
      : "If it was ended in the terminal, run “ticklife view” again. That opens a new page.",
  );
  openDialog("lost");
}

export function startDialogs() {
  const choose = (/** @type {string} */ name) => () => {
    field("rule-text").value = name;
    field("rule-text").focus();
  };
  byId("rule-names").append(
    ...RULES.map((name) => make("button", { type: "button", className: "chip", onclick: choose(name) }, name)),
  );
  byId("edges").onchange = showSides;
  byId("rule-form").onsubmit = applyRule;
  for (const dialog of document.querySelectorAll("dialog")) {
    if (dialog.id === "lost-dialog") {
      dialog.oncancel = (event) => event.preventDefault();
      continue;
    }
    dialog.setAttribute("closedby", "any");
    // Otherwise Space would open the dialog again, and not play.
    dialog.onclose = () => canvas.focus();
  }
}
