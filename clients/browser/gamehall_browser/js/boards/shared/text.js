// A view that is text, as a board of fixed-width characters.

import { h } from "../../dom.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: A terminal's colour codes begin with one.
const COLOUR = /\x1b\[[0-9;]*m/g;
// A longer line is a list and not a row of a board, so it may wrap.
const MAX_COLUMNS = 80;
// Such as the one that says a game is hidden. A board of one line, such as "X . . O .", is none.
const SENTENCE = /^[A-Z][a-z]+(,? [a-z]{2,}){5,}\.$/;

/** The type shrinks until all of it fits. If that would make it too small to read, the board scrolls. */
export function textBoard(view) {
  const text = view.replace(COLOUR, "").trimEnd();
  const lines = text.split("\n");
  const columns = lines.reduce((widest, line) => Math.max(widest, line.length), 1);
  const style = { "--columns": columns, "--rows": lines.length };
  const attributes = { role: "group", "aria-label": "The board", style };
  const tag = SENTENCE.test(text) ? "p" : columns > MAX_COLUMNS ? "pre.wraps" : "pre";
  return h("div.text-board", h(tag, { ...attributes, tabindex: 0 }, text));
}
