/** The organiser's desk on a tournament's page. Its forms are dialogs, which the page's updates never touch. */
import { post } from "../api.js";
import { h } from "../dom.js";
import { MATCH_POWERS } from "../match/powers.js";
import { askOrganiser } from "./dialogs.js";
import { amountOfPlay, estimates, longestDuration } from "./estimate.js";
import { field } from "./forms.js";
import { mayUse, POWERS } from "./powers.js";

const MAX_NOTE_CHARACTERS = 500;
const LOOKS = { start: ".primary", resume: ".primary", cancel: ".danger" };

export const powersOf = (books) => (books.isMatch ? MATCH_POWERS : POWERS);

/** The buttons for what can be done now. */
export function desk(books) {
  const button = ([action, { label }]) =>
    h(`button.button${LOOKS[action] ?? ""}`, { "data-power": action }, label);
  const buttons = Object.entries(powersOf(books)).filter(([action]) => mayUse(books, action)).map(button);
  const estimate = books.head.status === "open" && estimates.get(books.head.id);
  if (!buttons.length) return null;
  return h(
    "section.card.desk",
    { "data-key": "desk", "aria-label": "Organiser" },
    h("div.row", h("h2", "Organiser"), buttons),
    estimate ? h("p.muted", books.hasTables && amountOfPlay(estimate), longestDuration(estimate)) : null,
  );
}

/**
 * Put a question from powers.js to the organiser, and send its answer to the hall.
 * @param {() => void} onChange Called when the tournament has changed, or the token has been refused.
 */
export function ask(parent, tournament, question, onChange) {
  const { isNoted = true, request } = question;
  const note = h("input", { maxlength: MAX_NOTE_CHARACTERS });
  const fields = [question.fields, isNoted && field("Note", note, "It goes on the record, which anyone can read.")];
  function send(nonce) {
    const [action, given] = request();
    const body = isNoted ? { ...given, note: note.value.trim(), nonce } : given;
    return post(`/api/tournaments/${tournament}/${action}`, body, { admin: true });
  }
  askOrganiser(parent, { ...question, fields, send }, onChange);
}
