/** Light or dark: the system's choice, unless the user has made one here. */

const KEY = "hornbook:theme";
const { dataset } = document.documentElement;

export function restoreTheme() {
  try {
    dataset.theme = localStorage.getItem(KEY) ?? "system";
  } catch {
    dataset.theme = "system";
  }
}

/** @param {string} theme */
function setTheme(theme) {
  dataset.theme = theme;
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    // With storage blocked, the choice lasts for this visit.
  }
}

/** @returns {import("./menu.js").MenuItem[]} */
export function themeItems() {
  const labels = { system: "System theme", light: "Light theme", dark: "Dark theme" };
  return Object.entries(labels).map(([theme, label]) => ({
    label,
    checked: dataset.theme === theme,
    action: () => setTheme(theme),
  }));
}
