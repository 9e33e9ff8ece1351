/** How long a tournament can take. */
import { count } from "../format.js";

/** By tournament. The hall gives an estimate only to whoever creates one. */
export const estimates = new Map();

/** An `Estimate` in words. */
export function longestDuration({ play_s: playS, waits_s: waitsS, short_play_s: shortS, short_game_moves: moves }) {
  if (playS === null) return "There is no bound on how long it takes, because its games have no time limit.";
  const bound = `It takes at most ${duration(playS + waitsS)}`;
  const parts = `${duration(playS)} of play and ${duration(waitsS)} of waiting for entrants`;
  const short = shortS === null ? "" : ` If no game has over ${moves} moves, play takes at most ${duration(shortS)}.`;
  return `${bound}: ${parts}.${short}`;
}

/** How much there is to play at tables, where neither figure is plain from the size of the field. */
export const amountOfPlay = ({ rounds, games_in_a_row: games }) =>
  `It has ${count(rounds, "round")}, and an entrant plays up to ${count(games, "game")}. `;

/** Rounded up, because it is a bound. */
function duration(seconds) {
  const minutes = Math.ceil(seconds / 60);
  if (seconds < 120) return `${Math.ceil(seconds)} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 72 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.ceil(minutes / (24 * 60))} days`;
}
