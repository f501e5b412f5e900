// The learner's card: what the marks mean, and the fate of the cell that is pointed at.

import { byId, make, setText, show } from "./dom.js";
import { colourOf } from "./stage.js";

/** @import { Frame } from "./link.js" */

const squares = Array.from({ length: 9 }, () => make("i", {}));
byId("neighbourhood").append(...squares);

/** @param {Frame} frame */
export function updateLesson({ lesson, palette }) {
  show("lesson", lesson);
  if (!lesson) return;
  const { marks, fate, why } = lesson;
  show("legend", marks);
  show("neighbourhood", marks);
  const keys = byId("legend").querySelectorAll("i");
  marks?.forEach((ink, index) => (keys[index].style.background = colourOf(palette, ink)));
  squares.forEach((square, index) => square.classList.toggle("alive", Boolean(fate?.neighbourhood[index])));
  setText("fate", why ?? fate?.words ?? "Point at a cell, tap it or use the arrow keys, to see why it lives or dies.");
}
