// The card that answers a question: what a pattern is, or what is wrong with a program.

import { closeDialogs, openDialog } from "./dialogs.js";
import { byId, capitalised, make, messageOf, setText, show } from "./dom.js";
import { extentOf, request, send, shown } from "./link.js";
import { mark } from "./stage.js";

/** @import { Frame } from "./link.js" */
/** @typedef {"identity" | "report" | "prose"} Kind */

/** @type {Record<string, string>} */
const VERDICTS = {
  correct: "Your program is right",
  wrong: "Your program has a mistake",
  crashes: "Your program crashed",
};

/** Withdraws the latest question, which stops the work on it. */
let question = new AbortController();
/** @type {?Kind} What is on show. */
let kind = null;
/** The wrong cell of a report, and the pattern that was open before its board. @type {?{cell: number[], replaces?: string}} */
let mistake = null;

/** @param {string} heading @param {string} text @param {Kind} newKind */
export function showAnswer(heading, text, newKind) {
  setText("verdict", heading);
  // Plain paragraphs can be filled again for a narrow card, unlike a picture or a list.
  const isPlain = (/** @type {string} */ paragraph) => newKind !== "identity" && !/^ | {2}/m.test(paragraph);
  const parts = text.split(/(\n\n)/).map((part) => (part.trim() && isPlain(part) ? make("span", {}, part) : part));
  byId("facts").replaceChildren(...parts);
  byId("answer").dataset.kind = kind = newKind;
  show("answer", true);
}

/** @returns {boolean} Whether an answer was on show. */
export function forgetAnswer() {
  const wasShown = kind !== null;
  question.abort();
  question = new AbortController();
  if (mistake && shown) {
    mark(null);
    // This brings the frame that has no mark.
    send({ point: null });
  }
  kind = mistake = null;
  show("answer", false);
  return wasShown;
}

/** @param {Frame} frame */
export async function identify({ selection }) {
  forgetAnswer();
  const { signal } = question;
  showAnswer(`Identifying the ${selection ? "selection" : "pattern"}…`, "", "identity");
  const answer = await request("identify", "", signal)
    .then((response) => response.text())
    .catch((error) => capitalised(messageOf(error)));
  const [verdict, ...facts] = answer.split("\n");
  if (!signal.aborted) showAnswer(verdict, facts.map((line) => line.replace(/^ {2}/, "")).join("\n"), "identity");
}

export function showCheck() {
  setText("check-status", "");
  openDialog("check");
}

/** @param {SubmitEvent} event */
async function check(event) {
  event.preventDefault();
  forgetAnswer();
  const { signal } = question;
  const [edges, rule] = [byId("check-edges", HTMLSelectElement).value, byId("check-rule", HTMLInputElement).value];
  setText("check-status", "Checking…");
  try {
    const printed = byId("printed", HTMLTextAreaElement).value;
    const report = await (await request(`check?${new URLSearchParams({ edges, rule })}`, printed, signal)).json();
    closeDialogs();
    const warnings = report.warnings.map((/** @type {string} */ warning) => `Note: ${warning}`);
    showAnswer(VERDICTS[report.verdict], [report.words, ...warnings].join("\n\n"), "report");
    if (!report.mistake) return;
    mistake = { cell: report.mistake.cell, replaces: shown?.about.opening };
    await request("open", report.mistake.board);
  } catch (error) {
    if (!signal.aborted) setText("check-status", capitalised(messageOf(error)));
  }
}

/** An identity holds as the pattern runs, but not for other cells. A report stays while its board is open. @param {Frame} frame @param {?Frame} previous */
export function updateAnswer(frame, previous) {
  const { about, scene } = frame;
  if (!previous) return;
  const isAnotherPattern = about.opening !== previous.about.opening;
  if (mistake?.replaces !== undefined && about.opening !== mistake.replaces) delete mistake.replaces;
  else if (isAnotherPattern) forgetAnswer();
  if (kind === "identity" && (scene.edition !== previous.scene.edition || extentOf(frame) !== extentOf(previous)))
    forgetAnswer();
  const isOnItsBoard = mistake && mistake.replaces === undefined && scene.generation === scene.graph.first;
  mark(mistake && isOnItsBoard ? [BigInt(mistake.cell[0]), BigInt(mistake.cell[1])] : null);
}

export function startAnswers() {
  byId("check-form").onsubmit = check;
  byId("check-dialog").addEventListener("close", () => kind || forgetAnswer());
}
