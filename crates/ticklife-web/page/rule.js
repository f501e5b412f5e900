// The dialog for the rule and the edges.

import { closeDialogs, openDialog } from "./dialogs.js";
import { byId, capitalised, make, messageOf, setText, show } from "./dom.js";
import { request } from "./link.js";

/** @import { About, Frame } from "./link.js" */

const RULES = "Life,HighLife,Day & Night,Seeds,Maze,Anneal,Brian's Brain,Star Wars,WireWorld,LifeHistory".split(",");

/** @param {string} id @returns {HTMLInputElement} */
function field(id) {
  return byId(id, HTMLInputElement);
}

/** @param {About} about */
function fill({ rule, grid }) {
  const [width, height = width] = grid ? grid.slice(1).replace(/\b0\b/, "∞").split(",") : ["64"];
  field("rule-text").value = rule;
  field("width").value = width;
  field("height").value = height;
  byId("edges", HTMLSelectElement).value = grid.slice(0, 1);
  setText("rule-error", "");
  showSides();
}

/** @param {Frame} frame */
export function showRule({ about }) {
  fill(about);
  openDialog("rule");
  field("rule-text").select();
}

/** A drop can change the rule while the dialog is open. @param {Frame} frame @param {?Frame} previous */
export function updateRule({ about }, previous) {
  if (about !== previous?.about && byId("rule-dialog", HTMLDialogElement).open) fill(about);
}

function showSides() {
  const edges = byId("edges", HTMLSelectElement).value;
  show("sides", edges);
  field("width").disabled = edges === "";
  field("height").disabled = edges === "" || edges === "S";
}

/** A side in Golly's notation, in which 0 means that it has no end. @param {string} name @param {string} edges @returns {string} */
function sideOf(name, edges) {
  const typed = field(name).value.replace(/[\s,]/g, "");
  if (/^(∞|inf(inite|inity)?)$/i.test(typed)) return "0";
  if (!/^0*[1-9]\d*\*?([+-]\d+)?$/.test(typed)) {
    throw new Error(`the ${name} must be a whole number of 1 or more, or “inf” for no end`);
  }
  // A side may have a twist or a shift, as in 40*+1, which only some edges can take.
  return typed.replace({ K: /$^/, T: /\*.*/ }[edges] ?? /[*+-].*/, "");
}

/** @param {SubmitEvent} event */
async function apply(event) {
  event.preventDefault();
  const [rule, edges] = [field("rule-text").value, byId("edges", HTMLSelectElement).value];
  try {
    const sides = () => ["width", "height"].filter((name) => !field(name).disabled).map((name) => sideOf(name, edges));
    await request("rule", rule.includes(":") ? rule : `${rule}:${edges}${sides().join(",")}`);
    closeDialogs();
  } catch (error) {
    setText("rule-error", capitalised(messageOf(error)));
  }
}

export function startRule() {
  const choose = (/** @type {string} */ name) => () => {
    field("rule-text").value = name;
    field("rule-text").focus();
  };
  byId("rule-names").append(
    ...RULES.map((name) => make("button", { type: "button", className: "chip", onclick: choose(name) }, name)),
  );
  byId("edges").onchange = showSides;
  byId("rule-form").onsubmit = apply;
}
