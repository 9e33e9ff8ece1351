/** What the viewer knows of the battle. The wire speaks of slots; from here on, every side is a seat. */

import { Grid } from "./grid.js";

export const WHOLE_BASE = 4;
export const FULL_CELL = 1000;
const NOBODY = -1;

export class Field {
  /** By index, with holes for the cells that were never seen. */
  cells = [];
  tick = 0;
  /** Rises whenever the ground that is known, or in sight, changes. */
  survey = 0;

  constructor({ width, height, slots }, seat) {
    this.grid = new Grid(width, height);
    this.seat = seat;
    this.slots = slots;
  }

  /** Takes in a state's whole `view`, or its `changes`. */
  learn({ view, changes }) {
    if (view) {
      this.cells = [];
      this.survey += 1;
    }
    const news = view ?? changes;
    this.tick = news.tick;
    for (const [index, sight, level, parts, rate, slot, vectors, reserve, ...bySlot] of news.cells) {
      const [inSight, owner] = [sight === 1, this.slots.indexOf(slot)];
      const troops = this.slots.map((each) => bySlot[each]);
      if (this.cells[index]?.inSight !== inSight) this.survey += 1;
      this.cells[index] = { index, inSight, level, parts, rate, owner, vectors, reserve, troops };
    }
  }

  owns(index) {
    return this.cells[index]?.owner === this.seat;
  }

  /** Whether the viewer owns the cell, and alone has troops in it. */
  holds(index) {
    return this.owns(index) && this.cells[index].troops.every((troops, seat) => !troops === (seat !== this.seat));
  }

  isHostile(index) {
    const { owner = NOBODY, troops = [] } = this.cells[index] ?? {};
    return (owner !== NOBODY && owner !== this.seat) || troops.some((number, seat) => number && seat !== this.seat);
  }

  hasVector(index, direction) {
    return this.owns(index) && Boolean((this.cells[index].vectors >> direction) & 1);
  }

  canSetVector(index, direction) {
    const hasTroops = this.owns(index) && this.cells[index].troops[this.seat] > 0;
    return hasTroops && this.grid.neighbours[index][direction] !== null;
  }

  /** Whether the cell is land, or unexplored. */
  mayBeLand(index) {
    return index !== null && (this.cells[index]?.level ?? 0) >= 0;
  }

  /** The directions of a shortest way over land, as straight as it can be. Empty if there is none. */
  way(from, to) {
    const { grid } = this;
    const stepsLeft = new Map(this.mayBeLand(to) ? [[to, 0]] : []);
    for (const [index, steps] of stepsLeft) {
      if (index === from) break;
      for (const next of grid.neighbours[index]) {
        if (!stepsLeft.has(next) && this.mayBeLand(next)) stepsLeft.set(next, steps + 1);
      }
    }
    const way = [];
    for (let at = from; stepsLeft.get(at); at = grid.neighbours[at][way.at(-1)]) {
      const isNearer = (direction) => stepsLeft.get(grid.neighbours[at][direction]) < stepsLeft.get(at);
      way.push(grid.bearings(at, ...grid.centre(to)).find(isNearer));
    }
    return way;
  }

  /** The indexes of the viewer's bases. */
  bases() {
    return this.cells.filter((cell) => cell.owner === this.seat && cell.parts === WHOLE_BASE).map((cell) => cell.index);
  }

  /** The `{troops, bases}` of each seat, as far as they are in sight. */
  strengths() {
    const sides = this.slots.map(() => ({ troops: 0, bases: 0 }));
    this.cells.forEach(({ owner, parts, troops }) => {
      troops.forEach((number, seat) => (sides[seat].troops += number));
      if (owner !== NOBODY && parts === WHOLE_BASE) sides[owner].bases += 1;
    });
    return sides;
  }
}
