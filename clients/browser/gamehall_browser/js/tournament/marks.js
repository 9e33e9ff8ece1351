/** The small words and marks that all the tournament pages use. */
import { h } from "../dom.js";
import { playerLink } from "../names.js";
import { isLive, legPoints } from "./books.js";

const STATUSES = {
  open: ["Checking in", ""],
  running: ["Running", ".live"],
  paused: ["Paused", ""],
  finished: ["Finished", ".good"],
  cancelled: ["Cancelled", ".bad"],
};

/** A tournament's status. */
export const statusBadge = (status, isMatch) =>
  h(`span.badge${STATUSES[status][1]}`, isMatch && status === "open" ? "Not started" : STATUSES[status][0]);

/** What to call a tournament, which need not have a title. */
export const titleOf = (id, title, isMatch) => title || `${isMatch ? "Match" : "Tournament"} ${id}`;

/** The way to a tournament's stage. `name` tells it from others on the same page. */
export const stageLink = (id, name) =>
  h("a.button.to-stage", { href: `/tournaments/${id}/stage`, "aria-label": name && `Stage of ${name}` }, "Stage");

/** Points as a score sheet has them: 2.5 is "2½". */
export const score = (points) => (points % 1 ? `${Math.floor(points) || ""}½` : String(points));

/** "1 point" or "2½ points". */
export const inPoints = (points) => `${score(points)} ${points > 0 && points <= 1 ? "point" : "points"}`;

/** A cup's last rounds have names. At tables a round need not halve the field, so only the final has. */
export function roundName({ layout, head, hasTables }, round) {
  const names = hasTables ? ["Final"] : ["Final", "Semi-finals", "Quarter-finals"];
  return (layout === "bracket" && names[head.rounds - round]) || `Round ${round}`;
}

/** An entrant's name as a link. A default player leads to the house player that plays for it. */
export function entrantLink(books, entrant, shown = books.nameOf(entrant)) {
  const { name, house } = books.entrants[entrant];
  return books.isMatch ? playerLink(name, shown, books.head.id) : playerLink(house || name, shown);
}

/** Links to these entrants, with commas between them. */
export const entrantLinks = (books, entrants) =>
  entrants.map((entrant, index) => [index > 0 && ", ", entrantLink(books, entrant)]);

/** An entrant at a table, with a badge if it is a house player or is withdrawn. */
export function entrantName(books, entrant) {
  const { house, withdrawn } = books.entrants[entrant];
  return [entrantLink(books, entrant), (house || withdrawn) && h("span.badge", house ? "house" : "withdrawn")];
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

/**
 * One block of a long list: its `items`, the index of the `first`, and a `chooser` if there are other blocks.
 * @param {string} name The key in `choices` of the block's number.
 * @param {string} noun What the blocks count, as in "Places 1 to 16".
 */
export function blockOf(all, size, name, choices, noun) {
  const blocks = Array.from({ length: Math.ceil(all.length / size) }, (_, block) => [
    block,
    `${noun} ${block * size + 1} to ${Math.min((block + 1) * size, all.length)}`,
  ]);
  const block = Math.min(choices[name] ?? 0, blocks.length - 1);
  const first = block * size;
  const menu = blocks.length > 1 && chooser(name, `${noun} to show`, blocks, block);
  return { items: all.slice(first, first + size), first, chooser: menu };
}

/** Something wide, that the keyboard can scroll too. */
export const scroller = (label, content) =>
  h("div.scroll-x", { tabindex: 0, role: "group", "aria-label": label }, content);

/** Links to the pages before and after one page of the list at `path`. */
export function pager(path, page, more, total) {
  const link = (number, text) => h("a.button", { href: `${path}?page=${number}` }, text);
  const place = h("span.muted", `Page ${page} · ${total} in all`);
  const parts = [page > 1 && link(page - 1, "Newer"), place, more && link(more, "Older")];
  return h("nav.row", { "aria-label": "Pages" }, parts);
}
