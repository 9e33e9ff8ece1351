/** What the leaderboards have in common. */

import { get } from "../api.js";
import { h } from "../dom.js";
import { count } from "../format.js";

const MEDALS = 3;

/** A map from each kind that has ratings to its `top` rows. */
export async function leadersByKind(top, signal) {
  const rows = [];
  for (let page = 1; page; ) {
    const { ratings, more } = await get("/api/ratings", { top, page }, { signal });
    rows.push(...ratings);
    page = more;
  }
  return Map.groupBy(rows, ({ kind }) => kind);
}

export const rankMark = (rank) => h(rank <= MEDALS ? `span.rank.medal-${rank}` : "span.rank", count(rank));

/** For a leaderboard with nobody on it. */
export const howToBeRated = (heading) =>
  h(
    "div.empty.unrated",
    h("h2", heading),
    h(
      "p",
      "A player gets a rating by playing other registered players, in a tournament or by waiting in the queue. ",
      "Games with guests or house players are not rated.",
    ),
    h("p", "The organiser registers names with ", h("code", "gamehall players import"), "."),
  );
