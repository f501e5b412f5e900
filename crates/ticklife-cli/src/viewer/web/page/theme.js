// Light and dark. The system's choice holds until the user makes another.

import { send } from "./link.js";

const KEY = "ticklife-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

/** @returns {boolean} */
export function isDark() {
  return document.documentElement.dataset.theme === "dark";
}

export function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? (system.matches ? "dark" : "light");
  send({ dark: isDark() });
}

export function toggleTheme() {
  if (isDark() === system.matches) localStorage.setItem(KEY, isDark() ? "light" : "dark");
  else localStorage.removeItem(KEY);
  applyTheme();
}

export function startTheme() {
  system.addEventListener("change", applyTheme);
  applyTheme();
}
