/** The form that creates an arena. */
import { hall, post } from "../api.js";
import { Arena } from "../arena/arena.js";
import { specFields } from "../arena/spec-fields.js";
import { h } from "../dom.js";
import { go, setTitle } from "../router.js";
import { creationForm } from "../tournament/admin.js";

export default async function show(main, { signal }) {
  setTitle("New arena");
  const fields = specFields(await hall());
  if (signal.aborted) return;
  const buttons = [h("button.button.primary", "Create arena"), h("a.button", { href: "/arenas" }, "Go back")];
  const creation = creationForm(fields.elements, buttons, async (nonce) => {
    const spec = fields.read();
    const { id } = await fields.enter(async (entries) => {
      const created = await post("/api/arenas", { ...entries, spec, nonce }, { admin: true });
      return new Arena(created.id, signal);
    });
    if (!signal.aborted) go(`/arenas/${id}`);
  });
  main.append(h("div.tournament.arenas.narrow", h("h1", "New arena"), creation));
}
