/** The fields that put people and fixed marks on a ladder, when an arena is created and later. */
import { h } from "../dom.js";
import { field } from "../tournament/forms.js";
import { rosterFields, sendProfiles } from "../tournament/roster.js";
import { register } from "./registering.js";
import { nameInput, tick } from "./sign-in.js";
import { chosenFiles, submit } from "./submission.js";

const ADVICE =
  "One name a line, or a spreadsheet, such as an export of Moodle or Canvas. " +
  "Each new name gets a token, and you download those as tokens.csv to hand out.";
const MAX_ROSTER_BYTES = 1 << 20;

/** By arena: what could not be done after its entrants were entered, in sentences. */
export const leftUndone = new Map();

/**
 * `people` and `marks` are the fields, and `offerHouse(names, ticked)` lists the house players.
 * `enter(request)` registers the roster and has `request(entries)` send them, which gives the `Arena`.
 */
export function entryFields(arenaId = null) {
  const roster = rosterFields(ADVICE, arenaId);
  const [text] = roster.controls;
  const file = h("input", { type: "file", accept: ".csv,.tsv,.txt", onchange: loadRoster });
  const fileProblem = h("span", { role: "alert" });
  const [houseBoxes, referenceRows] = [h("div.ticks"), h("div.stack.references")];
  const references = new Set();
  let house = [];
  text.required = false;

  async function loadRoster() {
    fileProblem.textContent = "";
    if (!file.files.length) return;
    try {
      text.value = await textOf(file.files[0]);
      text.dispatchEvent(new Event("input", { bubbles: true }));
    } catch (error) {
      fileProblem.textContent = error.message;
    }
  }

  function offerHouse(names, ticked = []) {
    house = names.map((name) => ({ name, ...tick(name) }));
    for (const { name, input } of house) input.checked = ticked.includes(name);
    houseBoxes.replaceChildren(...house.map(({ element }) => element));
  }

  function addReference() {
    const reference = {
      name: nameInput({ autocomplete: "off" }),
      files: h("input", { type: "file", multiple: true, required: true }),
    };
    function remove() {
      references.delete(reference);
      row.remove();
      add.focus();
    }
    const remover = h("button.button.small", { type: "button", onclick: remove }, "Remove");
    const row = h(
      "div.row",
      field("Name of the reference", reference.name),
      field("Its file or zip", reference.files),
      remover,
    );
    references.add(reference);
    referenceRows.append(row);
    reference.name.focus();
  }

  async function enter(request) {
    const people = text.value.trim() ? await roster.read() : [];
    const programs = Array.from(references, ({ name, files }) => [name.value.trim(), chosenFiles(files)]);
    const entries = {
      roster: people.map(({ name }) => name),
      house_marks: house.filter(({ input }) => input.checked).map(({ name }) => name),
      reference_marks: programs.map(([name]) => name),
    };
    await request({ ...entries, check_only: true });
    await register(people);
    const arena = await request(entries);
    const undone = [];
    await sendProfiles(`${arena.path}/profiles`, people).catch((error) => {
      undone.push(`The roster's columns are not stored, so admit the same roster again: ${error.message}.`);
    });
    for (const [name, files] of programs) {
      await submit(arena, name, files).catch((error) => {
        undone.push(`${name} has no program yet, so hand one in on its page: ${error.message}.`);
      });
    }
    leftUndone.set(String(arena.id), undone);
    return arena;
  }

  const add = h("button.button.small", { type: "button", onclick: addReference }, "Add a reference program");
  return {
    people: [roster.elements[0], field("Or load it from a file", file, fileProblem), roster.elements.slice(1)],
    marks: [h("fieldset", h("legend", "House players"), houseBoxes), referenceRows, h("div", add)],
    offerHouse,
    enter,
  };
}

/** Guessing a code page could register a misspelt name for good. */
async function textOf(file) {
  if (file.size > MAX_ROSTER_BYTES) throw new Error("This is over 1 MB. Leave out the columns that you do not need.");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.includes("\0") || text.includes("\ufffd")) throw new Error("This is not UTF-8 text. Save it as CSV UTF-8.");
  return text;
}
