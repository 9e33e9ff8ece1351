/** Signing in on an arena's pages. */
import { post } from "../api.js";
import { h } from "../dom.js";
import { signIn } from "../identity.js";
import { field, form, secret } from "../tournament/forms.js";

/** An input for a name, which a password manager knows for one. */
export function nameInput(attributes) {
  const plain = { autocapitalize: "off", spellcheck: "false", autocomplete: "username" };
  return h("input", { required: true, maxlength: 32, ...plain, ...attributes });
}

/** A check box with its label, and any hint. */
export function tick(text, hint) {
  const input = h("input", { type: "checkbox" });
  return { input, element: h("label.tick", input, h("span", text), hint && h("small.muted", hint)) };
}

export const stayTick = () =>
  tick("Stay signed in", "Not on a shared computer. Otherwise only this tab remembers you.");

/** A form that keeps a name and its token once the hall has accepted them, and then calls `onAccepted`. */
export function signInForm(onAccepted) {
  const [name, token, stay] = [nameInput(), secret({ required: true, autocomplete: "current-password" }), stayTick()];
  const fields = [field("Name", name), field("Token", token), stay.element];
  return form(fields, h("button.button.primary", "Sign in"), async () => {
    const credentials = { name: name.value.trim(), token: token.value.trim() };
    // The log is given only to a name's owner, so asking for it checks both the name and the token.
    await post("/api/connections", credentials);
    signIn(credentials.name, credentials.token, { lasts: stay.input.checked });
    await onAccepted();
  });
}
