/** The board's geometry, in the pixels of the rules: flat-topped hexagons, with odd columns half a cell lower. */

/** Directions are 0 to 5, clockwise from north. This is the part of a cell that is in none of them. */
export const MIDDLE = 6;
export const DIRECTIONS = ["north", "north-east", "south-east", "south", "south-west", "north-west"];
/** From a cell's centre to its neighbour's, by direction. */
export const STEPS = [[0, -28], [24, -14], [24, 14], [0, 28], [-24, 14], [-24, -14]];
export const HEXAGON = "M16 0 8 14H-8L-16 0-8-14H8Z";
export const CELL_HEIGHT = 28;

const CELL_RADIUS = Math.sqrt(260);
const MIDDLE_RADIUS = 5;

/** The directions whose bits are set. */
export function directionsIn(bits) {
  return [...STEPS.keys()].filter((direction) => (bits >> direction) & 1);
}

export class Grid {
  constructor(columns, rows) {
    this.columns = columns;
    this.rows = rows;
    this.width = 24 * columns + 8;
    this.height = CELL_HEIGHT * rows + 14;
    /** By cell and direction. Null beyond the edge. */
    this.neighbours = Array.from({ length: columns * rows }, (_, index) => {
      const [x, y] = this.centre(index);
      return STEPS.map(([across, down]) => this.locate(x + across, y + down)?.index ?? null);
    });
  }

  /** The index of a cell, or null beyond the edge. */
  at(column, row) {
    return column >= 0 && column < this.columns && row >= 0 && row < this.rows ? row * this.columns + column : null;
  }

  columnAndRow(index) {
    return [index % this.columns, Math.floor(index / this.columns)];
  }

  centre(index) {
    const [column, row] = this.columnAndRow(index);
    return [24 * column + 16, CELL_HEIGHT * row + 14 + 14 * (column % 2)];
  }

  /** A pixel that the rules take for this cell and direction. */
  point(index, direction) {
    const [[x, y], [across, down]] = [this.centre(index), STEPS[direction] ?? [0, 0]];
    return [x + Math.floor(across / 3), y + Math.floor(down / 3)];
  }

  /** The directions, starting with that in which a point lies from a cell, and ending with its opposite. */
  bearings(index, x, y) {
    const [centreX, centreY] = this.centre(index);
    const products = STEPS.map(([across, down]) => (x - centreX) * across + (y - centreY) * down);
    return [...STEPS.keys()].sort((one, other) => products[other] - products[one]);
  }

  /** The `{index, direction}` of a point, or null off the board. */
  locate(x, y) {
    let [nearest, least] = [null, CELL_RADIUS];
    const left = Math.floor((x - 16) / 24);
    for (const column of [left, left + 1]) {
      const index = this.at(column, Math.floor((y - 14 * (column & 1)) / CELL_HEIGHT));
      if (index === null) continue;
      const [centreX, centreY] = this.centre(index);
      const distance = Math.hypot(x - centreX, y - centreY);
      if (distance <= least) [nearest, least] = [index, distance];
    }
    if (nearest === null) return null;
    return { index: nearest, direction: least <= MIDDLE_RADIUS ? MIDDLE : this.bearings(nearest, x, y)[0] };
  }
}
