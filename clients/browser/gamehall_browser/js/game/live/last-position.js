/** How a game ended that nobody was watching. */

import { get, HallError } from "../../api.js";
import { pause } from "../record.js";

/** A game is stored a moment after it ends, and an arena's game is confirmed a moment after that. */
const WAITS_MS = [0, 500, 1500];
/** A page that begins here has no steps, so the hall need not replay the game for it. */
const BEYOND_THE_END = 2 ** 31 - 1;

/** Resolves to the game's `details` as in /api/games/N and its last `states`, or to null if the hall has none. */
export async function lastPosition(game, signal) {
  const page = (start) => get(`/api/games/${game}`, { start }, { signal });
  for (const waitMs of WAITS_MS) {
    await pause(waitMs, signal);
    try {
      const { length, reason } = await page(BEYOND_THE_END);
      if (reason === "unconfirmed" && waitMs !== WAITS_MS.at(-1)) continue;
      // A forfeit changes no position, so the last step may have no state.
      const { steps, ...details } = await page(Math.max(0, length - 1));
      return { details, states: steps.map(({ state }) => state).filter(Boolean) };
    } catch (error) {
      if (!(error instanceof HallError)) throw error;
    }
  }
  return null;
}
