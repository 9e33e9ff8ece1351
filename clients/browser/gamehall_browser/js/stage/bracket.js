/** The last rounds of a cup for two, with a box for each tie. */

import { h } from "../dom.js";
import { roundName, score } from "../tournament/marks.js";
import { bestOf } from "./fit.js";
import { nameOf } from "./names.js";
import { entrantIn, lines, placed, tieAt } from "./ties.js";

const TIE_EMS = 3;
const SCORE_EMS = 3;
const GAP_EMS = 1.2;
/** In a tall and narrow box each tie stands between the two that feed it, and only so far to their right. */
const INDENT_EMS = 2.2;

export function bracket(known, first, { nameEms, playing }) {
  const rounds = known.head.rounds - first + 1;
  const ties = 2 ** (rounds - 1);
  const tieEms = nameEms + SCORE_EMS;
  const layouts = [
    { ems: rounds * tieEms + (rounds - 1) * GAP_EMS, lines: ties * (TIE_EMS + 0.5) },
    { ems: tieEms + (rounds - 1) * INDENT_EMS, lines: (2 * ties - 1) * (TIE_EMS + 0.35), isIndented: true },
  ];

  function draw({ fontPx, height: leastHeight, isIndented }, box) {
    const height = box.height < Infinity ? Math.min(box.height, leastHeight * 1.6) : leastHeight;
    const tieHeight = TIE_EMS * fontPx;
    const besides = (rounds - 1) * (isIndented ? INDENT_EMS : GAP_EMS) * fontPx;
    const width = Math.min((box.width - besides) / (isIndented ? 1 : rounds), (tieEms + 5) * fontPx);
    const stride = rounds > 1 ? Math.min((box.width - width) / (rounds - 1), width + 2 * GAP_EMS * fontPx) : 0;
    const pitch = ties > 1 ? (height - tieHeight) / (ties - 1) : 0;
    const middle = (depth, board) => tieHeight / 2 + pitch * ((board + 0.5) * 2 ** depth - 0.5);
    const [boxes, paths] = [[], []];
    for (let depth = 0; depth < rounds; depth++) {
      for (let board = 0; board < ties >> depth; board++) {
        const tie = tieAt(known, first + depth, board);
        const [left, y] = [depth * stride, middle(depth, board)];
        boxes.push(tieBox(tie, first + depth, placed(left, y - tieHeight / 2, width, tieHeight)));
        if (depth === rounds - 1) continue;
        const bend = left + width + Math.min(Math.abs(stride - width), stride, 2 * GAP_EMS * fontPx) / 2;
        const path = `M${left + width} ${y}H${bend}V${middle(depth + 1, board >> 1)}H${left + stride + width / 2}`;
        paths.push({ path, isTaken: Number.isInteger(tie.winner) });
      }
    }
    const style = { fontSize: `${fontPx}px`, height: `${height}px` };
    return h("div.tree", { style }, lines(paths, box.width, height), boxes);
  }

  function tieBox(tie, round, style) {
    const isFinal = round === known.head.rounds;
    const label = { role: "group", "aria-label": roundName(known, round), style };
    const tag = `div.tie-box${isFinal ? ".final" : ""}${tie.match ? "" : ".to-come"}`;
    return h(tag, label, tie.sides.map((slot) => side(tie, slot, isFinal)));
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
