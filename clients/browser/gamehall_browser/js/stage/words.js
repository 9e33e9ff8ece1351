/** What the stage says about a pairing and about the round, from what is known. */

import { count, ordinal } from "../format.js";
import { label } from "../game/words.js";
import { score, titleOf } from "../tournament/marks.js";
import { placeAmong } from "../tournament/seating.js";
import { nameOf } from "./names.js";

const RULED = "set by the organiser";
const MOST_BYES_NAMED = 3;
const LETTERS_IN_SENTENCE = 15;
const characters = new Intl.Segmenter();

/** "Chess · Swiss · 60 entrants", after the number of a tournament that has no title. */
export function facts(known, gameTitle) {
  const { head, spec, hasTables, field } = known;
  const entrants = count(head.status === "open" ? (spec.size ?? field.length) : field.length, "entrant");
  const tables = hasTables && `tables of ${spec.seats}`;
  return [!spec.title && titleOf(head.id), gameTitle, label(spec.format), tables, entrants].filter(Boolean).join(" · ");
}

/** "Game 2 of 4" or "Play-off 1", or nothing for a pairing's only game. */
export function legName({ games_per_pairing: games }, leg) {
  if (leg >= games) return `Play-off ${leg - games + 1}`;
  return games > 1 ? `Game ${leg + 1} of ${games}` : "";
}

/** "23. Nf3" and "23… Nf6" if the game numbers its moves, and otherwise the move alone. */
export function moveText(move) {
  if (!move?.notation) return "";
  return move.number ? `${move.number}${move.isReply ? "…" : "."} ${move.notation}` : move.notation;
}

/** "ann wins" or "Draw". */
export function verdict(known, { entrants, points }) {
  const best = Math.max(...points);
  const first = entrants.filter((_, seat) => points[seat] === best).map((entrant) => known.nameOf(entrant));
  if (best === 0) return { words: "Nobody scores" };
  if (first.length === entrants.length) return { words: "Draw" };
  return first.length > 1 ? { words: `${first.length} share first place` } : { name: first[0], words: "wins" };
}

/** What a game gave a seat: its points, or at a table its place. */
export const seatResult = ({ points }, seat) =>
  points.length > 2 ? ordinal(placeAmong(points[seat], points)) : score(points[seat]);

/** Why a game has its result. `ending` is how it ended on the board. */
export function reason(known, bout, ending) {
  const hasCheater = bout.game > 0 && bout.entrants.some((each) => known.entrants[each].cheated_in === bout.game);
  const why = withShownNames(known, bout.entrants, bout.reason === RULED ? (ending ?? "") : bout.reason);
  if (bout.reason === RULED) return `Set by the organiser${why && `. As played: ${why}`}`;
  if (!bout.game) return `Not played: ${why}`;
  return hasCheater ? `${why}, which counts as cheating` : why;
}

/** The hall's sentences have players' names, where the stage may show full names. */
function withShownNames(known, entrants, text) {
  const shown = new Map(entrants.map((entrant) => [known.entrants[entrant].name, shortened(known.nameOf(entrant))]));
  return text.replace(/(?<=^|[.;:] | and | above )\S+(?= )/g, (word) => shown.get(word) ?? word);
}

/** A long name must leave room for the rest of its sentence. */
function shortened(name) {
  const letters = Array.from(characters.segment(name), ({ segment }) => segment);
  if (letters.length <= LETTERS_IN_SENTENCE) return name;
  return `${letters.slice(0, LETTERS_IN_SENTENCE - 1).join("").trim()}…`;
}

/** How a cup has separated those who are level, once a pairing is over. */
export const tieBreak = (known, match) => withShownNames(known, known.sidesOf(match), known.tieAt(match)?.text ?? "");

/** Whether the organiser has had a game of this pairing played again. */
export function wasReplayed({ interventions }, { round, board }) {
  const place = new RegExp(`^round ${round}, (board|table) ${board}(,|$)`);
  const isHere = ({ what }) => place.test(what);
  return interventions.some(({ action, changes }) => action === "replay" && changes.some(isHere));
}

/** Who has no game in this round. */
export function byes(known) {
  const lucky = known.rounds.at(-1).flatMap((match) => (match.bouts.length > 0 ? [] : known.sidesOf(match)));
  if (lucky.length > MOST_BYES_NAMED) return `${lucky.length} entrants have a bye`;
  const names = lucky.map((entrant, index) => [index > 0 && ", ", nameOf(known, entrant)]);
  return lucky.length > 0 && [lucky.length > 1 ? "Byes: " : "Bye: ", names];
}

/** Why nothing happens, once the showing has come as far as the tournament. */
export function delay(showing) {
  const { head, isOver } = showing.books;
  const isStuck = showing.onScreen.some((pairing) => pairing.isAtPresent);
  if (isOver || !(isStuck || (showing.isRoundOver && showing.nextRound === null))) return "";
  if (head.waiting_for) return head.waiting_for.replaceAll("`", "");
  if (head.status === "paused") return "The tournament is paused";
  if (showing.books.currentRound < showing.round) return `Round ${showing.books.currentRound} is being played again`;
  return isStuck ? "" : "Waiting for the tournament to go on";
}
