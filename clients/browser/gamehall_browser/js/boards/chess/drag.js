// Dragging over a grid, by mouse or finger. A press that hardly moves is left to become a click.

const SLACK_PX = { mouse: 4, pen: 8, touch: 16 };

/**
 * @param {import("../shared/grid.js").Grid} grid
 * @param {object} drag
 * @param {(cell: number) => boolean} drag.lift begins a drag, if the cell has something to lift
 * @param {(point: {x: number, y: number, cell: number | null}) => void} drag.carry
 * @param {(cell: number | null) => void} drag.drop null if off the board, or if the browser broke the drag off
 */
export function allowDragging(grid, { lift, carry, drop }) {
  let press = null;
  let lifted = false;
  const on = (type, listener) => grid.cells.addEventListener(type, (event) => event.isPrimary && listener(event));

  function release(cell) {
    if (lifted) drop(cell);
    press = null;
    lifted = false;
  }

  on("pointerdown", (event) => {
    press = event.button === 0 ? event : null;
  });
  on("pointermove", (event) => {
    if (!press || !event.buttons) return;
    if (!lifted) {
      const movedPx = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
      if (movedPx < SLACK_PX[event.pointerType]) return;
      lifted = lift(grid.locate(press).cell);
      if (!lifted) return release(null);
      grid.cells.setPointerCapture(event.pointerId);
    }
    carry(grid.locate(event));
  });
  on("pointerup", (event) => release(grid.locate(event).cell));
  on("pointercancel", () => release(null));
}
