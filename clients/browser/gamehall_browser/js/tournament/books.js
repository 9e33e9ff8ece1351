/** A tournament's `Report`, with the look-ups that its views share. */
export class Books {
  constructor(report) {
    Object.assign(this, report);
    this.spec = report.head.spec;
    this.entrants = report.head.entrants;
    this.showFullNames(new Map());
    this.here = new Set(report.present);
    this.isMatch = Boolean(this.spec.match);
    // A match has a round for each pair, of which there may be millions.
    this.rounds = Array.from({ length: this.isMatch ? 0 : report.head.round }, () => []);
    for (const match of this.isMatch ? [] : report.matches) this.rounds[match.round - 1][match.board - 1] = match;
    this.holders = new Map();
    this.entrants.forEach(({ slot }, index) => {
      if (!this.holders.has(slot) || this.entrants[this.holders.get(slot)].cheated) this.holders.set(slot, index);
    });
  }

  /** Whether its pairings are tables of three or more. */
  get hasTables() {
    return this.spec.seats > 2;
  }

  get isOver() {
    return ["finished", "cancelled"].includes(this.head.status);
  }

  /** The earliest round with games under way, or else with any to come, since a replay comes first. */
  get currentRound() {
    const earliest = (test) => this.rounds.findIndex((matches) => matches.some(test)) + 1;
    return earliest((match) => match.bouts.some(isLive)) || earliest((match) => !isDecided(match)) || this.head.round;
  }

  /** @param {Map<string, string>} fullNames By name. */
  showFullNames(fullNames) {
    const shown = this.entrants.map(({ name }) => fullNames.get(name) ?? name);
    this.fullNames = fullNames;
    this.namesakes = new Set(shown.filter((each, index) => shown.indexOf(each) < index));
  }

  /** What to call an entrant: by its full name if that is known, with its name too if another has the same. */
  nameOf(entrant) {
    const { name, label } = this.entrants[entrant];
    const fullName = this.fullNames.get(name);
    return label || (this.namesakes.has(fullName) ? this.inFull(name) : (fullName ?? name));
  }

  /** A name after its full name, for where the organiser needs both. */
  inFull(name) {
    return this.fullNames.has(name) ? `${this.fullNames.get(name)} (${name})` : name;
  }

  /** A pairing's entrants, in the order of its slots: who last played for each, or else who holds it now. */
  sidesOf(match) {
    const seated = match.bouts.flatMap((bout) => bout.entrants ?? []);
    return match.slots
      .filter((slot) => slot !== null)
      .map((slot) => seated.findLast((entrant) => this.entrants[entrant].slot === slot) ?? this.holders.get(slot));
  }

  /** The slot that goes on from a cup tie, or null while it is open and if neither side scored. */
  winnerOf(match) {
    if (!isDecided(match)) return null;
    const [first, second] = pointsOf(match);
    if (!match.bouts.length || first !== second) return match.slots[second > first ? 1 : 0];
    return first ? this.tieAt(match).order[0] : null;
  }

  /** How a cup has separated those with equal points in a pairing, if it had to. */
  tieAt({ round, board }) {
    return this.broken_ties.find((tie) => tie.round === round && tie.board === board);
  }

  /** The entrants' slots that go on from a cup's table, or that have won its final. Other formats have none. */
  goingOnFrom(match) {
    if (this.layout !== "bracket" || !isDecided(match)) return [];
    const next = this.rounds[match.round]?.flatMap(({ slots }) => slots);
    const survivors = this.standings.filter(({ merit }) => merit >= match.round);
    const slots = next ?? survivors.map(({ entrant }) => this.entrants[entrant].slot);
    return match.slots.filter((slot) => slots.includes(slot) && !this.entrants[this.holders.get(slot)].house);
  }
}

/** Whether every game of a pairing has a result. A bye has. */
export const isDecided = (match) => match.bouts.every((bout) => bout.points);

/** Whether a game has been started, and has no result yet. */
export const isLive = (bout) => Boolean(bout.game) && !bout.points;

/** A game's values by seat, in the order of its pairing's slots. Each slot moves on a seat every game. */
export const bySide = (bySeat, leg) => bySeat.map((_, side) => bySeat[(side + leg) % bySeat.length]);

/** What a pairing's game gave each of its slots, or null. */
export const legPoints = (bout, leg) => bout.points && bySide(bout.points, leg);

/** What each of a pairing's slots has scored so far. */
export function pointsOf(match) {
  const decided = match.bouts.map(legPoints).filter(Boolean);
  return match.slots.map((_, side) => decided.reduce((sum, points) => sum + points[side], 0));
}
