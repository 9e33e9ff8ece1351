/** Writes CSV in which a spreadsheet finds no formula, by the rules of `gamehall_proto.roster.sheets`. */

const FORMULA = String.raw`(?:["']|[^\S\t\r\n]|[\x1c-\x1f\x85])*[-=+@＝＋－＠]`;
const UNGUARDED = new RegExp(String.raw`^(?= *['\t\r\n]|${FORMULA})|(?<=[;\t\r\n])(?=${FORMULA})`, "g");
const NUMBER_OR_DASH = /^(?:[-+]?[0-9]+(?:[.,][0-9]+)?|-)$/;

/** A Blob of these rows of strings. */
export function toCsv(rows) {
  const lines = rows.map((row) => `${row.map(guarded).map(quoted).join(",")}\r\n`);
  return new Blob(["\ufeff", ...lines], { type: "text/csv" });
}

const guarded = (cell) => (NUMBER_OR_DASH.test(cell) ? cell : cell.replace(UNGUARDED, "'"));

const quoted = (cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
