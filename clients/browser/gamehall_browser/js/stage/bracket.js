/** The last rounds of a cup for two, with a box for each tie. */

import { h } from "../dom.js";
import { roundName, score } from "../tournament/marks.js";
import { bestOf } from "./fit.js";
import { nameOf } from "./names.js";
import { entrantIn, lines, placed, tieAt } from "./ties.js";

/** A box has the name of its round above its two sides. */
const TIE_EMS = 3.9;
const SCORE_EMS = 2.4;
const GAP_EMS = 1.1;
const BETWEEN_TIES_EMS = 0.5;
/** Where two boxes stand side by side, a longer name is shortened so that the boards keep their room. */
const PAIRED_NAME_EMS = 7.5;
/** How much wider than it must be a box may become, and how much higher the whole. */
const SPARE_EMS = 7;
const SPREAD = 1.3;

export function bracket(known, first, { nameEms, playing }) {
  const rounds = known.head.rounds - first + 1;
  const ties = 2 ** (rounds - 1);
  const tieEms = nameEms + SCORE_EMS;
  const span = (count, ems, gapEms) => count * ems + (count - 1) * gapEms;
  const pairedEms = span(2, Math.min(nameEms, PAIRED_NAME_EMS) + SCORE_EMS, BETWEEN_TIES_EMS);
  const layouts = [
    { ems: span(rounds, tieEms, GAP_EMS), lines: span(ties, TIE_EMS, BETWEEN_TIES_EMS), shape: leftToRight },
    { ems: ties > 2 ? pairedEms : tieEms, lines: span(2 * rounds - 1, TIE_EMS, GAP_EMS), shape: towardsTheMiddle },
  ];

  /** For a wide panel: a column for each round. */
  function leftToRight(room, fontPx) {
    const width = Math.min((room.width - (rounds - 1) * GAP_EMS * fontPx) / rounds, (tieEms + SPARE_EMS) * fontPx);
    return {
      place: (depth, board) => ({
        x: spreadOver(room.width, width, depth, rounds),
        y: spreadOver(room.height, TIE_EMS * fontPx, (board + 0.5) * 2 ** depth - 0.5, ties),
        width,
      }),
      join: (from, to) => `M${from.x} ${from.y}H${(from.x + to.x) / 2}V${to.y}H${to.x}`,
    };
  }

  /** For a narrow one: the upper half of the draw leads down to the final, and the lower half up. */
  function towardsTheMiddle(room, fontPx) {
    return {
      place(depth, board) {
        const abreast = Math.max(1, ties >> (depth + 1));
        const row = board < abreast ? depth : 2 * rounds - 2 - depth;
        const fitting = (room.width - (abreast - 1) * BETWEEN_TIES_EMS * fontPx) / abreast;
        const width = Math.min(fitting, (tieEms + SPARE_EMS) * fontPx);
        const x = spreadOver(room.width, width, board % abreast, abreast);
        return { x, y: spreadOver(room.height, TIE_EMS * fontPx, row, 2 * rounds - 1), width };
      },
      join: (from, to) => `M${from.x} ${from.y}V${(from.y + to.y) / 2}H${to.x}V${to.y}`,
    };
  }

  function draw({ fontPx, height: leastHeight, shape }, box) {
    const height = box.height < Infinity && rounds > 1 ? Math.min(box.height, leastHeight * SPREAD) : leastHeight;
    const { place, join } = shape({ width: box.width, height }, fontPx);
    const tieHeight = TIE_EMS * fontPx;
    const [boxes, paths] = [[], []];
    for (let depth = 0; depth < rounds; depth++) {
      for (let board = 0; board < ties >> depth; board++) {
        const [tie, at] = [tieAt(known, first + depth, board), place(depth, board)];
        boxes.push(tieBox(tie, first + depth, placed(at.x - at.width / 2, at.y - tieHeight / 2, at.width, tieHeight)));
        if (depth === rounds - 1) continue;
        paths.push({ path: join(at, place(depth + 1, board >> 1)), isTaken: Number.isInteger(tie.winner) });
      }
    }
    const style = { fontSize: `${fontPx}px`, height: `${height}px` };
    return h("div.tree", { style }, lines(paths, box.width, height), boxes);
  }

  function tieBox(tie, round, style) {
    const isFinal = round === known.head.rounds;
    const name = roundName(known, round).replace(/s$/, "");
    return h(
      `div.tie-box${isFinal ? ".final" : ""}${tie.match ? "" : ".to-come"}`,
      { role: "group", "aria-label": name, style },
      h("span.tie-round", { "aria-hidden": true }, name),
      tie.sides.map((slot) => side(tie, slot, isFinal)),
    );
  }

  function side({ match, sides, winner }, slot, isFinal) {
    if (slot === undefined) return h("div.contestant", h("span.visually-hidden", "To be decided"));
    if (slot === null) return h("div.contestant", h("span.muted", sides.some(Number.isInteger) ? "Bye" : "Nobody"));
    const entrant = entrantIn(known, match, slot);
    const fate = winner === undefined ? (playing.has(entrant) ? ".playing" : "") : winner === slot ? ".won" : ".lost";
    const hasScore = match?.bouts.some((bout) => bout.points);
    return h(
      `div.contestant${fate}`,
      nameOf(known, entrant),
      winner === slot && h("span.visually-hidden", isFinal ? " wins" : " goes through"),
      winner === slot && known.tieAt(match) && h("span.remark", "coin"),
      hasScore && h("span.points", score(known.scoreOf(match, slot))),
    );
  }

  return { fit: (box) => bestOf(layouts, box), draw };
}

/** The middle of one of `count` things of a size, which are spread from edge to edge of a length. */
const spreadOver = (length, size, index, count) =>
  count > 1 ? size / 2 + ((length - size) * index) / (count - 1) : length / 2;
