// What the static site keeps in the browser: drafts, each tab's work, and the theme. It all works without, too.

import { toast } from "./dom.js";

/** @import { Draft } from "./drafts.js" */
/** @import { Stored } from "./host-worker.js" */

const THEME = "ticklife-theme";
/** Nothing tells a page that another tab has closed for good, so the work of all but the latest is dropped. */
const MOST_TABS = 30;

/** The state of a tab's history outlasts a reload. A duplicate of the tab has it too, and so takes a new name. */
const formerTab = history.state?.tab;
const navigation = /** @type {PerformanceNavigationTiming | undefined} */ (
  performance.getEntriesByType("navigation")[0]
);
const tab =
  (navigation?.type === "reload" && formerTab) || crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);
/** It tells the other tabs of each draft that this one removes. */
export const removals = new BroadcastChannel("ticklife");
/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** Marks the present entry of the history as this tab's, and takes any fragment off its address. */
export function claimAddress() {
  history.replaceState({ tab }, "", location.pathname + location.search);
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @returns {Promise<IDBDatabase>} */
async function openDatabase() {
  const opening = indexedDB.open("ticklife", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("work");
  const opened = await resultOf(opening);
  const work = opened.transaction("work", "readwrite").objectStore("work");
  const bookmarks = await resultOf(work.getAll(startingWith("bookmark/")));
  for (const old of bookmarks.sort((a, b) => b.time - a.time).slice(MOST_TABS)) {
    if (old.tab !== tab) for (const kind of ["bookmark", "edition"]) work.delete(`${kind}/${old.tab}`);
  }
  return opened;
}

/** @param {IDBTransactionMode} mode @returns {Promise<IDBObjectStore>} */
async function transaction(mode) {
  return (await (database ??= openDatabase())).transaction("work", mode).objectStore("work");
}

/** @param {string} prefix @returns {IDBKeyRange} */
function startingWith(prefix) {
  return IDBKeyRange.bound(prefix, `${prefix}~`);
}

/** @param {string} key @returns {string} A draft belongs to every tab, and the rest to one. */
function fullKey(key, owner = tab) {
  return key.startsWith("draft/") ? key : `${key}/${owner}`;
}

/** @param {string} key @returns {Promise<Stored[1] | undefined>} */
export function load(key) {
  return transaction("readonly")
    .then((work) => resultOf(work.get(fullKey(key, formerTab))))
    .catch(() => undefined);
}

/** @returns {Promise<Draft[]>} The latest first. */
export async function listDrafts() {
  const drafts = await transaction("readonly")
    .then((work) => resultOf(work.getAll(startingWith("draft/"))))
    .catch(() => []);
  return drafts.map(({ draft, title, time }) => ({ draft, title, time })).sort((a, b) => b.time - a.time);
}

let hasFailed = false;

/** Makes all the changes or none, since one draft may take the place of another. @param {Stored[]} changes */
export async function store(changes) {
  try {
    const work = await transaction("readwrite");
    for (const [key, value] of changes) {
      if (value) work.put({ ...value, tab, time: Date.now() }, fullKey(key));
      else work.delete(fullKey(key));
    }
    await new Promise((resolve, reject) => Object.assign(work.transaction, { oncomplete: resolve, onabort: reject }));
    for (const [key, value] of changes) if (!value && key.startsWith("draft/")) removals.postMessage(key.slice(6));
    if (changes.some(([, value]) => value?.file)) hasFailed = false;
  } catch {
    if (hasFailed || !changes.some(([, value]) => value?.draft && value.file)) return;
    hasFailed = true;
    toast("this browser will not store your edits, so save them before you leave", true);
  }
}

/** @returns {string} */
export function chosenTheme() {
  try {
    return localStorage.getItem(THEME) ?? "";
  } catch {
    return "";
  }
}

/** @param {string} theme */
export function rememberTheme(theme) {
  try {
    localStorage.setItem(THEME, theme);
  } catch {
    // The choice then lasts as long as the page.
  }
}
