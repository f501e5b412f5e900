// Light and dark. The system's choice holds until the user makes another.

import { complain, isEmbedded } from "./dom.js";
import { host, request, send } from "./link.js";

const system = matchMedia("(prefers-color-scheme: dark)");
/** Anything but `light` or `dark` leaves it to the system. */
let chosen = isEmbedded ? new URLSearchParams(location.search).get("theme") : host.chosenTheme();

/** @returns {boolean} */
export function isDark() {
  return chosen === "dark" || (chosen !== "light" && system.matches);
}

export function applyTheme() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  send({ dark: isDark() });
}

export function toggleTheme() {
  chosen = isDark() !== system.matches ? "" : isDark() ? "light" : "dark";
  applyTheme();
  if (!isEmbedded) request("theme", chosen).catch(complain);
}

export function startTheme() {
  system.addEventListener("change", applyTheme);
  applyTheme();
}
