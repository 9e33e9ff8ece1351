/**
 * The whole draw of a large cup for two. Each name stands once, and lines lead from it through the rounds. The draw is
 * cut into sections, which face each other in pairs.
 */

import { h } from "../dom.js";
import { bestOf } from "./fit.js";
import { nameOf } from "./names.js";
import { entrantIn, lines, placed, winnerAt } from "./ties.js";

const LINE_EMS = 1.32;
const ROUND_EMS = 0.45;
const WIDEST_ROUND_EMS = 1.6;
const PADDING_EMS = 0.9;
const SECTIONS = [1, 2, 4, 8];

export function wholeDraw(known, { nameEms, playing }) {
  const [opening] = known.rounds;
  const rowsOf = (matches) => matches.flatMap(({ slots }) => slots).filter((slot) => slot !== null).length;
  const layouts = SECTIONS.map((sections) => {
    const size = opening.length / sections;
    const parts = Array.from({ length: sections }, (_, part) => opening.slice(part * size, (part + 1) * size));
    const depth = Math.log2(size) + 1;
    const rows = Math.max(...parts.map(rowsOf));
    // A little space sets each tie of the first round apart from the next.
    const height = (rows + 0.2 * size) * LINE_EMS;
    return { parts, depth, ems: sections * (nameEms + PADDING_EMS + (depth + 1) * ROUND_EMS), lines: height };
  });
  const latest = new Map(known.matches.flatMap((match) => match.slots.map((slot) => [slot, match])));

  function draw({ parts, depth, fontPx, height: leastHeight }, box) {
    const height = box.height < Infinity ? Math.min(box.height, leastHeight * 1.7) : leastHeight * 1.1;
    const across = box.width / parts.length;
    const spare = across - (nameEms + PADDING_EMS) * fontPx;
    const stride = Math.min(spare / (depth + 1), WIDEST_ROUND_EMS * fontPx);
    const nameWidth = across - stride * (depth + 1);
    const [names, paths] = [[], []];

    parts.forEach((matches, part) => {
      const isMirrored = part % 2 === 1;
      const xAt = (round) => part * across + (isMirrored ? (depth + 1 - round) * stride : nameWidth + round * stride);
      const pitch = height / (rowsOf(matches) + 0.2 * matches.length);
      let top = -0.1 * pitch;
      const leaf = (slot) => {
        const left = isMirrored ? xAt(0) : part * across;
        names.push(contestant(slot, isMirrored, placed(left, top, nameWidth, pitch)));
        top += pitch;
        return { y: top - pitch / 2, slot };
      };
      /** Draws a tie and all that feed it, and gives the height at which its winner leaves it. */
      const tie = (round, board) => {
        if (round === 1) top += 0.2 * pitch;
        const slots = opening[board]?.slots.filter((slot) => slot !== null);
        const feeders = round === 1 ? slots.map(leaf) : [0, 1].map((half) => tie(round - 1, 2 * board + half));
        const y = (feeders[0].y + feeders.at(-1).y) / 2;
        const winner = winnerAt(known, round, board);
        for (const { y: from, slot } of feeders) {
          const isIn = Number.isInteger(slot);
          paths.push({ path: `M${xAt(round - 1)} ${from}H${xAt(round)}`, isTaken: isIn && isStillIn(slot) });
          paths.push({ path: `M${xAt(round)} ${from}V${y}`, isTaken: isIn && slot === winner && isStillIn(slot) });
        }
        return { y, slot: winner };
      };
      const { y } = tie(depth, part);
      paths.push({ path: `M${xAt(depth)} ${y}H${xAt(depth + 1)}V${height / 2}`, isTaken: false });
    });
    const style = { fontSize: `${fontPx}px`, height: `${height}px` };
    return h("div.tree.whole", { style }, lines(paths, box.width, height), names);
  }

  function isStillIn(slot) {
    const { round, board } = latest.get(slot);
    return [undefined, slot].includes(winnerAt(known, round, board - 1));
  }

  function contestant(slot, isMirrored, style) {
    const match = latest.get(slot);
    const entrant = entrantIn(known, match, slot);
    const isThrough = match.bouts.length > 0 && winnerAt(known, known.head.round, match.board - 1) === slot;
    const fate = !isStillIn(slot) ? ".lost" : isThrough ? ".won" : playing.has(entrant) ? ".playing" : "";
    const words = { ".lost": " is out", ".won": " goes through" }[fate];
    return h(
      `div.contestant${fate}${isMirrored ? ".mirrored" : ""}`,
      { style },
      nameOf(known, entrant),
      words && h("span.visually-hidden", words),
    );
  }

  return { fit: (box) => bestOf(layouts, box), draw };
}
