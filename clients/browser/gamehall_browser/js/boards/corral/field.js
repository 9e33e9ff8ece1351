// The geometry of Corral, on cells numbered from the top left. The hall's squares count y from the bottom.

/** The jumps that lead towards the barn, as columns to the right and rows down. */
const JUMPS = [[-2, -1], [-1, -2], [1, -2], [-2, 1]];

export class Field {
  constructor(size) {
    this.size = size;
  }

  /** The cell of a square `[x, y]`. */
  cellOf([x, y]) {
    return (this.size - 1 - y) * this.size + x;
  }

  /** The square `[x, y]` of a cell. */
  squareOf(cell) {
    const [column, row] = this.#place(cell);
    return [column, this.size - 1 - row];
  }

  inBarn(cell) {
    return Math.max(...this.#place(cell)) < 2;
  }

  /** Steps along rows and columns to the barn's corner. Every jump lessens it. */
  distance(cell) {
    const [column, row] = this.#place(cell);
    return column + row;
  }

  /** Whether two cells touch, if only at a corner. */
  touch(cell, other) {
    const place = this.#place(other);
    return this.#place(cell).every((line, axis) => Math.abs(line - place[axis]) <= 1);
  }

  /** Where a knight may jump. */
  targets(cell) {
    const [column, row] = this.#place(cell);
    return JUMPS.map(([right, down]) => [column + right, row + down])
      .filter((place) => place.every((line) => line >= 0 && line < this.size))
      .map(([x, y]) => y * this.size + x);
  }

  /**
   * Jumps `{from, to}` that lead from one position to the next, or none if no one turn does. The hall reports only
   * positions, in any order and without the barn, so this is a matching; where several fit, any is as good.
   */
  jumpsBetween(before, after) {
    if (after.length > before.length) return [];
    const STABLED = -1;
    const places = before.map((_, index) => after[index] ?? STABLED);
    const reach = before.map((cell) => this.targets(cell));
    const landing = (knight, place) =>
      reach[knight].find((cell) => (places[place] === STABLED ? this.inBarn(cell) : cell === places[place]));
    const takers = [];
    const assign = (knight, tried) => {
      const fitting = [knight, ...places.keys()].filter((place) => landing(knight, place) !== undefined);
      const place =
        fitting.find((free) => takers[free] === undefined) ??
        fitting.find((taken) => !tried.has(taken) && assign(takers[taken], tried.add(taken)));
      if (place !== undefined) takers[place] = knight;
      return place !== undefined;
    };
    if (!before.every((_, knight) => assign(knight, new Set()))) return [];
    return takers.map((knight, place) => ({ from: before[knight], to: landing(knight, place) }));
  }

  #place(cell) {
    return [cell % this.size, Math.floor(cell / this.size)];
  }
}
