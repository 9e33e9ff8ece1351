/** What a tournament's page shows of a match, under its heading. */
import { h, stylesheet } from "../dom.js";
import { gamesCard } from "./games.js";
import { samenessNotice, scoreCard } from "./score.js";
import { forfeitsCard, rankingCard } from "./tables.js";
import { termsCard } from "./terms.js";

await stylesheet("/static/css/pages/match.css");

export function matchSections(books, choices, boards) {
  if (!books.head.tally) return termsCard(books);
  return [
    samenessNotice(books),
    books.entrants.length > 2 && rankingCard(books),
    scoreCard(books, choices),
    boards,
    h(
      "div.match-details",
      { "data-key": "details" },
      h("div.stack", termsCard(books), forfeitsCard(books)),
      gamesCard(books),
    ),
  ];
}
