/** What the leaderboards have in common. */

import { h } from "../dom.js";
import { count } from "../format.js";

const MEDALS = 3;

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
