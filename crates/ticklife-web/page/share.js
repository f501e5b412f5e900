// Links that hold a pattern, its generation and the view in their fragment.

import { showAnswer } from "./answer.js";
import { openDialog } from "./dialogs.js";
import { byId, capitalised, messageOf, setText, toast } from "./dom.js";
import { isStatic, onScreen, request } from "./link.js";
import { claimAddress } from "./storage.js";

/** Some chat and mail programs cut a longer link. */
const SAFE_LENGTH = 2000;

/** The program's own address is private and short-lived, so it gives the fragment alone. @returns {Promise<string>} */
async function makeLink() {
  return (isStatic ? location.href.replace(/[?#].*/, "") : "") + (await (await request(`share?${onScreen()}`)).text());
}

export async function share() {
  const [link, field] = [await makeLink(), byId("link", HTMLTextAreaElement)];
  field.value = link;
  const use = isStatic
    ? "The link holds the pattern itself, with its rule, its generation and this view. Nothing is uploaded."
    : "This viewer runs only on your machine. Paste the code into ticklife in any browser, or add it to the address of a ticklife site.";
  const length =
    link.length > SAFE_LENGTH
      ? ` It has ${link.length.toLocaleString("en")} characters, which some programs cut short.`
      : "";
  setText("link-advice", use + length);
  openDialog("share");
  field.select();
  field.scrollTop = 0;
}

export function copyLink() {
  byId("link", HTMLTextAreaElement).select();
  // Unlike the newer call, this also works on a site that is not served securely.
  if (!document.execCommand("copy")) throw new Error("the browser would not let the page write to the clipboard");
  byId("share-dialog", HTMLDialogElement).close();
  toast("copied the link");
}

export async function openInNewTab() {
  window.open(await makeLink(), "_blank", "noopener");
}

/** Opens the link in the page's address, if there is one. It is taken off, so that a reload keeps any later work. */
export async function followLink() {
  const fragment = location.hash.slice(1);
  claimAddress();
  if (!fragment) return;
  await request("link", fragment).catch((error) =>
    showAnswer("This link cannot be opened", `${capitalised(messageOf(error))}.`, "prose"),
  );
}
