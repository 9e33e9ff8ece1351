/** What a program or its build printed, as text that can do nothing to the page. */
import { h } from "../dom.js";

const ESCAPE = "\x1b";
const COLOUR = new RegExp(String.raw`${ESCAPE}\[[0-9;]*[mK]`, "g");
const CONTROL = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;
const NOTE = /^\[gamehall [^\]]*\] (.*)$/;
const TURN = /^(?:game \d+, )?turn (\d+)$/;

/** A terminal's colours are dropped, and other control characters are spelt out. */
export function plain(text) {
  const spelt = (character) => `\\u${character.codePointAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(COLOUR, "").replaceAll("\r\n", "\n").replace(CONTROL, spelt);
}

/** A log, in a box that scrolls. Each part that the hall has marked as a turn's has that turn as its `data-turn`. */
export function logView(text, label) {
  const parts = [{ lines: [] }];
  for (const line of plain(text).replace(/\n$/, "").split("\n")) {
    const note = NOTE.exec(line)?.[1];
    if (note === undefined) parts.at(-1).lines.push(line);
    else parts.push({ note, lines: [] });
  }
  const part = ({ note, lines }) =>
    h(
      "span",
      { "data-turn": TURN.exec(note)?.[1] },
      note && h("span.note", note),
      lines.map((line) => `${line}\n`).join(""),
    );
  const content = text ? parts.map(part) : h("span.muted", "It printed nothing.");
  return h("pre.log", { tabindex: 0, role: "group", "aria-label": label }, content);
}

/** A sentence from words that complete "the program ...". */
export const aboutProgram = (words) => `The program ${plain(words).replace(/\.$/, "")}.`;
