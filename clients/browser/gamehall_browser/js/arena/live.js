/** A row of an arena's games as they are played. */
import { get } from "../api.js";
import { h } from "../dom.js";
import { liveBoards } from "../game/live-board.js";
import { entrantPath } from "./words.js";

const MAX_BOARDS = 4;

/** Its `element` is hidden until the first game. Then it stays, so that the ladder below it does not jump. */
export function liveCard(arena, signal) {
  const boards = liveBoards(signal, {
    most: MAX_BOARDS,
    keep: true,
    pathOf: (name) => entrantPath(arena.id, name),
    caption: ({ game }) => `game ${game}`,
  });
  const all = h("a", { href: `/games?arena=${arena.id}` }, "All games");
  const header = h("header.section-head", h("h2", "Latest games"), all);
  return {
    element: h("section.card.latest-games", { "aria-label": "Latest games" }, header, boards.element),
    async refresh() {
      const { id, game: kind, is_settled: isSettled } = arena.report;
      if (isSettled) return;
      const { games } = await get("/api/live", { kind }, { signal });
      boards.show(games.filter((each) => each.arena === id));
    },
  };
}
