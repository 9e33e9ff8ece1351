// The names of a game's players as links, alone and in the page's own sentences.

import { linkInGame } from "../names.js";

/** No name has it, because a name is printable. */
const MARK = "\u0000";

/** Gives a seat's name as a link, in a game's details or its entry in /api/live. */
export const linker = (info) => (seat) => linkInGame(info, info.players[seat]);

/** The sentence that `write(players)` returns, with each name in it as a link. */
export function withLinks(info, write) {
  const parts = write(info.players.map((_, seat) => MARK + seat + MARK)).split(MARK);
  return parts.map((part, index) => (index % 2 ? linker(info)(Number(part)) : part));
}
