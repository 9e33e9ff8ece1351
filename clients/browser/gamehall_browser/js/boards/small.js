/** A board that only shows a game, at whatever size its box has. */

import { hall } from "../api.js";
import { h } from "../dom.js";
import { loadBoard } from "./index.js";

/** Resolves to its `element`, `show(state)` and `destroy()`. The caller gives the element a width and a height. */
export async function smallBoard({ kind, players, options }) {
  const about = (await hall()).games[kind] ?? { seat_names: [], options: {} };
  const createBoard = await loadBoard(kind, about.renderer);
  const container = h("div");
  const seatNames = about.seat_names.slice(0, players.length);
  const board = createBoard(container, { seat: null, players, seatNames, options: options ?? about.options });
  return {
    element: h("div.small-board", { inert: true }, container),
    show: (state) => board.show({ ...state, can_act: false }),
    destroy: () => board.destroy?.(),
  };
}
