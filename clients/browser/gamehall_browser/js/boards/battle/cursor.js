/** The cell that keys and buttons act on: the one under the mouse, or else the one that was last chosen. */

import { CELL_HEIGHT } from "./grid.js";

export class Cursor {
  /** The `{index, direction}` under the mouse, or null. */
  hovered = null;
  chosen = null;
  #field;
  #camera;

  constructor(field, camera) {
    this.#field = field;
    this.#camera = camera;
  }

  get index() {
    return this.hovered?.index ?? this.chosen;
  }

  get direction() {
    return this.hovered?.direction ?? null;
  }

  /** Chooses a cell, if there is one, and brings it into view. */
  goTo(index) {
    if (index === null) return;
    [this.chosen, this.hovered] = [index, null];
    const centre = this.#field.grid.centre(index);
    if (!this.#camera.shows(centre, -CELL_HEIGHT)) this.#camera.lookAt(centre);
  }

  step(across, down) {
    const { grid } = this.#field;
    const [column, row] = grid.columnAndRow(this.index ?? 0);
    this.goTo(grid.at(column + across, row + down));
  }

  goToNextBase() {
    const bases = this.#field.bases();
    this.goTo(bases[(bases.indexOf(this.index) + 1) % bases.length] ?? null);
  }

  /** Zooms, keeping the chosen cell in view. */
  magnify(factor) {
    this.#camera.magnify(factor);
    this.goTo(this.index);
  }
}
