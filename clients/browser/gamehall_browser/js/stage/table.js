/** The standings, in as many columns as make the type largest. */

import { h } from "../dom.js";
import { score } from "../tournament/marks.js";
import { inColumns } from "./fit.js";
import { nameOf } from "./names.js";

const LINE_EMS = 1.5;
const DIGIT_EMS = 0.66;
/** A small table that has the room gives each row a second line, with its points in each round. */
const WITH_ROUNDS = { lineEms: 2.7, roundEms: 1.25, mostRows: 12 };

/** A sheet, as `panel.js` describes it. */
export function table(known, { nameEms, playing }) {
  const { standings: rows, spec, head, rankedAfter } = known;
  const isByMean = known.ranked_by !== "points";
  const digits = (number) => String(Math.ceil(number)).length;
  // The widths follow from what could be scored, since what has been would make the table jump.
  const mostInRound = spec.games_per_pairing * (spec.seats - 1);
  const total = digits(mostInRound * head.rounds);
  const widths = {
    rank: digits(rows.length) * DIGIT_EMS,
    gain: (digits(mostInRound) + 2) * DIGIT_EMS * 0.8,
    points: (isByMean ? 2 * total + 1.5 : total + 1.3) * DIGIT_EMS,
  };
  const ems = nameEms + widths.rank + widths.gain + widths.points + 2.4;
  const hasLeaders = rankedAfter > 0 && rows.slice(0, 4).some((row) => row.rank > 1);
  const line = (row, hasRounds) =>
    h(
      `li${playing.has(row.entrant) ? ".playing" : ""}${hasLeaders && row.rank === 1 ? ".leader" : ""}`,
      { "data-key": row.entrant },
      h("span.rank", row.rank),
      nameOf(known, row.entrant),
      remark(row) ?? h("span.gain", { "data-gain": row.gained }, !known.isOver && !hasRounds && gain(row)),
      h("span.points", score(row.points), isByMean && h("small", `/${row.games}`)),
      hasRounds && byRound(known, row.entrant),
    );
  const ranking = rankedAfter > 0 && !known.isOver && `ranked after round ${rankedAfter}`;
  return {
    heading: known.head.status === "finished" ? "Final standings" : "Standings",
    note: [isByMean && "by points per game", ranking].filter(Boolean).join(", "),
    fit(box) {
      const plain = inColumns(rows.length, ems, LINE_EMS, box);
      if (rows.length > WITH_ROUNDS.mostRows || head.rounds < 2 || isByMean) return plain;
      const roundsEms = widths.rank + 1 + head.rounds * (WITH_ROUNDS.roundEms + 0.4 * (digits(mostInRound) - 1));
      const full = inColumns(rows.length, Math.max(ems, roundsEms), WITH_ROUNDS.lineEms, box);
      return full.fontPx >= 0.9 * plain.fontPx ? { ...full, hasRounds: true } : plain;
    },
    draw(layout, box) {
      const style = Object.fromEntries(Object.entries(widths).map(([part, width]) => [`--${part}`, `${width}em`]));
      const tag = `ol.showing-columns.showing-table${layout.hasRounds ? ".with-rounds" : ""}`;
      const lines = rows.map((row) => line(row, layout.hasRounds));
      return h(tag, { style: { ...style, ...columnStyle(layout, box) } }, lines);
    },
  };
}

/** The style of a list that `inColumns` has laid out. Its lines spread a little if there is room. */
export function columnStyle({ columns, rows, fontPx, height }, box) {
  const spread = box.height < Infinity ? Math.min(box.height, height * 1.3) : height * 1.1;
  return { "--columns": columns, "--rows": rows, fontSize: `${fontPx}px`, height: `${spread}px` };
}

function byRound(known, entrant) {
  const mark = (_, index) => {
    const matches = known.rounds[index] ?? [];
    const isBye = (match) => match.bouts.length === 0 && known.sidesOf(match).includes(entrant);
    if (matches.some(isBye)) return h("span", { title: "Bye" }, known.byePoints ? score(known.byePoints) : "–");
    const bouts = matches.flatMap((match) => match.bouts);
    const own = bouts.filter(({ points, entrants }) => points && entrants.includes(entrant));
    if (own.length === 0) return h("span");
    const points = own.reduce((sum, bout) => sum + bout.points[bout.entrants.indexOf(entrant)], 0);
    const half = (own.length * (known.spec.seats - 1)) / 2;
    return h(points > half ? "span.good" : points < half ? "span.bad" : "span", score(points));
  };
  const marks = Array.from({ length: known.head.rounds }, mark);
  return h("span.by-round", { role: "group", "aria-label": "Points in each round" }, marks);
}

const gain = ({ gained }) => gained !== null && `+${score(gained)}`;

function remark({ cheated, withdrawn }) {
  return cheated || withdrawn ? h(`span.remark${cheated ? ".bad" : ""}`, cheated ? "cheated" : "withdrew") : null;
}
