export const EMPTY = ".";

/**
 * The empty points that reach only one colour, as a Map from cell to `B` or `W`.
 * @param {string} points the board, row by row
 */
export function territory(points, size) {
  const beside = (cell) => [cell - size, cell + size, cell % size ? cell - 1 : -1, (cell + 1) % size ? cell + 1 : -1];
  const reachedBy = (colour) => {
    const reached = new Set([...points].flatMap((point, cell) => (point === colour ? [cell] : [])));
    // A Set's loop also visits what is added on the way.
    for (const cell of reached) beside(cell).forEach((next) => points[next] === EMPTY && reached.add(next));
    return reached;
  };
  const [black, white] = [reachedBy("B"), reachedBy("W")];
  const owned = [...black, ...white].filter((cell) => points[cell] === EMPTY && black.has(cell) !== white.has(cell));
  return new Map(owned.map((cell) => [cell, black.has(cell) ? "B" : "W"]));
}
