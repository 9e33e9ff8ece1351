/** The organiser's desk on a tournament's page. Its forms are dialogs, which the page's updates never touch. */
import { post } from "../api.js";
import { h, toast } from "../dom.js";
import { setAdminToken } from "../identity.js";
import { adminForm } from "./admin.js";
import { amountOfPlay, estimates, longestDuration } from "./estimate.js";
import { field, form } from "./forms.js";
import { mayUse, POWERS } from "./powers.js";

const MAX_NOTE_CHARACTERS = 500;
const LOOKS = { start: ".primary", resume: ".primary", cancel: ".danger" };

/** The buttons for what can be done now. */
export function desk(books) {
  const button = ([action, { label }]) =>
    h(`button.button${LOOKS[action] ?? ""}`, { "data-power": action }, label);
  const buttons = Object.entries(POWERS).filter(([action]) => mayUse(books, action)).map(button);
  const estimate = books.head.status === "open" && estimates.get(books.head.id);
  if (!buttons.length) return null;
  return h(
    "section.card.desk",
    { "data-key": "desk", "aria-label": "Organiser" },
    h("div.row", h("h2", "Organiser"), buttons),
    estimate ? h("p.muted", books.hasTables && amountOfPlay(estimate), longestDuration(estimate)) : null,
  );
}

/** Ask for the admin token, in a dialog inside `parent`. */
export function unlock(parent, onAccepted) {
  openDialog(parent, "Organise this tournament", (close, back) => adminForm(() => close(onAccepted), back));
}

/**
 * Put a question from powers.js to the organiser, and send its answer to the hall.
 * @param {() => void} onChange Called when the tournament has changed, or the token has been refused.
 */
export function ask(parent, tournament, question, onChange) {
  const { heading, effect, verb, destroys, isNoted = true, fields, request } = question;
  const note = h("input", { maxlength: MAX_NOTE_CHARACTERS });
  const content = [
    h("p", effect),
    fields ?? null,
    isNoted && field("Note", note, "It goes on the record, which anyone can read."),
  ];
  openDialog(parent, heading, (close, back) =>
    form(content, [h(`button.button.${destroys ? "danger" : "primary"}`, verb), back], async (nonce) => {
      const [action, given] = request();
      const body = isNoted ? { ...given, note: note.value.trim(), nonce } : given;
      try {
        await post(`/api/tournaments/${tournament}/${action}`, body, { admin: true });
      } catch (error) {
        if (error.code !== "bad_token") throw error;
        setAdminToken("");
        toast("Nothing was changed: the hall has another admin token now.", { bad: true });
      }
      close(onChange);
    }),
  );
}

function openDialog(parent, heading, build) {
  const dialog = h("dialog.question", { "aria-label": heading, onclose: () => dialog.remove() });
  const close = (then) => {
    dialog.close();
    then?.();
  };
  const back = h("button.button", { type: "button", onclick: () => close() }, "Go back");
  dialog.append(h("h2", heading), build(close, back));
  parent.append(dialog);
  dialog.showModal();
}
