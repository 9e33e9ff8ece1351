// A finished game's result as it counts, from an `end` event or from the record, and the words for it.

import { figure, ordinal } from "../format.js";
import { names } from "./words.js";

const PLACES = ["first", "second", "third", "fourth", "fifth", "sixth"];

/**
 * @typedef {object} Result
 * @property {number[]} winners
 * @property {number[]|null} places By seat, from 1. Null if the game counts for nothing.
 * @property {number[]|null} scores By seat, if the game gave any.
 * @property {number[]} forfeited The seats that gave the game up, as far as that is known.
 */

/** A ruling replaces all that was played. @returns {Result} */
export function resultOf({ winners, places, scores, forfeits = [], ruling }) {
  if (ruling) return { winners: ruling.winners, places: ruling.places, scores: null, forfeited: [] };
  return { winners, places, scores, forfeited: forfeits.map(({ seat }) => seat) };
}

/** The seats in a place. */
export const seatsIn = (place, places) => [...places.keys()].filter((seat) => places[seat] === place);

/** Whether every seat is level. A game that nobody won may still have a last place. */
export const isDrawn = ({ winners, places }) => !winners.length && places.every((place) => place === 1);

/** Whether there is more to tell than who won. */
export const isRanked = ({ places, scores }) => Boolean(places) && (places.length > 2 || Boolean(scores));

/** The result as a headline for the viewer in `seat`, which is null for a spectator. */
export function verdict(result, players, seat) {
  const { winners, places } = result;
  if (!places) return "No result";
  if (isDrawn(result)) return "Draw";
  if (winners.includes(seat)) return winners.length > 1 ? "You share the win" : "You win";
  if (seat !== null && players.length > 2) {
    const place = PLACES[places[seat] - 1];
    return seatsIn(places[seat], places).length > 1 ? `You share ${place} place` : `You come ${place}`;
  }
  if (winners.length) return `${names(winners, players)} ${winners.length > 1 ? "win" : "wins"}`;
  const first = seatsIn(1, places);
  return `${names(first, players)} ${first.length > 1 ? "share first place" : "comes first"}`;
}

/** Every seat, the best first: "1st ann (9), 2nd bob (6), 3rd cat (forfeited)". */
export function ranking({ places, scores, forfeited }, players) {
  const note = (seat) => (forfeited.includes(seat) ? " (forfeited)" : scores ? ` (${figure(scores[seat])})` : "");
  const seats = [...places.keys()].sort((one, other) => places[one] - places[other]);
  return seats.map((seat) => `${ordinal(places[seat])} ${players[seat]}${note(seat)}`).join(", ");
}
