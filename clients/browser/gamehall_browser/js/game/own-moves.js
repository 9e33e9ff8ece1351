// A seat's list of moves is the spectators', in which its own secret moves are hidden. This fills them in.

import { liveMoves } from "./move-rows.js";

/**
 * `list(moves)` takes the watcher's list, and `accept(position, action)` an action that the hall has accepted as the
 * answer to a position. After either, `show` is given the moves.
 */
export function ownMoves(seat, show) {
  const accepted = new Map();
  let listed = [];

  function draw() {
    // Where seats move at once, others' moves may come between a position and the move that answers it.
    let position = 0;
    const disclosed = listed.map((move) => {
      if (move.seat !== seat) return move;
      let action;
      for (; position < move.position; position++) if (accepted.has(position)) action = accepted.get(position);
      return { ...move, action };
    });
    show(liveMoves(disclosed));
  }

  return {
    list(moves) {
      listed = moves;
      draw();
    },
    accept(position, action) {
      accepted.set(position, action);
      draw();
    },
  };
}
