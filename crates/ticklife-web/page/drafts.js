// Drawings that were never saved. The host keeps each as a draft while it is being made, and this offers them again.

import { closeDialogs, openDialog } from "./dialogs.js";
import { DOUBLE_CLICK, byId, complain, make, setText, show } from "./dom.js";
import { request, shown } from "./link.js";

/** @typedef {{draft: string, title?: string, time: number}} Draft */

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @returns {Promise<Draft[]>} All but the one that is open. */
async function others() {
  /** @type {Draft[]} */
  const drafts = await (await request("drafts")).json();
  return drafts.filter(({ draft }) => draft !== shown?.scene.draft);
}

/** @param {Draft} entry */
async function openDraft({ draft, title }) {
  closeDialogs();
  const file = await (await request("draft", draft)).blob();
  await request(`open?${new URLSearchParams({ draft, ...(title && { name: title }) })}`, file);
}

/** It cannot be undone, so it takes two clicks that are no double click. @param {Draft} entry @param {MouseEvent} event */
async function discard({ draft }, { currentTarget, detail, timeStamp }) {
  const button = /** @type {HTMLElement} */ (currentTarget);
  if (detail > 0 && timeStamp - Number(button.dataset.clicked) < DOUBLE_CLICK.time) return;
  button.dataset.clicked = String(timeStamp);
  if (button.classList.toggle("danger")) return void (button.textContent = "Really discard");
  await request("discard", draft);
  await fillList();
}

async function fillList() {
  const rows = (await others()).map((entry) => {
    const label = make(
      "span",
      {},
      make("b", {}, entry.title ?? "Untitled"),
      make("small", {}, when.format(entry.time)),
    );
    const bin = make(
      "button",
      { className: "plain", onclick: (event) => discard(entry, event).catch(complain) },
      "Discard",
    );
    return make(
      "li",
      {},
      label,
      bin,
      make("button", { className: "primary", onclick: () => openDraft(entry).catch(complain) }, "Open"),
    );
  });
  byId("drafts").replaceChildren(...rows);
  show("no-drafts", rows.length === 0);
}

export async function showDrafts() {
  show("drafts-bar", false);
  await fillList();
  openDialog("drafts");
}

export async function offerDrafts() {
  const { length } = await others();
  setText("drafts-count", length === 1 ? "1 unsaved drawing" : `${length} unsaved drawings`);
  show("drafts-bar", length > 0);
}
