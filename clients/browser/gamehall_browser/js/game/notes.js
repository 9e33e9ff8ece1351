/** What the players thought of their moves, as figures and as words. */
import { figure } from "../format.js";
import { capital } from "./words.js";

const FIXED = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
const exact = new Intl.NumberFormat("en", { ...FIXED, signDisplay: "exceptZero", useGrouping: false });
const compact = new Intl.NumberFormat("en", { notation: "compact", signDisplay: "exceptZero" });

/**
 * @typedef {object} Thought A move's figures. Those that its player did not give are null.
 * @property {number} step
 * @property {number} seat
 * @property {number|null} score In pawns, or the game's own unit. It is infinite for a mate.
 * @property {number|null} mate In how many moves.
 * @property {number|null} depth
 * @property {number} ms
 */

/** Whether there is something to tell of these steps' moves. In a match their times are enough. */
export const areNoted = (steps, details) =>
  !details.tick_ms && (Boolean(details.match) || steps.some(({ note }) => note));

/** A note's score is from the mover's side. Between two players, this one is from the first's. @returns {Thought} */
export function thoughtOf({ step, seat, elapsed_ms: ms, note }, { players }) {
  const { score = null, mate = null, depth = null } = note ?? {};
  const own = mate === null ? score : mate > 0 ? Infinity : -Infinity;
  const sign = players.length === 2 && seat === 1 ? -1 : 1;
  return { step, seat, score: own === null ? null : (sign * own) / 100, mate: mate && Math.abs(mate), depth, ms };
}

/** From whose side the scores of `thoughtOf` are, as a sentence. */
export function pointOfView({ players, seats }) {
  if (players.length !== 2) return "Each score is from the mover's side.";
  const side = /\D/.test(seats[0] ?? "") ? `${players[0]} (${capital(seats[0])})` : players[0];
  return `Scores are from the side of ${side}.`;
}

/** "+0.25", "-M3" for a mate, or "+21M" for what is too long to read. */
export function scoreText({ score, mate }) {
  if (mate !== null) return `${score > 0 ? "+" : "-"}M${mate}`;
  return (Math.abs(score) < 10_000 ? exact : compact).format(score);
}

/** "74 ms" or "1.25 s". */
export const timeText = (ms) => (ms < 1000 ? `${figure(ms)} ms` : `${figure(ms / 1000)} s`);

/** Score, depth and time: "+0.25/11 · 74 ms". */
export function inBrief(thought) {
  const { score, depth, ms } = thought;
  const search =
    score === null ? depth !== null && `d${depth}` : scoreText(thought) + (depth === null ? "" : `/${depth}`);
  return [search, timeText(ms)].filter(Boolean).join(" · ");
}

/** To be read aloud: "score +0.25, depth 11, 74 ms". */
export function inFull(thought) {
  const { score, mate, depth, ms } = thought;
  const outlook =
    mate === null ? score !== null && `score ${scoreText(thought)}` : `score ${score > 0 ? "+" : "-"} mate in ${mate}`;
  return [outlook, depth !== null && `depth ${depth}`, timeText(ms)].filter(Boolean).join(", ");
}
