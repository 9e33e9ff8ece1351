/**
 * The arithmetic that makes things fit a box. A box has `width`, `height` and `largestPx`, the largest type that is
 * wanted in it. On a phone its height is Infinity: the page scrolls there, and the type stays readable instead.
 */

/** The smallest type on a page that may scroll. */
const READABLE_PX = 12;
/** There, only what is higher than this gives up larger type to be shorter. */
const SHORT_PX = 500;
/** A tile's type is small enough to leave its board this height, in ems. */
const LEAST_BOARD_EMS = 14;

/** The one of `layouts`, each so many `ems` wide and `lines` high in ems, that allows the largest type. */
export function bestOf(layouts, { width, height, largestPx }) {
  const sized = layouts.map((layout) => {
    const fontPx = Math.min(largestPx, width / layout.ems, height / layout.lines);
    return { ...layout, fontPx, height: fontPx * layout.lines };
  });
  const best = sized.reduce((one, other) => (other.fontPx > one.fontPx ? other : one));
  if (height < Infinity || best.height <= SHORT_PX) return best;
  return sized.filter(({ fontPx }) => fontPx >= READABLE_PX).sort((a, b) => a.height - b.height)[0] ?? best;
}

/** So many items in columns, each item `ems` wide and `lines` high. Gives `columns`, `rows`, `fontPx` and `height`. */
export function inColumns(count, ems, lines, box) {
  const layouts = Array.from({ length: Math.max(1, count) }, (_, index) => {
    const rows = Math.max(1, Math.ceil(count / (index + 1)));
    const columns = Math.max(1, Math.ceil(count / rows));
    return { columns, rows, ems: columns * ems, lines: rows * lines };
  });
  return bestOf(layouts, box);
}

/**
 * The grid that gives so many boards the most room. Gives `columns`, and each tile's `width`, `height` and `fontPx`.
 * @param lines The height of a tile's names and caption, in ems.
 * @param ems The width that its names need.
 * @param roomyEms The width that they take if the boards leave it.
 * @param shape A board's width, divided by its height.
 */
export function boardGrid(count, { lines, ems, roomyEms, shape }, { width, height, largestPx, gapPx }) {
  const grids = Array.from({ length: count }, (_, index) => {
    const columns = index + 1;
    const rows = Math.ceil(count / columns);
    const across = (width - gapPx * (columns - 1)) / columns;
    const down = (height - gapPx * (rows - 1)) / rows;
    const fontPx = Math.min(largestPx, across / ems, down / (lines + LEAST_BOARD_EMS));
    const boardPx = Math.min(across / shape, down - lines * fontPx);
    // A tile is wider than its board where that leaves too little room for a name.
    const tileWidth = Math.min(across, Math.max(boardPx * shape, Math.max(ems, roomyEms) * fontPx));
    return { columns, fontPx, boardPx, width: tileWidth, height: boardPx + lines * fontPx };
  });
  const merit = ({ boardPx, fontPx }) => boardPx * Math.sqrt(fontPx);
  if (height === Infinity) return grids.findLast(({ fontPx }) => fontPx >= READABLE_PX && count > 2) ?? grids[0];
  return grids.reduce((one, other) => (merit(other) > merit(one) ? other : one));
}
