/** The forms that are dialogs, which a page's updates never touch. */
import { h, toast } from "../dom.js";
import { setAdminToken } from "../identity.js";
import { adminForm } from "./admin.js";
import { form } from "./forms.js";

/** Ask for the admin token, in a dialog inside `parent`. */
export function unlock(parent, heading, onAccepted) {
  openDialog(parent, heading, (close, back) => adminForm(() => close(onAccepted), back));
}

/** Say what will follow, and run `send(nonce)` if the visitor agrees. `onDone` gets what that gives. */
export function askFirst(parent, { heading, effect, verb, destroys, fields, send }, onDone) {
  openDialog(parent, heading, (close, back) => {
    const buttons = [h(`button.button.${destroys ? "danger" : "primary"}`, verb), back];
    return form([h("p", effect), fields], buttons, async (nonce) => {
      const result = await send(nonce);
      close(() => onDone(result));
    });
  });
}

/** The same for a request with the admin token. If the hall refuses that, it is forgotten and `onDone` gets null. */
export function askOrganiser(parent, question, onDone) {
  async function send(nonce) {
    try {
      return await question.send(nonce);
    } catch (error) {
      if (error.code !== "bad_token") throw error;
      setAdminToken("");
      toast("Nothing was changed: the hall has another admin token now.", { bad: true });
      return null;
    }
  }
  askFirst(parent, { ...question, send }, onDone);
}

/** Show something until it is closed. */
export function tell(parent, heading, ...content) {
  const closer = (close) => h("div.row", h("button.button", { type: "button", onclick: () => close() }, "Close"));
  return openDialog(parent, heading, (close) => h("div.stack", content, closer(close)));
}

/** `build(close, back)` gives its content. `close(then)` closes it, and `back` is a button that does. */
export function openDialog(parent, heading, build) {
  const dialog = h("dialog.question", { "aria-label": heading, onclose: () => dialog.remove() });
  const close = (then) => {
    dialog.close();
    then?.();
  };
  const back = h("button.button", { type: "button", onclick: () => close() }, "Not now");
  dialog.append(h("h2", heading), build(close, back));
  parent.append(dialog);
  dialog.showModal();
  return dialog;
}
