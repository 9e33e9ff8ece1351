/** A tournament's or a match's live games, as small boards. */
import { liveBoards } from "../game/live-board.js";
import { playerPath } from "../names.js";
import { isLive } from "./books.js";
import { section } from "./marks.js";

const MAX_BOARDS = 6;

/** Returns a section that the page keeps as it is, and `show(books)`. The section is hidden until it has a board. */
export function liveGames(signal) {
  let books = null;
  const boards = liveBoards(signal, {
    most: MAX_BOARDS,
    keep: true,
    nameOf: (name) => books.fullNames.get(name) ?? name,
    pathOf: (name) => playerPath(name, books.isMatch && books.head.id),
    caption: ({ game }) => `Game ${game}`,
  });
  return {
    element: section("live-games", "Boards", null, boards.element),
    show(latest) {
      books = latest;
      boards.show(books.isOver ? [] : liveNumbers(books).map((game) => ({ game })));
    },
  };
}

function liveNumbers({ isMatch, playing = [], matches }) {
  return isMatch ? playing : matches.flatMap(({ bouts }) => bouts.filter(isLive).map(({ game }) => game));
}
