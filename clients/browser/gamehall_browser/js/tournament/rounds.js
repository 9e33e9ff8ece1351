/** The pairings of one round, with their games. */
import { h } from "../dom.js";
import { isDecided, isLive, pointsOf } from "./books.js";
import { chooser, entrantLink, gameMark, roundName, section } from "./marks.js";
import { mayUse } from "./powers.js";

/** The chosen round, or by default the one that is being played. */
export function rounds(books, choices) {
  const round = choices.round || books.currentRound;
  const matches = books.rounds[round - 1].filter((match) => match.slots[0] !== null);
  const mayRepair = choices.isOrganiser && mayUse(books, "result");
  return section(
    "rounds",
    roundName(books, round),
    roundChooser(books, choices),
    progress(books, matches),
    h(mayRepair ? "ol.pairings.repairable" : "ol.pairings", matches.map((match) => pairing(books, match, mayRepair))),
  );
}

export function roundChooser(books, choices) {
  const options = books.rounds.map((_, i) => [i + 1, roundName(books, i + 1)]);
  const latest = [0, books.isOver ? "Last round" : "Current round"];
  return chooser("round", "Round to show", [latest, ...options], choices.round ?? 0);
}

/** How far the games of some pairings have got. */
export function progress(books, matches) {
  const bouts = matches.flatMap((match) => match.bouts);
  const decided = `${bouts.filter((bout) => bout.points).length} of ${bouts.length} decided`;
  const live = bouts.filter(isLive).length;
  const reopened = books.matches.filter((match) => match.round < books.head.round && !isDecided(match)).length;
  const pairings = books.hasTables ? "Tables" : "Pairings";
  return [
    h("p.muted", live && !books.isOver ? `${decided}, ${live} under way` : decided),
    reopened > 0 && h("p.notice", `${pairings} of earlier rounds, which are played first: ${reopened}`),
  ];
}

function pairing(books, match, mayRepair) {
  const sides = books.sidesOf(match);
  const names = sides.map((entrant) => books.nameOf(entrant));
  const points = pointsOf(match);
  const isAhead = (side) => isDecided(match) && points[side] > points[1 - side];
  const name = (side) =>
    h(isAhead(side) ? "span.side.ahead" : "span.side", side in sides && entrantLink(books, sides[side]));
  const isBye = !match.bouts.length;
  const unplayed = new Set(match.bouts.filter((bout) => bout.points && !bout.game).map((bout) => bout.reason));
  const repair = { "data-round": match.round, "data-board": match.board, "aria-label": `Repair ${names.join(" v ")}` };
  return h(
    "li",
    name(0),
    h("span.marks", isBye ? h("span.muted", "bye") : match.bouts.map((bout, i) => gameMark(books, bout, i))),
    name(1),
    mayRepair && !isBye && h("button.button.small", repair, "Repair"),
    unplayed.size > 0 && h("small.muted", [...unplayed].join("; ")),
  );
}
