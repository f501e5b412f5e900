// What the dialogs share, and the plainest of them.

import { byId, setText } from "./dom.js";
import { canvas } from "./stage.js";

/** @import { Frame, Loss } from "./link.js" */

/** A title, advice and a button. @type {Record<Loss, [string, string, string]>} */
const LOSSES = {
  replaced: [
    "The pattern is open in another tab",
    "One tab shows it at a time. Nothing is lost by moving it back here.",
    "Connect again",
  ],
  stopped: [
    "ticklife has stopped answering",
    "If it was ended in the terminal, run “ticklife view” again. That opens a new page, which offers any unsaved drawings.",
    "Connect again",
  ],
  crashed: [
    "The viewer has stopped",
    "The browser ran out of memory, or ticklife met a fault of its own. Any unsaved drawings will be offered again.",
    "Start again",
  ],
  unloaded: [
    "The viewer could not be loaded",
    "It needs its own files, and a browser that has WebAssembly with SIMD.",
    "Try again",
  ],
};

const lostDialog = byId("lost-dialog", HTMLDialogElement);
let isLost = false;

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) if (dialog !== lostDialog) dialog.close();
}

/** @param {string} name */
export function openDialog(name) {
  closeDialogs();
  if (!isLost) byId(`${name}-dialog`, HTMLDialogElement).showModal();
}

/** @param {Frame} frame */
export function showAbout({ about }) {
  setText("about-name", about.name ?? "Untitled");
  setText("author", about.author ? `By ${about.author}` : "");
  setText("comments", about.comments || "This pattern has no comments.");
  openDialog("about");
}

/** Covers the page until there is a viewer again. @param {?Loss} loss */
export function showLost(loss) {
  isLost = loss !== null;
  if (!loss) return lostDialog.close();
  ["lost-title", "lost-advice", "reconnect"].forEach((id, index) => setText(id, LOSSES[loss][index]));
  closeDialogs();
  if (!lostDialog.open) lostDialog.showModal();
}

export function startDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.setAttribute("closedby", dialog === lostDialog ? "none" : "any");
    dialog.onclose = () => {
      // A browser lets no page refuse Esc for ever.
      if (isLost && !lostDialog.open) lostDialog.showModal();
      // Otherwise Space would open the dialog again, and not play.
      else canvas.focus();
    };
  }
}
