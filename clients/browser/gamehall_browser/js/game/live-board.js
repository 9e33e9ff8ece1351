/** Live games as small boards, each of which leads to its game's page. */

import { smallBoard } from "../boards/small.js";
import { h } from "../dom.js";
import { playerLink } from "../names.js";
import { watchGame } from "./watcher.js";

/**
 * Returns an `element` and `show(games)`, which takes entries of /api/live. Boards of games that stay are kept, so
 * put the element in the page once, and never through `update`.
 */
export function liveBoards(signal) {
  const element = h("ul.live-boards");
  const shown = new Map();

  function add(entry) {
    const leaving = new AbortController();
    const link = h("a", { href: `/games/${entry.game}`, "aria-label": `Watch game ${entry.game}` });
    const item = element.appendChild(h("li", link, entry.players.map((name) => playerLink(name))));
    smallBoard(entry).then((board) => {
      link.append(board.element);
      watchGame(entry.game, { onState: board.show }, AbortSignal.any([signal, leaving.signal]));
    });
    return () => {
      leaving.abort();
      item.remove();
    };
  }

  return {
    element,
    show(games) {
      for (const [game, remove] of shown) if (!games.some((each) => each.game === game) && shown.delete(game)) remove();
      for (const entry of games) if (!shown.has(entry.game)) shown.set(entry.game, add(entry));
    },
  };
}
