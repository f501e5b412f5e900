// The card that says what a pattern is.

import { byId, capitalised, messageOf, setText, show } from "./dom.js";
import { request } from "./link.js";

/** @import { Frame } from "./link.js" */

/** Withdraws the latest request to identify, which stops the work on it. */
let question = new AbortController();

/** @param {Frame} frame */
export async function identify({ selection }) {
  question.abort();
  const { signal } = (question = new AbortController());
  setText("verdict", `Identifying the ${selection ? "selection" : "pattern"}…`);
  setText("facts", "");
  show("identity", true);
  const answer = await request("identify", "", signal)
    .then((response) => response.text())
    .catch((error) => capitalised(messageOf(error)));
  if (signal.aborted) return;
  const [verdict, ...facts] = answer.split("\n");
  setText("verdict", verdict);
  setText("facts", facts.map((line) => line.replace(/^ {2}/, "")).join("\n"));
}

/** @returns {boolean} Whether an identity was on show. */
export function forgetIdentity() {
  const wasShown = !byId("identity").hidden;
  question.abort();
  show("identity", false);
  return wasShown;
}

/** The answer holds as the pattern runs, but not once it is edited. @param {Frame} frame @param {?Frame} previous */
export function updateIdentity({ about, scene }, previous) {
  if (about !== previous?.about || scene.edition !== previous.scene.edition) forgetIdentity();
}
