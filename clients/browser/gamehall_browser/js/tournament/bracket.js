/** A cup's bracket. The lines that join its ties are drawn by the style sheet. */
import { h } from "../dom.js";
import { isDecided, pointsOf } from "./books.js";
import { chooser, entrantLink, gameMark, roundName, score, scroller, section } from "./marks.js";

/** Of a larger cup, the rounds that are over are left out unless they are asked for. */
const ROUNDS_AT_A_GLANCE = 4;

/** The bracket, from the chosen round to the final. */
export function bracket(books, choices) {
  const rounds = Array.from({ length: books.head.rounds }, (_, i) => i + 1);
  const starts = rounds.slice(0, 1 - ROUNDS_AT_A_GLANCE);
  const first = choices.first ?? Math.min(books.currentRound, starts.at(-1) ?? 1);
  const column = (round) => {
    const boards = Array.from({ length: 2 ** (rounds.length - round) }, (_, board) => board);
    const few = round === 1 && rounds.length > ROUNDS_AT_A_GLANCE && withoutByes(books.rounds[0]);
    const ties = (few || boards).map((board) => (board === null ? h("li.byes") : tie(books, round, board)));
    const heading = h("h3", roundName(books, round));
    return h(few ? "div.tier.few" : "div.tier", { "data-key": `round-${round}` }, heading, h("ol", ties));
  };
  const options = starts.map((round) => [round, `From round ${round}`]);
  return section(
    "bracket",
    "Bracket",
    starts.length > 1 ? chooser("first", "First round of the bracket", options, first) : null,
    scroller("Ties", h("div.tiers", rounds.slice(first - 1).map(column))),
  );
}

/** For each tie of the second round, the board that is played for it, or null. False if any needs two. */
function withoutByes(matches) {
  const played = Array.from({ length: matches.length / 2 }, (_, next) =>
    [2 * next, 2 * next + 1].filter((board) => matches[board].bouts.length));
  return played.every((boards) => boards.length < 2) && played.map(([board]) => board ?? null);
}

function tie(books, round, board) {
  const match = books.rounds[round - 1]?.[board];
  const feeders = [0, 1].map((half) => books.rounds[round - 2]?.[2 * board + half]);
  const comers = feeders.map((feeder) => (feeder ? books.winnerOf(feeder) : null));
  if (!match) {
    const names = comers.map((slot) => (slot === null ? null : entrantLink(books, books.holders.get(slot))));
    const gaps = feeders.map((feeder) => (feeder && isDecided(feeder) ? "Nobody" : "To be decided"));
    return h("li", h("div.tie.to-come", names.map((name, half) => placeholder(name, gaps[half]))));
  }
  // The slots are in the order of their seats, but a line must lead to the tie that each came from.
  const isCrossed = comers.some((slot, half) => slot !== null && slot === match.slots[1 - half]);
  return h("li", h("div.tie", (isCrossed ? [1, 0] : [0, 1]).map((index) => side(books, match, index))));
}

function side(books, match, index) {
  const slot = match.slots[index];
  if (slot === null) return placeholder(null, match.slots[0] === null ? "Nobody" : "Bye");
  const [entrant, winner, points] = [books.sidesOf(match)[index], books.winnerOf(match), pointsOf(match)];
  const isByCoin = winner === slot && match.bouts.length > 0 && points[0] === points[1];
  const marks = match.bouts.map((bout, leg) => gameMark(books, bout, leg, index));
  return h(
    `div.contender${!isDecided(match) ? "" : winner === slot ? ".through" : ".out"}`,
    entrantLink(books, entrant),
    winner === slot && h("span.visually-hidden", " goes through"),
    isByCoin && h("span.badge", "coin"),
    h("span.marks", marks.length > 4 ? score(points[index]) : marks),
  );
}

const placeholder = (name, otherwise) => h("div.contender", name ?? h("span.muted", otherwise));
