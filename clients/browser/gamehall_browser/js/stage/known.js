/**
 * What the audience knows. Whatever the stage says about the tournament is drawn from this, and never from the hall's
 * report, so that it cannot be ahead of the boards.
 */

import { Books, isDecided, pointsOf } from "../tournament/books.js";
import { CLOSING } from "./showing.js";

const UNKNOWN_BOUT = { entrants: null, game: 0, points: null, reason: "" };

/** The report as it would be if the tournament had come only as far as the showing. */
export class Known extends Books {
  #through = new Map();

  /** @param standingsAfter Gives the hall's standings after a round, if they have come. */
  constructor(showing, standingsAfter) {
    const { books } = showing;
    const round = Math.min(showing.round, books.head.round);
    const matches = matchesOf(showing);
    const at = new Map(matches.map((match) => [placeOf(match), match]));
    const isOut = (match) => at.has(placeOf(match)) && isDecided(at.get(placeOf(match)));
    const isClosed = showing.round === CLOSING;
    const status = isClosed || books.head.status === "open" ? books.head.status : "running";
    super({
      head: { ...books.head, round, status, waiting_for: "", entrants: entrantsOf(books, matches, isClosed) },
      layout: books.layout,
      ranked_by: books.ranked_by,
      present: books.present,
      matches,
      broken_ties: books.broken_ties.filter(isOut),
      standings: [],
    });
    this.showFullNames(books.fullNames);
    this.field = fieldOf(this, books.rounds.slice(0, Math.max(1, round)));
    const last = round - (showing.isRoundOver ? 0 : 1);
    /** The round after which the table is ranked. It is an earlier one for as long as the hall has not answered. */
    this.rankedAfter = isClosed ? round : last;
    while (!isClosed && this.rankedAfter > 0 && !standingsAfter(this.rankedAfter)) this.rankedAfter--;
    const ranked = isClosed ? books.standings : this.rankedAfter > 0 && standingsAfter(this.rankedAfter);
    this.standings = this.#withLaterResults(ranked || []);
    if (!this.hasTables || this.layout !== "bracket") return;
    for (const match of matches.filter(isOut)) {
      this.#through.set(match, books.goingOnFrom(books.rounds[match.round - 1][match.board - 1]));
    }
  }

  get byePoints() {
    return this.spec.format === "swiss" ? this.spec.games_per_pairing : 0;
  }

  /** One of the round's pairings, as far as it has been shown. */
  matchOf({ match }) {
    return this.rounds.at(-1)[match.board - 1];
  }

  goingOnFrom(match) {
    return this.#through.get(match) ?? [];
  }

  /**
   * Each row also gets its `games`, and what it has `gained` in this round, which is null until it has a result.
   * Whoever has not been ranked yet comes last.
   */
  #withLaterResults(ranked) {
    const gamesOf = ({ wins = 0, draws = 0, losses = 0 }) => wins + draws + losses;
    const rows = new Map(ranked.map((row) => [row.entrant, { ...row, games: gamesOf(row), gained: null }]));
    for (const entrant of this.field) {
      if (!rows.has(entrant)) rows.set(entrant, { entrant, points: 0, games: 0, gained: null });
    }
    const add = (match, entrant, points, games) => {
      const row = rows.get(entrant);
      if (!row || row.cheated) return;
      if (match.round === this.head.round) row.gained += points;
      if (match.round <= this.rankedAfter) return;
      row.points += points;
      row.games += games;
    };
    for (const match of this.rounds.slice(Math.max(0, Math.min(this.rankedAfter, this.head.round - 1))).flat()) {
      for (const { entrants, points } of match.bouts.filter((bout) => bout.points)) {
        for (const [seat, entrant] of entrants.entries()) add(match, entrant, points[seat], 1);
      }
      const [lucky] = match.bouts.length === 0 && this.byePoints ? this.sidesOf(match) : [];
      if (rows.has(lucky) && !rows.get(lucky).no_show) add(match, lucky, this.byePoints, 0);
    }
    return [...rows.values()];
  }

  /** A pairing's running score, by slot. */
  scoreOf(match, slot) {
    return pointsOf(match)[match.slots.indexOf(slot)];
  }
}

const placeOf = ({ round, board }) => `${round} ${board}`;

function matchesOf({ books, round, pairings }) {
  const shown = new Map(pairings.map((pairing) => [pairing.match, pairing]));
  const cut = (match) => (shown.has(match) ? cutShort(shown.get(match), books.spec.games_per_pairing) : match);
  return books.rounds.slice(0, round).flat().map(cut);
}

/** A play-off game is not counted until the result before it has made it necessary. */
function cutShort({ match, told, leg }, games) {
  const length = Math.min(match.bouts.length, Math.max(games, told.length + 1));
  const bouts = match.bouts.slice(0, length).map((bout, index) => {
    if (index < told.length) return bout;
    return index === leg ? { ...UNKNOWN_BOUT, entrants: bout.entrants, missing: bout.missing } : UNKNOWN_BOUT;
  });
  return { ...match, bouts };
}

/** A cheater is known by the game in which it cheated, or by the default player that takes its place. */
function entrantsOf({ entrants }, matches, isClosed) {
  if (isClosed || !entrants.some((entrant) => entrant.cheated)) return entrants;
  const bouts = matches.flatMap((match) => match.bouts);
  const games = new Set(bouts.map((bout) => bout.game).filter(Boolean));
  const seated = [...new Set(bouts.flatMap((bout) => bout.entrants ?? []))];
  const isReplaced = ({ slot }, index) => seated.some((other) => other > index && entrants[other].slot === slot);
  const isKnown = (entrant, index) => games.has(entrant.cheated_in) || isReplaced(entrant, index);
  return entrants.map((entrant, i) => (isKnown(entrant, i) ? entrant : { ...entrant, cheated: "", cheated_in: 0 }));
}

/**
 * Those who began, in the order of their seeding, and then the latecomers who are paired in these rounds. A house
 * player that only fills a table is not among them.
 */
function fieldOf({ entrants, head, hasTables }, rounds) {
  const paired = new Set(rounds.flat().flatMap((match) => match.slots));
  const hasCome = ({ slot }, index) => index < head.starters || paired.has(slot);
  const isFirst = ({ slot }, index) => entrants.findIndex((each) => each.slot === slot) === index;
  const belongs = (each, index) => (head.starters ? isFirst(each, index) && hasCome(each, index) : !each.withdrawn);
  return entrants.flatMap((each, index) => (belongs(each, index) && !(each.house && hasTables) ? [index] : []));
}
