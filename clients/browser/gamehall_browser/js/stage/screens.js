/** The screens before the first round and after the last. */

import { h, svg } from "../dom.js";
import { emblem } from "../emblems.js";
import { count } from "../format.js";
import { pointsOf } from "../tournament/books.js";
import { inPoints, roundName } from "../tournament/marks.js";
import { inColumns } from "./fit.js";
import { byAlphabet, nameOf, roomiestNameEms } from "./names.js";
import { columnStyle } from "./table.js";
import { tieBreak } from "./words.js";

const MOST_WINNERS_NAMED = 6;
const TIE_BREAKS = { buchholz: "Buchholz", sonneborn_berger: "Sonneborn-Berger" };
const CONFETTI = 70;
const CUP =
  "M14 6h20v4h8v5c0 6-4 10-9.5 10.7A10 10 0 0 1 26 31v5h5l2 6H15l2-6h5v-5a10 10 0 0 1-6.5-5.3C10 25 6 21 6 15v-5h8z" +
  "M9 13v2c0 3.5 2 6.3 5.1 7.3L14 13zM39 13h-5l-.1 9.3C37 21.3 39 18.5 39 15z";

/** The field, in the room that the title leaves. While the tournament is open, it shows who has checked in. */
export function field(known, box) {
  const isOpen = known.head.status === "open";
  const fit = (nameEms) => inColumns(known.field.length, nameEms + 2.2, 1.6, box);
  const layout = fit(roomiestNameEms(known, box.legiblePx, (nameEms) => fit(nameEms).fontPx));
  const width = `${Math.min(box.width, (layout.ems + 2 * layout.columns) * layout.fontPx)}px`;
  const entry = (entrant) => {
    const isHere = known.here.has(entrant);
    const mark = isOpen && h("span.presence", { role: "img", "aria-label": isHere ? "here" : "not here" });
    return h(isOpen && !isHere ? "li.absent" : "li", mark, nameOf(known, entrant));
  };
  const style = { ...columnStyle(layout, box), width };
  const entries = byAlphabet(known, known.field).map(entry);
  return h("ul.showing-columns.field-list", { "aria-label": "Entrants", style }, entries);
}

/** The title, and the buttons that begin the showing. */
export function opening(known, title, facts, isUnderWay) {
  const { head, spec } = known;
  const button = (tag, command, text) => h(tag, { type: "button", "data-command": command, "data-key": command }, text);
  const here = known.field.filter((entrant) => known.here.has(entrant)).length;
  const turnout = `Check-in: ${here} of ${spec.size ?? known.field.length} here`;
  return [
    emblem(spec.game),
    h("h1", title),
    h("p.facts", facts, head.rounds > 0 && ` · ${count(head.rounds, "round")}`),
    head.status === "open"
      ? h("p.turnout", { role: "status" }, turnout)
      : h(
          "p.begin",
          button("button.button.primary", "play", "Begin"),
          isUnderWay && button("button.button", "catchUp", "Catch up with the present"),
        ),
  ];
}

/** The winner, or why there is none. */
export function closing(known) {
  const { head, standings } = known;
  if (head.status === "cancelled") {
    const when = head.round > 0 ? `It stopped in ${stoppedIn(known)}, and has no winner.` : "It never began.";
    return h("div.ceremony", h("h2.champions", "The tournament was cancelled"), h("p.facts", when));
  }
  const ranked = standings.filter((row) => !row.cheated && !row.no_show);
  const first = ranked.filter((row) => row.rank === 1 && (known.layout !== "bracket" || row.merit >= head.rounds));
  if (first.length === 0) return h("div.ceremony", h("h2.champions", "The tournament has no winner"));
  const named = first.length > MOST_WINNERS_NAMED ? [] : first.map(({ entrant }) => entrant);
  const crowd = `${first.length} entrants`;
  const lines = named.length > 1 ? 1 : 2;
  const letters = Math.max(crowd.length, ...named.map((entrant) => lineLetters(known.nameOf(entrant), lines)));
  const style = { "--letters": letters, "--names": named.length || 1 };
  const runnersUp = ranked.filter(({ rank }) => rank === 2 || rank === 3);
  return h(
    "div.ceremony",
    confetti(),
    svg("svg.trophy", { viewBox: "0 0 48 48", "aria-hidden": true }, svg("path", { d: CUP, "fill-rule": "evenodd" })),
    h("h2", first.length > 1 ? "Joint winners" : "Winner"),
    h("p.champions", { style }, named.length > 0 ? named.map((entrant) => nameOf(known, entrant)) : crowd),
    h("p.facts", achievement(known, first)),
    decider(known) && h("p.facts", decider(known)),
    first.length < 3 && runnersUp.length <= 3 && h("ol.runners-up", runnersUp.map((row) => runnerUp(known, row))),
  );
}

const stoppedIn = (known) => roundName(known, known.head.round).toLowerCase().replace(/^(?!round)/, "the ");

function runnerUp(known, row) {
  const lead = leadOf(known, row);
  const parts = [h("span.medal", row.rank), nameOf(known, row.entrant), lead && h("span.remark", lead)];
  return h("li", { "data-rank": row.rank }, parts);
}

/** The length of a line that shows a name whole on so many lines. It is broken only between words. */
function lineLetters(name, lines) {
  const longestWord = Math.max(...name.split(" ").map((word) => word.length));
  return Math.max(longestWord, Math.min(name.length, Math.ceil(name.length / lines + longestWord / 2)));
}

function achievement(known, first) {
  const [row] = first;
  const total = [inPoints(row.points), leadOf(known, row)].filter(Boolean).join(", ");
  return [known.ranked_by === "points" && total, first.length === 1 && recordOf(row)].filter(Boolean).join(" · ");
}

function recordOf({ wins, draws, losses, places, games }) {
  if (!places) return `won ${wins}, drew ${draws}, lost ${losses}`;
  return `won ${wins} of ${count(games, "game")}${draws > 0 ? `, and shared first place in ${draws}` : ""}`;
}

/** The tie-break that puts a row of a table above the next one, if they are otherwise level. */
function leadOf({ layout, standings }, row) {
  const next = standings.find(({ rank }) => rank > row.rank);
  if (layout === "bracket" || next?.merit !== row.merit) return "";
  const name = Object.keys(row.tie_breaks).find((each) => row.tie_breaks[each] !== next.tie_breaks[each]);
  return name ? `ahead on ${TIE_BREAKS[name] ?? name.replaceAll("_", " ")}` : "";
}

/** How a cup's final was decided, if its best were level on points. */
function decider(known) {
  const final = known.layout === "bracket" && known.rounds.at(-1)[0];
  const [best, second] = final ? pointsOf(final).sort((a, b) => b - a) : [];
  return final && best === second && tieBreak(known, final).split(/(?<=\.) /)[0];
}

/** Scattered without chance, so that drawing it again moves nothing. */
function confetti() {
  const piece = (_, index) => {
    const [x, lag] = [(index * 0.7549) % 1, (index * 0.5698) % 1];
    return h("i", { style: { "--x": x, "--lag": lag, background: `var(--seat-${index % 6})` } });
  };
  return h("div.confetti", { "aria-hidden": true }, Array.from({ length: CONFETTI }, piece));
}
