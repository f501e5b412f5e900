// The built-in patterns, in the welcome and in their dialog.

import { openDialog } from "./dialogs.js";
import { byId, capitalised, complain, make, makeSvg } from "./dom.js";
import { open, paste } from "./files.js";
import { request, send } from "./link.js";
import { setTool } from "./tools.js";

/** @typedef {{name: string, description: string, cells: [number, number][]}} Entry */

/** @type {Record<string, string>} */
const FEATURED = {
  glider: "Five cells that travel",
  pulsar: "Repeats every three steps",
  "gosper-gun": "Fires gliders for ever",
  acorn: "Seven cells, long chaos",
};

/** It spreads far from where it starts. A spaceship needs no mention, since the player follows whatever flies away. */
const SPREADING = "acorn";

/** Each description starts with its kind. */
const SHELVES = /** @type {const} */ ([
  ["Spaceships", /^spaceship/],
  ["Oscillators", /^oscillator/],
  ["Methuselahs", /^methuselah/],
  ["Guns and puffers", /^(gun|puffer)/],
  ["Still lifes", /^still life/],
  ["Others", /^/],
]);

/** @param {Entry["cells"]} cells @returns {SVGElement} */
function thumbnail(cells) {
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const places = cells.map((cell) => cell[axis]);
    return [Math.min(...places), Math.max(...places) - Math.min(...places) + 1];
  });
  const margin = Math.max(0, 5 - height) / 2;
  const path = makeSvg("path", { d: cells.map(([x, y]) => `M${x + 0.06} ${y + 0.06}h.88v.88h-.88z`).join("") });
  return makeSvg(
    "svg",
    { viewBox: `${left} ${top - margin} ${width} ${height + 2 * margin}`, "aria-hidden": "true" },
    path,
  );
}

/** @param {Entry} entry @param {string} caption @param {() => Promise<void>} choose @returns {HTMLElement} */
function tile({ name, cells }, caption, choose) {
  const onclick = () => choose().catch(complain);
  return make("button", { onclick }, thumbnail(cells), make("b", {}, name), make("small", {}, caption));
}

/** Opens a pattern and plays it. @param {string} name */
export async function watch(name) {
  setTool("move");
  await open(name);
  if (name === SPREADING) send({ follow: true });
  send("play");
}

/** @type {Entry[]} */
let entries = [];

function fillShelves() {
  const words = byId("filter", HTMLInputElement).value.toLowerCase().split(" ");
  const shelves = SHELVES.flatMap((shelf) => {
    const own = entries.filter(({ name, description }) => {
      const text = `${shelf[0]} ${name} ${description}`.toLowerCase();
      return SHELVES.find(([, kind]) => kind.test(description)) === shelf && words.every((word) => text.includes(word));
    });
    const tiles = own.map((entry) =>
      tile(entry, capitalised(entry.description.replace(shelf[1], "").replace(/^ (of|that) /, "")), () => {
        byId("patterns-dialog", HTMLDialogElement).close();
        return (byId("adds", HTMLInputElement).checked ? paste : open)(entry.name);
      }),
    );
    return own.length > 0 ? [make("h3", {}, shelf[0]), make("div", { className: "gallery" }, ...tiles)] : [];
  });
  const none = make("p", { className: "hint" }, "No built-in pattern matches. Any other can be pasted or dropped.");
  byId("shelves").replaceChildren(...(shelves.length > 0 ? shelves : [none]));
}

export function showPatterns() {
  byId("filter", HTMLInputElement).value = "";
  fillShelves();
  openDialog("patterns");
}

export async function startPatterns() {
  if (entries.length > 0) return;
  entries = await (await request("patterns")).json();
  for (const [name, caption] of Object.entries(FEATURED)) {
    const entry = entries.find((entry) => entry.name === name);
    if (entry) byId("featured").append(tile(entry, caption, () => watch(name)));
  }
  byId("filter").oninput = fillShelves;
  byId("filter").onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    byId("shelves").querySelector("button")?.click();
  };
  fillShelves();
}
