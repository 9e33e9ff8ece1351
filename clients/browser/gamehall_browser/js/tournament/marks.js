/** The small words and marks that all the tournament pages use. */
import { h } from "../dom.js";
import { isLive, legPoints } from "./books.js";

const STATUSES = {
  open: ["Checking in", ""],
  running: ["Running", ".live"],
  paused: ["Paused", ""],
  finished: ["Finished", ".good"],
  cancelled: ["Cancelled", ".bad"],
};

/** A tournament's status. */
export const statusBadge = (status) => h(`span.badge${STATUSES[status][1]}`, STATUSES[status][0]);

/** What to call a tournament, which need not have a title. */
export const titleOf = (id, title) => title || `Tournament ${id}`;

/** Points as a score sheet has them: 2.5 is "2½". */
export const score = (points) => (points % 1 ? `${Math.floor(points) || ""}½` : String(points));

/** A cup's last rounds have names. */
export function roundName({ layout, head }, round) {
  const name = layout === "bracket" && ["Final", "Semi-finals", "Quarter-finals"][head.rounds - round];
  return name || `Round ${round}`;
}

/**
 * One game of a pairing, as a link if it was played or is under way.
 * @param {number|null} side Shows only the points of this side, 0 or 1. With null, both.
 */
export function gameMark(books, bout, leg, side = null) {
  const points = legPoints(bout, leg);
  // The games that a cancellation overtook never get a result.
  if (!points && (books.isOver || !isLive(bout))) return h("span.mark.due", { title: "No result" }, "·");
  const [first, second] = bout.entrants.map((entrant) => books.nameOf(entrant));
  const told = points
    ? `${first} ${bout.points.map(score).join("–")} ${second}: ${bout.reason.replaceAll("_", " ")}`
    : `Watch ${first} v ${second}`;
  const href = bout.game ? `/games/${bout.game}` : null;
  const attributes = { href, role: href ? null : "img", title: told, "aria-label": told };
  if (!points) return h("a.mark.playing", attributes, side === null ? "Live" : "●");
  const tag = href ? "a.mark" : "span.mark.unplayed";
  if (side === null) return h(tag, attributes, points.map(score).join("–"));
  return h(`${tag}.${["lost", "drawn", "won"][points[side] * 2]}`, attributes, score(points[side]));
}

/** A section of a tournament's page, with any controls beside its heading. */
export function section(key, heading, controls, ...content) {
  return h(
    `section.card.${key}`,
    { "data-key": key, "aria-label": heading },
    h("header.section-head", h("h2", heading), controls),
    ...content,
  );
}

/** A menu whose choice the page keeps, under `name`, across updates. `options` are [value, text]. */
export function chooser(name, label, options, chosen) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("select", { "data-choice": name, "aria-label": label }, options.map(option));
}

/** Something wide, that the keyboard can scroll too. */
export const scroller = (label, content) =>
  h("div.scroll-x", { tabindex: 0, role: "group", "aria-label": label }, content);
