/** Asks for the admin token, wherever it is first needed. */
import { get } from "../api.js";
import { h } from "../dom.js";
import { adminToken, setAdminToken } from "../identity.js";
import { field, form, secret } from "./forms.js";

/** A form that keeps the token once the hall has accepted it, and then calls `onAccepted`. */
export function adminForm(onAccepted, ...moreButtons) {
  const input = secret({ required: true });
  const hint = "The hall keeps it in the file admin-token, in its data folder. Only this tab remembers it.";
  const buttons = [h("button.button.primary", "Unlock"), moreButtons];
  return form(field("Admin token", input, hint), buttons, async () => {
    await keep(input.value.trim());
    input.value = "";
    onAccepted();
  });
}

/** A `form` that only the organiser sees, and before it one that asks for the admin token while that is lacking. */
export function creationForm(content, buttons, submit) {
  const gate = h("section.card.stack", h("p", "Only the organiser can create one."), adminForm(showGate));
  const creation = form(content, buttons, async (nonce) => {
    try {
      await submit(nonce);
    } catch (error) {
      if (error.code === "bad_token") setAdminToken("");
      showGate();
      throw error;
    }
  });

  // A form that has been shown stays, so that a refused token loses nothing that was typed.
  function showGate() {
    const wasShown = !gate.hidden;
    gate.hidden = Boolean(adminToken());
    creation.hidden &&= !gate.hidden;
    if (wasShown === gate.hidden) (gate.hidden ? creation : gate).querySelector("input").focus();
  }

  gate.hidden = Boolean(adminToken());
  creation.hidden = !gate.hidden;
  return [gate, creation];
}

async function keep(token) {
  setAdminToken(token);
  try {
    await get("/api/connections", { name: "#unnamed" }, { admin: true });
  } catch (error) {
    setAdminToken("");
    throw error;
  }
}
