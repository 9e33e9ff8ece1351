/** Which part of the board the stage shows. The stage is in CSS pixels, and the board in those of the rules. */

import { CELL_HEIGHT } from "./grid.js";

const LARGEST_CELL_PX = 112;
const MARGIN = 6;

export class Camera {
  width = 0;
  height = 0;
  /** 1 shows the whole board. */
  zoom = 1;
  #centre = [0, 0];
  #grid;

  constructor(grid) {
    this.#grid = grid;
  }

  /** Pixels of the stage to one of the board. */
  get scale() {
    const { width, height } = this.#grid;
    return this.zoom * Math.min(this.width / (width + 2 * MARGIN), this.height / (height + 2 * MARGIN));
  }

  get cellPx() {
    return this.scale * CELL_HEIGHT;
  }

  /** The left, top, width and height of what is shown. */
  get box() {
    return [...this.toBoard(0, 0), this.width / this.scale, this.height / this.scale];
  }

  toBoard(x, y) {
    return [this.#centre[0] + (x - this.width / 2) / this.scale, this.#centre[1] + (y - this.height / 2) / this.scale];
  }

  /** Whether a point of the board is shown, or would be if the stage were `slack` larger on each side. */
  shows([x, y], slack) {
    const [across, down] = [Math.abs(x - this.#centre[0]), Math.abs(y - this.#centre[1])];
    return across <= this.width / this.scale / 2 + slack && down <= this.height / this.scale / 2 + slack;
  }

  resize(width, height) {
    [this.width, this.height] = [width, height];
    this.lookAt(this.#centre);
  }

  /** Centres on a point of the board, as nearly as its edges allow. */
  lookAt([x, y]) {
    const within = (wanted, length, shownPx) => {
      const play = Math.max(0, length / 2 + MARGIN - shownPx / this.scale / 2);
      return Math.min(Math.max(wanted, length / 2 - play), length / 2 + play);
    };
    this.#centre = [within(x, this.#grid.width, this.width), within(y, this.#grid.height, this.height)];
  }

  /** Drags the board over the stage. */
  pan(across, down) {
    this.lookAt([this.#centre[0] - across / this.scale, this.#centre[1] - down / this.scale]);
  }

  /** Zooms about a point of the stage, which stays over the same ground. */
  magnify(factor, x = this.width / 2, y = this.height / 2) {
    const [groundX, groundY] = this.toBoard(x, y);
    this.zoom = Math.max(1, this.zoom * Math.min(factor, LARGEST_CELL_PX / this.cellPx));
    this.lookAt([groundX - (x - this.width / 2) / this.scale, groundY - (y - this.height / 2) / this.scale]);
  }
}
