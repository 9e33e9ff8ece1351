/** The battle's board. States only change the field; all drawing waits for the next frame. */

import { h, stylesheet, svg, update } from "../dom.js";
import { Camera } from "./battle/camera.js";
import { isOpening, showCues } from "./battle/cues.js";
import { Cursor } from "./battle/cursor.js";
import { Field } from "./battle/field.js";
import { listenToKeys } from "./battle/keys.js";
import { Orders } from "./battle/orders.js";
import { Painter } from "./battle/painter.js";
import { readPalette, watchTheme } from "./battle/palette.js";
import { describe, legend, strengthBar, toolbar } from "./battle/panel.js";
import { FINGER_CELL_PX, listenToPointers } from "./battle/pointer.js";

await stylesheet("/static/css/boards/battle.css");

const SMALLEST_PLAYABLE_CELL_PX = 18;
const FIRST_STEP = "Drag from a ringed castle to send your troops.";
const ALL_FOG = "The players are exploring, so the map stays hidden until the battle ends.";

/** Draws a battle in `container`, for the player in `seat` or, if that is null, for a spectator. */
export default function createBoard(container, setting) {
  const life = new AbortController();
  let learn = null;
  return {
    show(state) {
      if (state.view) learn ??= mount(container, new Field(state.view, setting.seat), setting, life.signal);
      learn?.(state);
    },
    destroy: () => life.abort(),
  };
}

/** Builds the board, whose size is known only from the first view. Returns the function that takes each state. */
function mount(container, field, { players, act, small }, signal) {
  const camera = new Camera(field.grid);
  const [cursor, orders, painter] = [new Cursor(field, camera), new Orders(field, act), new Painter(field, camera)];
  const scene = { field, camera, cursor, orders };
  const overlay = svg("svg", { "aria-hidden": true });
  const notice = h("p.notice");
  const stage = h("div.battle-stage", { tabindex: 0, role: "application", "aria-label": "Battlefield" },
    painter.ground, painter.armies, overlay, notice);
  const [strength, tools, help] = [strengthBar(scene, players), toolbar(scene, redraw), legend()];
  const [readout, spoken] = [h("p.battle-readout.muted"), h("p.visually-hidden", { role: "status" })];
  const board = h("div.battle", { style: { "--shape": field.grid.width / field.grid.height } },
    small ? stage : [strength.element, stage, tools.element, readout, spoken, help]);
  let [palette, frame] = [null, null];
  container.append(board);

  function redraw() {
    frame ??= requestAnimationFrame(() => {
      frame = null;
      if (camera.width && !signal.aborted) draw();
    });
  }

  function draw() {
    if (orders.isOpen && cursor.chosen === null) takeCommand();
    painter.paint((palette ??= readPalette(board, field.slots)));
    update(notice, field.cells.length ? isOpening(scene) && FIRST_STEP : ALL_FOG);
    if (small) return;
    showCues(overlay, scene);
    strength.refresh();
    tools.refresh();
    update(readout, describe(scene, players));
    help.hidden = !orders.isOpen;
    stage.classList.toggle("gripping", orders.isOpen || camera.zoom > 1);
  }

  /** Puts the cursor on the player's army, and comes close enough for its cells to be hit. */
  function takeCommand() {
    const isTouch = matchMedia("(pointer: coarse)").matches;
    camera.magnify(Math.max(1, (isTouch ? FINGER_CELL_PX : SMALLEST_PLAYABLE_CELL_PX) / camera.cellPx));
    cursor.goTo(field.bases()[0] ?? field.cells.find((cell) => cell?.owner === field.seat)?.index ?? 0);
    const [, top, , height] = camera.box;
    notice.classList.add(field.grid.centre(cursor.chosen)[1] < top + height / 2 ? "low" : "high"); // Clear of the army.
    takeKeys();
  }

  /** Keys act on the cell under the mouse, so they must come here without a click. */
  function takeKeys() {
    if (orders.isOpen && !document.activeElement?.matches("input, textarea")) stage.focus({ preventScroll: true });
  }

  stage.addEventListener("pointerenter", takeKeys);
  listenToPointers(stage, scene, redraw);
  listenToKeys(stage, scene, () => {
    spoken.textContent = describe(scene, players); // Not on each tick, which would drown a screen reader.
    redraw();
  });
  watchTheme(() => {
    palette = null;
    redraw();
  }, signal);
  const sizes = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width) camera.resize(contentRect.width, contentRect.height);
    redraw();
  });
  sizes.observe(stage);
  signal.addEventListener("abort", () => {
    sizes.disconnect();
    orders.isOpen = false;
  });

  return (state) => {
    field.learn(state);
    orders.isOpen = Boolean(state.can_act);
    orders.advance();
    redraw();
  };
}
