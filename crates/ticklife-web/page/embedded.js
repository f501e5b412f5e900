// The page inside a <tick-life> element, which sends it a pattern. `site/embed.js` is the other end.

import { showAnswer } from "./answer.js";
import { capitalised, messageOf } from "./dom.js";
import { request, send } from "./link.js";

/** @type {Promise<{pattern: unknown, generation: unknown, plays: unknown}>} It may come before the viewer has started. */
const order = new Promise((resolve) => {
  addEventListener("message", ({ source, data }) => source === parent && data?.pattern !== undefined && resolve(data));
});

export async function openEnclosed() {
  const { pattern, generation, plays } = await order;
  try {
    await request("open", String(pattern));
    if (generation) send({ goTo: String(generation) });
    if (plays && !matchMedia("(prefers-reduced-motion: reduce)").matches) send("play");
  } catch (error) {
    showAnswer("This pattern cannot be shown", capitalised(messageOf(error)), "prose");
  }
}
