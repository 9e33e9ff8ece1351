/** Asks for the admin token, wherever it is first needed. */
import { get } from "../api.js";
import { h } from "../dom.js";
import { setAdminToken } from "../identity.js";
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

async function keep(token) {
  setAdminToken(token);
  try {
    await get("/api/connections", { name: "#unnamed" }, { admin: true });
  } catch (error) {
    setAdminToken("");
    throw error;
  }
}
