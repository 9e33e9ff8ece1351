/** A board that only shows a game, at whatever size its box has. */

import { h } from "../dom.js";
import { fitBoard, NARROWEST_LAYOUT_PX } from "./fit.js";
import { describeKind, isBuiltIn, loadBoard, refuseToAct } from "./index.js";
import { seatVariables } from "./seat-colours.js";

/** So many ticks may wait for a frame, or for the box to be shown. */
const MAX_WAITING_STATES = 200;

/** Resolves to its `element`, `show(state)` and `destroy()`. The caller gives the element a width and a height. */
export async function smallBoard({ kind, players, options }) {
  const about = await describeKind(kind);
  const createBoard = await loadBoard(kind, about.renderer);
  const container = h("div");
  const room = h("div.board-room", container);
  const element = h("div.small-board", { inert: true, style: seatVariables(about) }, room);
  const setting = {
    seat: null,
    players,
    seatNames: about.seat_names.slice(0, players.length),
    options: options ?? about.options,
    act: refuseToAct,
    small: true,
  };
  // Our own boards take any size without being measured.
  const fitting = isBuiltIn(kind) ? null : fitBoard(room, container, { fills: true });
  let board = null;
  let waiting = [];
  let frame = 0;
  let hasSize = false;
  let isDestroyed = false;

  /** A renderer may measure its container at any time, so it is not started before there is something to measure. */
  function draw() {
    if (!waiting.length) return;
    withoutKeys(() => {
      board ??= createBoard(container, setting);
      for (const state of waiting.splice(0)) board.show({ ...state, legal: undefined, can_act: false });
    });
    fitting?.check();
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      draw();
    });
  }

  const sizes = new ResizeObserver(([{ contentRect }]) => {
    hasSize = contentRect.width > 0 && contentRect.height > 0;
    if (!hasSize) return;
    if (fitting) enlarge(room, contentRect);
    draw();
  });
  sizes.observe(element);

  return {
    element,
    show(state) {
      if (isDestroyed) return;
      if ("view" in state) waiting = [];
      if (waiting.push(state) > MAX_WAITING_STATES || (hasSize && !frame)) draw();
    },
    destroy() {
      isDestroyed = true;
      sizes.disconnect();
      fitting?.stop();
      cancelAnimationFrame(frame);
      board?.destroy?.();
    },
  };
}

/** Gives the board a room that is large enough to be laid out in, and shrinks that to the box. */
function enlarge(room, { width, height }) {
  const scale = Math.min(1, Math.min(width, height) / NARROWEST_LAYOUT_PX);
  Object.assign(room.style, { width: `${width / scale}px`, height: `${height / scale}px`, scale });
}

/** An inert board gets no keys of its own, but a renderer may listen to the whole page's. Meanwhile it cannot. */
function withoutKeys(run) {
  const targets = [window, document, document.body];
  for (const target of targets) {
    target.addEventListener = (type, ...rest) =>
      type.startsWith("key") ? undefined : EventTarget.prototype.addEventListener.call(target, type, ...rest);
  }
  try {
    run();
  } finally {
    for (const target of targets) delete target.addEventListener;
  }
}
