/** The presenter's buttons, which fade while nobody uses them, and the keys. */

import { h, svg, update } from "../dom.js";
import { commandsOf } from "./commands.js";
import { OPENING } from "./showing.js";

const IDLE_MS = 3000;
const LEAVE = "Leave for the tournament's page";
const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };
const ICONS = {
  previous: "M6 5v14M18 5l-9 7 9 7z",
  next: "M18 5v14M6 5l9 7-9 7z",
  play: "M7 4.5v15L19 12z",
  pause: "M8 5v14M16 5v14",
  slower: "M6 12h12",
  faster: "M6 12h12M12 6v12",
  hurry: "M4 6l7 6-7 6M13 6l7 6-7 6",
  finish: "M6 21V4h12l-3 4.5 3 4.5H6",
  previousGroup: "M14.5 6l-6 6 6 6",
  nextGroup: "M9.5 6l6 6-6 6",
  boards: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  panel: "M4 6h1M9 6h11M4 12h1M9 12h11M4 18h1M9 18h11",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  fullScreen: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  leave: "M6 6l12 12M18 6L6 18",
};

/**
 * @param page The element in which buttons with a `data-command` work.
 * @param view As for `commandsOf`, without `toggleHelp`. It also has `isPanelAlone()`, and `onCommand`, which
 *   is called after each command.
 */
export function createControls(page, showing, view, signal) {
  const help = h("dialog.showing-keys", { "aria-label": "Keys" });
  const commands = commandsOf(showing, { ...view, toggleHelp: () => (help.open ? help.close() : help.showModal()) });
  const bar = h("div.showing-controls", { role: "group", "aria-label": "Controls" });
  let idling = 0;

  function run(action) {
    action();
    view.onCommand();
  }

  function wake() {
    page.classList.remove("idle");
    clearTimeout(idling);
    idling = setTimeout(() => page.classList.add("idle"), IDLE_MS);
  }

  function onKey(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const isTaken = event.altKey || event.ctrlKey || event.metaKey || (key === " " && event.target.closest("button"));
    if (isTaken || (help.open && key !== "?")) return;
    const enlarge = /^[1-9]$/.test(key) && (() => showing.enlarge(showing.group[key - 1]));
    const action = enlarge || Object.values(commands).find(({ keys }) => keys.includes(key))?.run;
    if (!action) return;
    event.preventDefault();
    // A clicker's button that is held a little too long must not run through the rounds.
    if (!event.repeat) run(action);
  }

  function onClick({ target, detail: clicks }) {
    const button = target.closest("button");
    if (clicks > 0) button?.blur(); // Otherwise the space bar would press it again.
    if (button?.dataset.command) run(commands[button.dataset.command].run);
  }

  function button(name, { icon = name, text, ...more } = {}) {
    const { label, keys } = commands[name];
    const naming = { "aria-label": label, title: `${label} (${keyName(keys[0])})` };
    const attributes = { type: "button", "data-command": name, "data-key": name, ...naming, ...more };
    return h("button", attributes, picture(icon), text);
  }

  function draw() {
    const { isRound, speed, pairings } = showing;
    const isPlaying = showing.isPlaying && showing.round !== OPENING;
    const idle = { disabled: !isRound || showing.isRoundOver };
    const group = (key, ...buttons) => h("span", { "data-key": key }, buttons);
    update(
      bar,
      group(
        "rounds",
        button("previous", { disabled: showing.round === OPENING }),
        button("play", { icon: isPlaying ? "pause" : "play", "aria-label": isPlaying ? "Pause" : "Play" }),
        button("next", { disabled: showing.nextRound === null }),
      ),
      group("speed", button("slower"), h("output", { "aria-label": "Speed" }, `${speed}×`), button("faster")),
      group("haste", button("hurry", { text: "Hurry", ...idle }), button("finish", { text: "Finish", ...idle })),
      group(
        "following",
        button("auto", { text: "Auto", "aria-pressed": String(showing.isAuto) }),
        button("catchUp", { text: "Catch up" }),
      ),
      pairings.length > 1 &&
        group(
          "groups",
          button("previousGroup", { disabled: showing.groups.length < 2 }),
          button("boards", { text: showing.boardsAtOnce, "aria-label": `Boards at once: ${showing.boardsAtOnce}` }),
          button("nextGroup", { disabled: showing.groups.length < 2 }),
        ),
      group(
        "page",
        button("panel", { "aria-pressed": String(view.isPanelAlone()), disabled: showing.round === OPENING }),
        button("theme"),
        document.fullscreenEnabled && button("fullScreen", { "aria-pressed": String(!!document.fullscreenElement) }),
        button("help", { text: "?" }),
        h("a", { href: `/tournaments/${showing.books.head.id}`, "aria-label": LEAVE, title: LEAVE }, picture("leave")),
      ),
    );
  }

  const row = (keys, label) => [h("dt", keys.map((key) => h("kbd", keyName(key)))), h("dd", label)];
  help.append(
    h("h2", "Keys"),
    h("dl", Object.values(commands).map(({ keys, label }) => row(keys, label)), row(["1–9"], "Enlarge a board")),
    h("form", { method: "dialog" }, h("button.button", "Close")),
  );
  addEventListener("keydown", onKey, { signal });
  page.addEventListener("click", onClick);
  for (const event of ["pointermove", "pointerdown", "focusin"]) page.addEventListener(event, wake);
  wake();
  return { elements: [bar, help], draw };
}

const keyName = (key) => KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);

const picture = (name) =>
  ICONS[name] && svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
