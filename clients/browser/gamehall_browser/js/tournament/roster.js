/** The fields for a pasted roster. The hall reads it, by the same rules as the command line. */
import { post } from "../api.js";
import { h } from "../dom.js";
import { field, menu } from "./forms.js";

const ADVICE = "One name a line, best seed first, or a spreadsheet, such as an export of Moodle or Canvas.";
const AUDIENCES = [
  ["", "Only the organiser"],
  ["public", "Anyone"],
];
const TYPING_PAUSE_MS = 400;
/** Well inside the hall's limit on a body, and more than the largest profile. */
const BYTES_PER_REQUEST = 512 << 10;

/**
 * @returns {{elements: Node[], controls: Node[], read: () => Promise<object[]>}} `read` gives each person's `name`
 * and `profile`, or throws with the line at fault. Those who are in the `arena` of that number keep their names.
 */
export function rosterFields(advice = ADVICE, arena = null) {
  const text = h("textarea.mono", { rows: 7, required: true, spellcheck: "false", placeholder: "ann\nbob\ncat" });
  const column = h("input", { maxlength: 200, spellcheck: "false" });
  const audience = menu(AUDIENCES);
  const preview = h("span", { role: "status" }, advice);
  const ask = () => post("/api/rosters/read", { text: text.value, name_column: column.value, arena }, { admin: true });
  let timer = 0;

  async function showPreview() {
    const asked = timer;
    const said = text.value.trim() ? await ask().then(describe, (error) => error.message) : advice;
    if (asked === timer) preview.textContent = said;
  }

  async function read() {
    const { people } = await ask();
    return people.map(({ name, ...profile }) => ({ name, profile: { ...profile, public: Boolean(audience.value) } }));
  }

  for (const each of [text, column]) {
    each.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(showPreview, TYPING_PAUSE_MS);
    });
  }
  const elements = [
    field("Roster", text, preview),
    field("Column of names", column, "If empty, the roster's logins. Names are public."),
    field("Who sees full names", audience, "The other columns are never public."),
  ];
  return { elements, controls: [text, column, audience], read };
}

/** Give the hall what the roster says of these people, at a `path` for profiles. Doing it twice changes nothing. */
export async function sendProfiles(path, people) {
  const batches = [];
  let room = 0;
  for (const { name, profile } of people) {
    if (!(profile.public || profile.full_name || Object.keys(profile.columns).length)) continue;
    const { size } = new Blob([JSON.stringify([name, profile])]);
    if (size > room) {
      batches.push([]);
      room = BYTES_PER_REQUEST;
    }
    batches.at(-1).push([name, profile]);
    room -= size;
  }
  for (const batch of batches) {
    await post(path, { profiles: Object.fromEntries(batch) }, { admin: true });
  }
}

function describe({ people, notes }) {
  const names = people.map(({ name, full_name: fullName }) => (fullName ? `${name} (${fullName})` : name));
  const shown = names.length > 6 ? [...names.slice(0, 4), "…", names.at(-1)] : names;
  return [`${names.length} ${names.length === 1 ? "entrant" : "entrants"}: ${shown.join(", ")}.`, ...notes].join(" ");
}
