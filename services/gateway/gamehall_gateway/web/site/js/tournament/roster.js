/** Reads a pasted roster, by the same rules as the command line. The hall checks the names themselves. */

const SEPARATORS = [",", ";", "\t", "|"];
const NAME_HEADINGS = ["name", "names", "player", "entrant"];

/**
 * The names in a list of one a line, or in a table with a column headed `name`, `player` or `entrant`.
 * @throws {Error} With the line at fault.
 */
export function readRoster(pasted) {
  const text = pasted.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const [{ width, column, lines }] = SEPARATORS.map((separator) => table(text, separator)).sort(
    (one, other) => other.width - one.width || other.separators - one.separators,
  );
  return lines.map(({ number, cells }) => {
    if (cells.length > (width || 1)) {
      const advice = width ? "more cells than there are headings" : "several cells: head the names' column “name”";
      throw new Error(`Line ${number} has ${advice}.`);
    }
    if (!cells[column]) throw new Error(`Line ${number} has no name.`);
    return cells[column];
  });
}

/** Whatever stands above the headings is a title. A bare list has no headings, and so a `width` of 0. */
function table(text, separator) {
  const lines = linesOf(text, separator);
  const separators = text.split(separator).length;
  for (const [index, { cells }] of lines.entries()) {
    const headings = cells.map((cell) => cell.toLowerCase());
    // Further down a bare list, `player` is somebody's name.
    const heading = (index === 0 || cells.length > 1 ? NAME_HEADINGS : ["name"]).find((it) => headings.includes(it));
    const column = headings.indexOf(heading);
    if (heading) return { separators, width: cells.length, column, lines: lines.slice(index + 1) };
  }
  return { separators, width: 0, column: 0, lines };
}

/** Those that are neither empty nor a code fence, each without its empty last cells. */
function linesOf(text, separator) {
  const cell = new RegExp(`(?: *"((?:[^"]|"")*)" *|([^${separator}\n]*))([${separator}\n])`, "gy");
  const lines = [];
  let [cells, number, next] = [[], 1, 1];
  for (const [whole, quoted, bare, end] of `${text}\n`.matchAll(cell)) {
    cells.push((bare ?? quoted.replaceAll('""', '"')).trim());
    next += whole.split("\n").length - 1;
    if (end !== "\n") continue;
    while (cells.at(-1) === "") cells.pop();
    if (cells.length && !cells[0].startsWith("```")) lines.push({ number, cells });
    [cells, number] = [[], next];
  }
  return lines;
}
