/** What surrounds the field: each side's strength, the buttons, the cursor's cell in words, and the legend. */

import { h, update } from "../../dom.js";
import { count } from "../../format.js";
import { WHOLE_BASE } from "./field.js";
import { DIRECTIONS, directionsIn } from "./grid.js";
import { ZOOM_STEP } from "./keys.js";
import { COMMANDS } from "./orders.js";

const GROUNDS = ["Deep sea", "Sea", "Plain", "Hill 1", "Hill 2", "Hill 3", "Hill 4"];

/** The `element` for each side's troops and bases, and `refresh()`. */
export function strengthBar({ field }, players) {
  const element = h("div.battle-strength");
  const refresh = () => {
    const sides = field.strengths();
    const tint = (seat) => ({ "--side": `var(--seat-${field.slots[seat]})` });
    const share = ({ troops }, seat) => troops > 0 && h("i", { style: { ...tint(seat), flexGrow: troops } });
    const side = ({ troops, bases }, seat) =>
      h("li", { style: tint(seat) },
        h("b", seat === field.seat ? "You" : players[seat]),
        h("span.muted", troops || bases ? [count(troops), h("span", ` · ${count(bases, "base")}`)] : "none seen"));
    update(element, h("ul", { "aria-label": "Troops and bases" }, sides.map(side)), h("div", sides.map(share)));
  };
  return { element, refresh };
}

/** The `element` with a button for each key, and `refresh()`. It calls `changed` after each use. */
export function toolbar({ field, camera, cursor, orders }, changed) {
  const button = (label, use, attributes = {}) => h("button.button.small", { onclick: use, ...attributes }, label);
  const keyed = (name, key, use) =>
    button([name, h("kbd", { "aria-hidden": true }, key.toUpperCase())], use, { "aria-keyshortcuts": key });
  const order = (key) => orders.press(key, cursor.index);
  const commands = Object.entries(COMMANDS).map(([key, { name, applies }]) =>
    [keyed(name, key, () => order(key)), applies]);
  const reserve = h("select", { "aria-label": "Reserve", onchange: () => order(reserve.value) },
    Array.from({ length: 10 }, (_, digit) => h("option", { value: digit }, `Keep ${100 * digit}`)));
  const forPlayer = h("div.battle-orders",
    commands.map(([control]) => control), reserve, keyed("Home", "h", () => cursor.goToNextBase()));
  const zoomOut = button("−", () => cursor.magnify(1 / ZOOM_STEP), { "aria-label": "Zoom out" });
  const zoomIn = button("+", () => cursor.magnify(ZOOM_STEP), { "aria-label": "Zoom in" });
  const whole = button("All", () => camera.magnify(0), { "aria-label": "Show all of the map" });
  const element = h("div.battle-tools.row", { onclick: changed }, forPlayer, h("div.row", zoomOut, zoomIn, whole));
  const refresh = () => {
    forPlayer.hidden = !orders.isOpen;
    for (const [control, applies] of commands) control.disabled = !applies(field, cursor.index);
    reserve.disabled = !field.owns(cursor.index);
    if (document.activeElement !== reserve) reserve.value = field.cells[cursor.index]?.reserve ?? 0;
    zoomOut.disabled = whole.disabled = camera.zoom === 1;
  };
  return { element, refresh };
}

/** The cursor's cell in words. */
export function describe({ field, cursor }, players) {
  if (cursor.index === null) return "";
  const [column, row] = field.grid.columnAndRow(cursor.index);
  const cell = field.cells[cursor.index];
  if (!cell) return `Column ${column}, row ${row} · Unexplored`;
  const { level, parts, rate, owner, troops, vectors, reserve, inSight } = cell;
  const name = (seat) => (seat === field.seat ? "you" : players[seat]);
  return [
    `Column ${column}, row ${row}`,
    GROUNDS.at(level + 2),
    parts === WHOLE_BASE && `${owner < 0 && inSight ? "free town" : "base"}, +${rate} a tick`,
    parts % WHOLE_BASE && `${parts}/${WHOLE_BASE} of a base`,
    ...troops.map((number, seat) => (number || seat === owner) && `${name(seat)} ${number}`),
    reserve && `keeps ${100 * reserve}`,
    vectors && `sends ${directionsIn(vectors).map((direction) => DIRECTIONS[direction]).join(", ")}`,
    !inSight && "out of sight",
  ].filter(Boolean).join(" · ");
}

/** The controls, folded away. */
export function legend() {
  const keys = (text) => text.split(" ").map((key) => [h("kbd", key), " "]);
  const entries = [
    ["Drag from your cell", "Lay a route, which troops follow"],
    ["Click near an edge", "Set or clear that vector. In the middle, clear all"],
    ["Tap", "Choose a cell for the buttons. A second tap is a click"],
    [keys("A"), "Attack the enemy's cell from all sides"],
    [keys("Z"), "Halt: clear the cell's vectors and route"],
    [keys("B S"), "Build a quarter of a base for 900 troops, or scuttle one for 500"],
    [[keys("0"), "to ", keys("9")], "Keep so many hundreds in the cell"],
    [keys("← ↑ ↓ → H"), "Move the cursor, or go to your next base"],
    [keys("U I O J K L"), "Set or clear a vector. With Shift, lay a route"],
    [[keys("+ -"), "or pinch"], "Zoom. Drag outside your cells to pan"],
  ];
  return h("details.battle-legend",
    h("summary", "Controls"),
    h("dl", entries.map(([input, effect]) => h("div", h("dt", input), h("dd", effect)))));
}
