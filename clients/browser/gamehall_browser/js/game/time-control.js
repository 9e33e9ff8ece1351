/** A seat's time in a match. */

const seconds = (ms) => Number((ms / 1000).toFixed(3));

/** As engine authors write it: "10+0.1", or "40/60" for 40 moves. It is empty for a seat without a clock. */
export function timeControlText({ base_ms: baseMs, increment_ms: incrementMs, moves }) {
  if (!baseMs) return "";
  return `${moves ? `${moves}/` : ""}${seconds(baseMs)}${incrementMs ? `+${seconds(incrementMs)}` : ""}`;
}
