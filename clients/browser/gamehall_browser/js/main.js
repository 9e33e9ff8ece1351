/** Wires up the masthead, and shows the first page. */

import { identity, loadSession } from "./identity.js";
import { start } from "./router.js";

const THEME = "gamehall.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const themeSwitch = document.getElementById("theme");

function showTheme() {
  const theme = localStorage.getItem(THEME) ?? (systemIsDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  themeSwitch.ariaPressed = theme === "dark";
  dispatchEvent(new Event("theme")); // A canvas must repaint itself.
}

function switchTheme() {
  const dark = themeSwitch.ariaPressed !== "true";
  if (dark === systemIsDark.matches) localStorage.removeItem(THEME);
  else localStorage.setItem(THEME, dark ? "dark" : "light");
  showTheme();
}

function showVisitor() {
  document.getElementById("visitor").textContent = identity().name || "Sign in";
}

themeSwitch.addEventListener("click", switchTheme);
systemIsDark.addEventListener("change", showTheme);
addEventListener("identity", showVisitor);
showTheme();
showVisitor();
start();
loadSession();
