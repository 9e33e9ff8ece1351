/** The form that creates a tournament. */
import { hall, post } from "../api.js";
import { h, stylesheet } from "../dom.js";
import { adminToken, setAdminToken } from "../identity.js";
import { go, setTitle } from "../router.js";
import { adminForm } from "../tournament/admin.js";
import { estimates } from "../tournament/estimate.js";
import { form } from "../tournament/forms.js";
import { sendProfiles } from "../tournament/roster.js";
import { specFields } from "../tournament/spec-fields.js";

await stylesheet("/static/css/pages/tournament.css");

export default async function show(main, { signal }) {
  setTitle("New tournament");
  const fields = specFields(await hall());
  if (signal.aborted) return;
  const gate = h("section.card.stack", h("p", "Only the organiser can create one."), adminForm(showGate));
  const buttons = [
    h("button.button.primary", "Create tournament"),
    h("a.button", { href: "/tournaments" }, "Go back"),
  ];
  const creation = form(fields.elements, buttons, async (nonce) => {
    try {
      const { spec, people } = await fields.read();
      const created = await post("/api/tournaments", { spec, nonce }, { admin: true });
      await sendProfiles(created.id, people).catch((error) => {
        error.message = `Tournament ${created.id} lacks the roster's columns, so try again: ${error.message}`;
        throw error;
      });
      estimates.set(created.id, created.estimate);
      if (!signal.aborted) go(`/tournaments/${created.id}`);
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
  main.append(h("div.tournament.narrow", h("h1", "New tournament"), gate, creation));
}
