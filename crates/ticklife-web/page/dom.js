// Small helpers for the document. Text only ever goes in as text, never as markup.

const SVG = "http://www.w3.org/2000/svg";
const MOST_TOASTS = 3;
/** In CSS pixels. */
const SMALLEST_LETTERS = 8;

/** The longest time between the clicks of a double click, in milliseconds, and how far apart they may be. */
export const DOUBLE_CLICK = { time: 500, distance: 8 };

/** Whether the page is the small player of a <tick-life> element. */
export const isEmbedded = new URLSearchParams(location.search).has("embed");

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...Node} children
 * @returns {SVGElement}
 */
export function makeSvg(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} name @returns {SVGElement} */
export function icon(name) {
  return makeSvg("svg", { class: "icon", "aria-hidden": "true" }, makeSvg("use", { href: `icons.svg#${name}` }));
}

/**
 * Most frames change little, and a write that changes nothing would still cost a layout.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Makes an element's letters small enough for its text to fit. That costs a layout, so it is done only for a new length.
 * @param {HTMLElement} element
 * @param {boolean} [isResized]
 */
export function fitText(element, isResized = false) {
  const length = String((element instanceof HTMLInputElement ? element.value : (element.textContent ?? "")).length);
  if (element.dataset.length === length && !isResized) return;
  element.dataset.length = length;
  element.style.fontSize = "";
  let size = parseFloat(getComputedStyle(element).fontSize);
  while (element.scrollWidth > element.clientWidth && --size >= SMALLEST_LETTERS) element.style.fontSize = `${size}px`;
}

/** @param {Element} element @param {string} name @param {string | boolean | number} value */
export function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/** @param {string} id @param {unknown} isShown */
export function show(id, isShown) {
  byId(id).toggleAttribute("hidden", !isShown);
}

/** @param {string} text @returns {string} */
export function capitalised(text) {
  return text.replace(/^[a-z](?=[a-z]*( |$))/, (letter) => letter.toUpperCase());
}

/**
 * Shows a message over the stage. A note fades; an error stays long enough to be read twice.
 * @param {string} text
 * @param {boolean} [isError]
 */
export function toast(text, isError = false) {
  const toasts = byId("toasts");
  const element = make("div", { className: isError ? "toast error" : "toast" }, make("span", {}, capitalised(text)));
  if (isError) element.append(make("button", { ariaLabel: "Dismiss", onclick: () => element.remove() }, icon("close")));
  [...toasts.children].find((other) => other.textContent === element.textContent)?.remove();
  toasts.append(element);
  if (toasts.children.length > MOST_TOASTS) toasts.firstElementChild?.remove();
  setTimeout(() => element.remove(), (isError ? 8000 : 2000) + 50 * text.length);
}

/** @param {unknown} error @returns {string} */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export function complain(error) {
  toast(messageOf(error), true);
}
