/** The small words, marks and links that all of an arena's pages use. */
import { withQuery } from "../api.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { nameLink } from "../names.js";

const local = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
});

export const FAILURES = { crash: "crash", timeout: "time-out", illegal_move: "illegal move" };

/** What to call an arena, which need not have a title. */
export const titleOf = ({ id, title }) => title || `Arena ${id}`;

export const entrantPath = (arena, name) => withQuery(`/arenas/${arena}/entrant`, { name });

/** A name as a link to its entrant's page. */
export const entrantLink = (arena, name, shown = name) => nameLink(entrantPath(arena, name), shown);

export const gamePath = (arena, game, name) => withQuery(`/arenas/${arena}/games/${game}`, { name });

/** For an `ArenaSummary`. */
export function stateBadges({ is_closed: isClosed, is_paused: isPaused, is_settled: isSettled }) {
  const closed = isSettled ? h("span.badge.good", "Finished") : h("span.badge", "Closed");
  return [isClosed ? closed : h("span.badge.live", "Open"), isPaused && [" ", h("span.badge.bad", "Paused")]];
}

/** Sets a fixed mark apart from the people. */
export const kindBadge = (kind) => kind !== "person" && h("span.badge.fixed", kind);

/** "1523 ± 41", or a dash without a rating. */
export function ratingOf({ rating, error }) {
  return rating === null ? "–" : [Math.round(rating), h("small.muted", ` ± ${Math.round(error)}`)];
}

/** In the visitor's own time zone, which it names. */
export const localTime = (iso) => h("time", { datetime: iso }, local.format(new Date(iso)));

/** "12 days 4 h" or "3 h 5 min", rounded down. */
export function span(ms) {
  const [days, hours, minutes] = [ms / 86400000, (ms / 3600000) % 24, (ms / 60000) % 60].map(Math.floor);
  if (days) return `${count(days, "day")} ${hours} h`;
  if (hours) return `${hours} h ${minutes} min`;
  return minutes ? `${minutes} min` : "Under a minute";
}

/** "12 kB" or "3.4 MB". */
export const size = (bytes) =>
  bytes < 1 << 20 ? `${Math.ceil(bytes / 1024)} kB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;

/** Figures under their labels, from `[label, value]` pairs. */
export const figures = (pairs) =>
  h(
    "dl.figures",
    pairs.filter(Boolean).map(([label, value]) => h("div", h("dt", label), h("dd", value))),
  );

/** A button that `update` may keep. `key` names all that `onclick` depends on. */
export const action = (look, key, text, onclick, label) =>
  h(`button.button${look}`, { type: "button", "data-key": key, "aria-label": label, onclick }, text);
