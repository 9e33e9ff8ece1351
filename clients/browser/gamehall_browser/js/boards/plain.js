// The board of a game that has none: its view as readable data, and a button for each action.

import { h, stylesheet, update } from "../dom.js";
import { fromJson } from "../game/options.js";
import { label, spell } from "../game/words.js";
import { textBoard } from "./shared/text.js";

await stylesheet("/static/css/boards/plain.css");

const MAX_BUTTONS = 400;
const FEW_BUTTONS = 40;
const MAX_ITEMS = 400;
const MAX_DEPTH = 6;

/** See "A board of its own" in docs/reference/add-a-game.md. */
export default function createBoard(container, { seat, act }) {
  const view = h("div");
  const changes = h("div");
  const buttons = h("div.row", { role: "group", "aria-label": "Your actions" });
  const input = h("input.mono", { required: true, autocomplete: "off", spellcheck: "false" });
  const play = (action) => act(action).catch(() => {});
  const onsubmit = (event) => {
    event.preventDefault();
    play(fromJson(input.value));
  };
  const field = h("label.field", h("span", "Your action, as JSON"), input);
  const form = h("form.row", { onsubmit, hidden: true }, field, h("button.button.primary", "Send"));
  const filter = h("input.mono", { type: "search", autocomplete: "off", spellcheck: "false", oninput: drawButtons });
  const finder = h("label.field", { hidden: true }, h("span", "Find an action"), filter);
  const actions = seat !== null && h("div.plain-actions", finder, buttons, form);
  container.append(h("div.plain.card", h("div.plain-view", view, changes), actions));

  let latest = {};
  let frame = 0;
  let listed = "";

  function draw() {
    frame = 0;
    if (typeof latest.view === "string") update(view, textBoard(latest.view));
    else view.replaceChildren(data(latest.view));
    changes.replaceChildren(...("changes" in latest ? [h("h2", "The last tick"), data(latest.changes)] : []));
    const legal = (latest.can_act && latest.legal) || [];
    form.hidden = !latest.can_act || (legal.length > 0 && legal.length <= MAX_BUTTONS);
    // Buttons that stay the same are left alone, so that another seat's move takes away no click or focus.
    if (listed === (listed = JSON.stringify(legal))) return;
    finder.hidden = legal.length <= FEW_BUTTONS;
    filter.value = "";
    drawButtons();
  }

  function drawButtons() {
    const wanted = filter.value.trim().toLowerCase();
    const found = JSON.parse(listed).filter((action) => spell(action).toLowerCase().includes(wanted));
    const button = (action) => h("button.button.mono", { onclick: () => play(action) }, spell(action));
    buttons.replaceChildren(...found.slice(0, MAX_BUTTONS).map(button));
    if (found.length > MAX_BUTTONS) buttons.append(h("span.muted", `and ${found.length - MAX_BUTTONS} more`));
  }

  return {
    show(state) {
      latest = { view: latest.view, ...state };
      frame ||= requestAnimationFrame(draw);
    },
    destroy: () => cancelAnimationFrame(frame),
  };
}

const isSimple = (value) => value === null || typeof value !== "object";

function data(value, depth = 0) {
  if (isSimple(value)) return h("span.datum", String(value ?? "–"));
  if (depth === MAX_DEPTH) return h("span.datum", JSON.stringify(value));
  const all = Object.entries(value);
  if (!all.length) return h("span.muted", "none");
  const shown = all.slice(0, MAX_ITEMS);
  const rest = all.length > MAX_ITEMS && h("span.muted", `and ${all.length - MAX_ITEMS} more`);
  if (!Array.isArray(value)) {
    return h("div", h("dl", shown.map(([key, item]) => [h("dt", label(key)), h("dd", data(item, depth + 1))])), rest);
  }
  return h(value.every(isSimple) ? "div.items" : "div.rows", shown.map(([, item]) => data(item, depth + 1)), rest);
}
