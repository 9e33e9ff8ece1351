// Which board draws a game: one of ours, the game's own renderer, or the plain view.

import { hall } from "../api.js";
import { h } from "../dom.js";
import { allGames } from "../hosted.js";
import createPlainBoard from "./plain.js";

const BUILT_IN = ["battle", "chess", "corral", "go", "tictactoe"];

/** Whether the site has a board of its own for a kind of game. */
export const isBuiltIn = (kind) => BUILT_IN.includes(kind);

/** The `act` of a board whose viewer has no seat. */
export const refuseToAct = () => Promise.reject(new Error("this board only shows the game"));

/** A kind's entry in /api/hall. A stored game may be of a kind that is not hosted, or no longer installed. */
export async function describeKind(kind) {
  return allGames(await hall())[kind] ?? { seat_names: [], options: {} };
}

/**
 * The `createBoard` function for a kind of game. Its boards never throw: the plain view takes over from one that does.
 * @param renderer The URL of the game's own module, if it has one.
 */
export async function loadBoard(kind, renderer) {
  const url = isBuiltIn(kind) ? `./${kind}.js` : renderer;
  if (!url) return createPlainBoard;
  try {
    const { default: createBoard } = await import(url);
    return (container, setting) => guarded(createBoard, container, setting);
  } catch (error) {
    return (container, setting) => fallBack(error, container, setting);
  }
}

function guarded(createBoard, container, setting) {
  let board;
  let whole;
  const destroy = () => {
    try {
      board?.destroy?.();
    } catch (error) {
      console.warn(error);
    }
  };
  try {
    board = createBoard(container, setting);
  } catch (error) {
    return fallBack(error, container, setting);
  }
  return {
    destroy,
    show(state) {
      if ("view" in state) whole = state;
      try {
        board.show(state);
      } catch (error) {
        destroy();
        board = fallBack(error, container, setting);
        board.show({ view: whole?.view, ...state });
      }
    },
  };
}

function fallBack(error, container, setting) {
  console.warn(error);
  const plain = h("div");
  container.replaceChildren(h("p.notice", `This game's board failed (${error}), so here is the plain view.`), plain);
  return createPlainBoard(plain, setting);
}
