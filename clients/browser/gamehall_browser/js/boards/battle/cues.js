/** What is drawn over the field for the viewer alone: the cursor, what a click would do, the route, and home. */

import { svg, update } from "../../dom.js";
import { directionsIn, HEXAGON, MIDDLE, STEPS } from "./grid.js";

const SET = "M0-25 7-15H2.500V-5h-5v-10H-7Z";
const CLEAR = "M-4-15 4-7M4-15-4-7";
const OPENING_TICKS = 150;

/** Whether the player may still be looking for its army. */
export function isOpening({ field, orders }) {
  return orders.isOpen && !orders.hasBegun && field.tick < OPENING_TICKS;
}

/** Fills `overlay`, an SVG element whose units are the board's. */
export function showCues(overlay, { field, camera, cursor, orders }) {
  const { grid } = field;
  const at = (index, direction = 0) => `translate(${grid.centre(index)}) rotate(${60 * direction})`;
  const route = [...orders.route.values()].map((step) => `M${grid.centre(step.index)}l${STEPS[step.direction]}`);
  const homes = isOpening({ field, orders }) ? field.bases() : [];
  overlay.setAttribute("viewBox", camera.box.join(" "));
  update(
    overlay,
    svg("g", homes.map((index) => svg("circle.battle-home", { r: 20, transform: at(index) }))),
    svg("path.battle-route", { d: route.join("") }),
    cursor.index !== null && svg("path.battle-cursor", { d: HEXAGON, transform: at(cursor.index) }),
    orders.isOpen &&
      effects(field, cursor).map(([d, direction]) =>
        svg(d === SET ? "path.battle-set" : "path.battle-clear", { d, transform: at(cursor.index, direction) })),
  );
}

/** The vectors that a click would change, each as its mark and direction. */
function effects(field, { index, direction }) {
  if (direction === null || !field.owns(index)) return [];
  if (direction === MIDDLE) return directionsIn(field.cells[index].vectors).map((each) => [CLEAR, each]);
  if (field.hasVector(index, direction)) return [[CLEAR, direction]];
  return field.canSetVector(index, direction) ? [[SET, direction]] : [];
}
