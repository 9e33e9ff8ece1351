/** The whole ladder, with each rating and its error drawn on one scale. It may have 2,000 rows. */
import { h, update } from "../dom.js";
import { count } from "../format.js";
import { keyOf } from "./arena.js";
import { ticksFor } from "./scale.js";
import { entrantLink, kindBadge, ratingOf } from "./words.js";

const SEARCHED_FROM_ROWS = 15;
const LONG_FROM_ROWS = 150;
const ROWS_AT_ONCE = 100;
const KEY =
  "A bar is a rating's 95% interval, and an arrow means that it goes on beyond the scale. " +
  "A hollow dot is provisional: that version has yet to have all its games.";
const CLOSED_KEY = `${KEY} Once it has had its games after the deadline, it is rated by those alone.`;

/** `draw(ownName)` shows the arena's latest report. */
export function ladderCard(arena) {
  const search = h("input", { type: "search", placeholder: "Find an entrant", "aria-label": "Find an entrant" });
  const findOwn = h("button.button.small", { type: "button", hidden: true, onclick: showOwn }, "Find me");
  const [axis, body, note] = [h("th.interval", { "aria-hidden": true }), h("tbody"), h("p.muted.key")];
  const columns = [
    h("th.rank", "Rank"),
    h("th", "Entrant"),
    h("th.number", "Rating"),
    axis,
    h("th.number.minor", "Version"),
    h("th.number.minor", "Games"),
  ];
  const table = h("table", h("thead", h("tr", columns)), body);
  const scroller = h("div.rows", { tabindex: 0, role: "group", "aria-label": "The ladder's rows" }, table);
  const element = h(
    "section.card.ladder",
    { "aria-label": "Ladder" },
    h("header.section-head", h("h2", "Ladder"), h("div.row", findOwn, search)),
    scroller,
    note,
  );
  /** Each row's `element`, and what it has `shown`. */
  const lines = [];
  let own = "";
  let timer = 0;
  let ticks = [];

  function draw(ownName = own) {
    own = ownName;
    const { ladder } = arena.report;
    const wanted = keyOf(search.value.trim());
    const rows = wanted ? ladder.filter(({ name }) => keyOf(arena.inFull(name)).includes(wanted)) : ladder;
    drawScale(ladder);
    drawRows(rows);
    search.hidden = !wanted && ladder.length < SEARCHED_FROM_ROWS;
    findOwn.hidden = search.hidden || !own;
    const key = arena.report.is_closed ? CLOSED_KEY : KEY;
    update(note, rows.length ? key : wanted ? "No entrant has that in its name." : "Nobody has entered yet.");
  }

  function drawScale(ladder) {
    const ratings = ladder.map(({ rating }) => rating).filter((rating) => rating !== null);
    ticks = ratings.length ? ticksFor(Math.min(...ratings) - 50, Math.max(...ratings) + 50, 4) : [];
    const scale = { "--low": ticks[0], "--range": ticks.at(-1) - ticks[0], "--parts": ticks.length - 1 };
    if (ticks.length) for (const [name, value] of Object.entries(scale)) table.style.setProperty(name, value);
    update(
      axis,
      ticks.map((tick) => h("span", tick)),
    );
  }

  /**
   * A line keeps its place and is given another entrant, since moving lines costs more than changing their text.
   * Those in sight are drawn at once, and the others a few at a time, so that the page never stalls.
   */
  function drawRows(rows) {
    const focused = document.activeElement.closest("tr");
    const followed = focused?.parentElement === body ? rows.findIndex(({ name }) => name === focused.dataset.name) : -1;
    while (lines.length > rows.length) lines.pop().element.remove();
    while (lines.length < rows.length) lines.push({ element: body.appendChild(h("tr")), shown: "" });
    body.classList.toggle("long", rows.length >= LONG_FROM_ROWS);
    const { fullNames } = arena;
    const shownAt = (index) => {
      const row = rows[index];
      const beyond = { below: row.rating - row.error < ticks[0], above: row.rating + row.error > ticks.at(-1) };
      return { ...row, ...rounded(row), beyond, fullName: fullNames.get(row.name), isOwn: row.name === own };
    };
    const drawAt = (index) => drawLine(arena.id, lines[index], shownAt(index));
    let due = rows.map((_, index) => index);
    function drawSome() {
      const inSight = (rows.length * scroller.scrollTop) / scroller.scrollHeight || 0;
      due = due.sort((one, other) => Math.abs(one - inSight) - Math.abs(other - inSight));
      let drawn = 0;
      while (due.length && drawn < ROWS_AT_ONCE) drawn += drawAt(due.shift());
      timer = due.length && setTimeout(drawSome);
    }
    clearTimeout(timer);
    for (const index of [followed, rows.findIndex(({ name }) => name === own)]) if (index >= 0) drawAt(index);
    drawSome();
    lines[followed]?.element.querySelector("a").focus({ preventScroll: true });
  }

  function showOwn() {
    search.value = "";
    draw();
    const link = lines[arena.report.ladder.findIndex(({ name }) => name === own)]?.element.querySelector("a");
    link?.scrollIntoView({ block: "center" });
    link?.focus({ preventScroll: true });
  }

  search.addEventListener("input", () => draw());
  return { element, draw };
}

const rounded = ({ rating, error }) => rating !== null && { rating: Math.round(rating), error: Math.round(error) };

/** Says whether it had to be changed. */
function drawLine(arena, line, row) {
  if (line.shown === JSON.stringify(row)) return false;
  line.shown = JSON.stringify(row);
  const { name, fullName, kind, rank, rating, error, version, games, beyond, isOwn } = row;
  const isProvisional = row.is_provisional && rating !== null;
  const looks = [kind !== "person" && "fixed", isProvisional && "provisional", isOwn && "own"].filter(Boolean);
  Object.assign(line.element, { className: looks.join(" "), ariaCurrent: isOwn ? "true" : null });
  line.element.dataset.name = name;
  update(
    line.element,
    h("td.rank", rank && h("span", { "data-rank": rank }, rank)),
    h(
      "th",
      { scope: "row" },
      entrantLink(arena, name),
      fullName && h("bdi.muted", { title: fullName }, fullName),
      kindBadge(kind),
      isOwn && h("span.badge.good", "you"),
      isProvisional && h("span.badge.minor", "provisional"),
    ),
    h("td.number", ratingOf(row)),
    h(
      "td.interval",
      { "aria-hidden": true },
      rating !== null && h("span", { style: { "--rating": rating, "--error": error } }),
      rating !== null && [beyond.below && h("i.below"), beyond.above && h("i.above")],
    ),
    h("td.number.minor", version ?? "–"),
    h("td.number.minor", count(games)),
  );
  return true;
}
