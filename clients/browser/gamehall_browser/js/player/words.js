/** Ratings and competitions, as players' pages and leaderboards give them. */

import { withQuery } from "../api.js";
import { title } from "../format.js";

const tenths = new Intl.NumberFormat("en", {
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
  signDisplay: "negative",
});

export const ratingText = (rating) => tenths.format(rating).replace("-", "−");

/** "27.4 ± 1.9", for a row of /api/ratings. */
export const skillText = ({ mu, sigma }) => `${ratingText(mu)} ± ${ratingText(sigma)}`;

/** `name` is a player whose row is to be shown. */
export const leaderboardPath = (kind, name) => withQuery(`/leaderboards/${encodeURIComponent(kind)}`, { name });

/** What to call a tournament or a match, which need not have a title. */
export const eventTitle = (event) => event.title || `${title(event.game)} ${event.match ? "match" : event.format}`;
