/** The first few of each leaderboard. */

import { h } from "../dom.js";
import { count, title } from "../format.js";
import { playerLink } from "../names.js";
import { leadersByKind } from "../player/rated.js";
import { leaderboardPath, ratingText } from "../player/words.js";

const MAX_LEADERS = 5;
const MAX_BOARDS = 6;

/** What their `panel` shows, in the order of `kinds`. */
export async function leaders(kinds, signal) {
  const byKind = await leadersByKind(MAX_LEADERS, signal);
  const shown = kinds.filter((kind) => byKind.has(kind)).slice(0, MAX_BOARDS);
  return {
    aside: h("a", { href: "/leaderboards" }, "All leaderboards"),
    body:
      shown.length > 0
        ? h("div.short-tables", shown.map((kind) => table(kind, byKind.get(kind))))
        : h("p.empty", "Ratings appear here once registered players have met."),
  };
}

function table(kind, ratings) {
  const whole = h("a", { href: leaderboardPath(kind), title: `The full leaderboard of ${title(kind)}` }, title(kind));
  const row = ({ rank, name, rating, games }) =>
    h(
      "tr",
      { "data-key": name },
      h("td.rank", rank),
      h("td", playerLink(name)),
      h("td.number", { title: count(games, "game") }, ratingText(rating)),
    );
  return h(
    "table",
    { "data-key": kind },
    h("colgroup", h("col.ranks"), h("col"), h("col.ratings")),
    h("thead", h("tr", h("th", { colspan: 2 }, whole), h("th.number", "Rating"))),
    h("tbody", ratings.map(row)),
  );
}
