// Sentences in which players' names are shortened, and never broken.

import { plainName, playerLink } from "../names.js";

/** No name has it, because a name is printable. */
const MARK = "\u0000";

/** Gives a seat's name as a link, in a game's details or its entry in /api/live. */
export const linker =
  ({ players, match, tournament }) =>
  (seat) =>
    playerLink(players[seat], players[seat], match ? tournament : null);

/** The sentence that `write(players)` returns, with each name in it as a link. */
export function withLinks(info, write) {
  const parts = write(info.players.map((_, seat) => MARK + seat + MARK)).split(MARK);
  return parts.map((part, index) => (index % 2 ? linker(info)(Number(part)) : part));
}

/** A sentence of the hall's. A word of it may be a name only by chance, so none is a link. */
export function withNames(text, players) {
  const longestFirst = players.toSorted((one, other) => other.length - one.length);
  const escaped = longestFirst.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const parts = text.split(new RegExp(`(?<=^|[\\s(])(${escaped.join("|")})(?=$|[\\s.,;:')])`));
  return parts.map((part, index) => (index % 2 ? plainName(part) : part));
}
