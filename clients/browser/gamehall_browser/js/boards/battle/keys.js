/** The keyboard, with which alone the whole game can be played. */

import { COMMANDS } from "./orders.js";

export const ZOOM_STEP = 1.5;
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
const ZOOMS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };
/** By direction. They go by place, so that on any layout they lie as a cell's edges do: U I O over J K L. */
const EDGES = ["KeyI", "KeyO", "KeyL", "KeyK", "KeyJ", "KeyU"];

/** Obeys the keys that are pressed on `stage`, and calls `changed` after each. */
export function listenToKeys(stage, scene, changed) {
  stage.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !obey(event, scene)) return;
    event.preventDefault();
    event.stopPropagation();
    changed();
  });
}

/** False if the key is not the board's. */
function obey({ key, code, shiftKey, repeat }, { camera, cursor, orders }) {
  const [letter, direction] = [key.toLowerCase(), EDGES.indexOf(code)];
  if (key in ZOOMS) cursor.magnify(ZOOMS[key]);
  else if (!orders.isOpen && camera.zoom === 1) return false; // The arrows are then the replay's.
  else if (key in ARROWS) cursor.step(...ARROWS[key]);
  else if (!orders.isOpen || cursor.index === null) return false;
  else if (letter === "h") cursor.goToNextBase();
  else if (letter in COMMANDS || /^\d$/.test(key)) orders.press(letter, cursor.index);
  else if (direction < 0) return false;
  else if (shiftKey) cursor.goTo(orders.march(cursor.index, direction));
  else if (!repeat) orders.click(cursor.index, direction);
  return true;
}
