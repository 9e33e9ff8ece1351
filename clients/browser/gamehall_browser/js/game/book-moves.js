/** The moves that were on the board before the first turn. No step has them. */

const WITH_BOOKS = ["chess", "go"];

/** Each as `{seat, action}`, from the step with which the game starts. */
export function bookMoves({ kind }, { state }) {
  if (!WITH_BOOKS.includes(kind) || !state?.view.moves) return [];
  const actions = state.view.moves.split(" ");
  return actions.map((action, index) => ({ seat: (state.to_act[0] + actions.length - index) % 2, action }));
}
