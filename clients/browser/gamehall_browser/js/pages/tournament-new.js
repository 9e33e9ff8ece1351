/** The form that creates a tournament. */
import { hall, post } from "../api.js";
import { h, stylesheet } from "../dom.js";
import { go, setTitle } from "../router.js";
import { creationForm } from "../tournament/admin.js";
import { estimates } from "../tournament/estimate.js";
import { sendProfiles } from "../tournament/roster.js";
import { specFields } from "../tournament/spec-fields.js";

await stylesheet("/static/css/pages/tournament.css");

export default async function show(main, { signal }) {
  setTitle("New tournament");
  const fields = specFields(await hall());
  if (signal.aborted) return;
  const buttons = [
    h("button.button.primary", "Create tournament"),
    h("a.button", { href: "/tournaments" }, "Go back"),
  ];
  const creation = creationForm(fields.elements, buttons, async (nonce) => {
    const { spec, people } = await fields.read();
    const created = await post("/api/tournaments", { spec, nonce }, { admin: true });
    await sendProfiles(`/api/tournaments/${created.id}/profiles`, people).catch((error) => {
      error.message = `Tournament ${created.id} lacks the roster's columns, so try again: ${error.message}`;
      throw error;
    });
    estimates.set(created.id, created.estimate);
    if (!signal.aborted) go(`/tournaments/${created.id}`);
  });
  main.append(h("div.tournament.narrow", h("h1", "New tournament"), creation));
}
