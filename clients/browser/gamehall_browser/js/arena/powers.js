/** What an organiser can do to an arena. Each gives a question for `askOrganiser`, or a promise of one. */
import { getFile, hall } from "../api.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { copyable, save } from "../saving.js";
import { newToken } from "../tokens.js";
import { field, menu } from "../tournament/forms.js";
import { entryFields } from "./entries.js";
import { reissue } from "./registering.js";
import { saveSources } from "./sources.js";
import { termFields, timeField } from "./term-fields.js";

const ADMIN = { admin: true };
const MAX_NOTE_CHARACTERS = 500;

const pause = (arena) => ({
  heading: "Pause the arena",
  effect: "No build or game starts until you resume it. It still takes submissions, and its deadline stays.",
  verb: "Pause",
  send: () => arena.post("pause", { paused: true }, ADMIN),
});

const resume = (arena) => ({
  heading: "Resume the arena",
  effect: "Its builds and games go on.",
  verb: "Resume",
  send: () => arena.post("pause", { paused: false }, ADMIN),
});

export const pauseOrResume = (arena) => (arena.report.is_paused ? resume(arena) : pause(arena));

export const close = (arena) => ({
  heading: "Close the arena?",
  effect: "Its deadline becomes now, and the ladder plays its closing games. Extensions still hold.",
  verb: "Close the arena",
  destroys: true,
  send: () => arena.post("close", {}, ADMIN),
});

export function change(arena) {
  const before = { ...arena.report.spec, deadline: arena.report.deadline };
  const terms = termFields(before, "A later one opens a closed arena again, and its closing games are played afresh.");
  const changes = () =>
    Object.fromEntries(Object.entries(terms.read()).filter(([key, value]) => value !== before[key]));
  return {
    heading: "Change the arena",
    effect: "The game, its options and the limits stay, so that all games count alike.",
    verb: "Save",
    fields: [terms.title, terms.deadline, terms.rules],
    send: () => arena.post("change", changes(), ADMIN),
  };
}

export async function admit(arena) {
  const { game, ladder } = arena.report;
  const entries = entryFields(Number(arena.id));
  const house = (await hall()).games[game]?.house ?? [];
  entries.offerHouse(house.filter((name) => !ladder.some((row) => row.name === name)));
  return {
    heading: "Admit entrants or marks",
    effect: "This enters newcomers, and takes back any that were withdrawn.",
    verb: "Admit",
    fields: [entries.people, entries.marks],
    send: () => entries.enter((body) => arena.post("admit", body, ADMIN).then(() => arena)),
  };
}

export function readmit(arena, { name, kind }) {
  const list = { person: "roster", house: "house_marks", reference: "reference_marks" }[kind];
  return {
    heading: `Take ${name} back`,
    effect: "It returns to the ladder, with its versions.",
    verb: "Admit",
    send: () => arena.post("admit", { [list]: [name] }, ADMIN),
  };
}

export function withdraw(arena, row) {
  const who = whoAmong(arena, arena.report.ladder, row);
  return {
    heading: `Withdraw ${row?.name ?? "an entrant"}?`,
    effect: "It leaves the ladder, and cannot hand in. The games that it has played still count for the others.",
    verb: "Withdraw",
    destroys: true,
    fields: who.element,
    send: () => arena.post("withdraw", { name: who.read() }, ADMIN),
  };
}

export function extend(arena, row, given) {
  const who = whoAmong(
    arena,
    arena.report.ladder.filter(({ kind }) => kind === "person"),
    row,
  );
  const until = timeField("Until", "If empty, any extension is taken away, or ends now if it has been used.", given);
  return {
    heading: `An extension for ${row?.name ?? "one entrant"}`,
    effect: "Only you and that entrant know of it.",
    verb: "Save",
    fields: [who.element, until.element],
    send: () => arena.post("extension", { name: who.read(), until: until.read() }, ADMIN),
  };
}

export function disqualify(arena, name, version) {
  const note = h("input", { maxlength: MAX_NOTE_CHARACTERS });
  return {
    heading: `Disqualify version ${version} of ${name}?`,
    effect:
      "Its games stop counting, for its opponents too. If it stands, the one before stands again. You can undo this.",
    verb: "Disqualify",
    destroys: true,
    fields: field("Note", note, "The entrant reads it."),
    send: () => arena.post("disqualify", { name, version, note: note.value.trim() }, ADMIN),
  };
}

export const requalify = (arena, name, version) => ({
  heading: `Let version ${version} of ${name} count again`,
  effect: "Its games count again.",
  verb: "Undo the disqualification",
  send: () => arena.post("disqualify", { name, version, disqualified: false }, ADMIN),
});

export function replaceToken(_arena, { name }) {
  const token = newToken();
  return {
    heading: `Give ${name} a new token?`,
    effect: "Copy it first, because it is not shown again. The old one stops working, everywhere in this hall.",
    verb: "Replace the token",
    destroys: true,
    fields: copyable(token, "the token"),
    send: () => reissue(name, token),
  };
}

export async function invite(arena) {
  const { invitation } = await arena.get("invitation", {}, ADMIN);
  const set = (given) => arena.post("invitation", { invitation: given }, ADMIN);
  const heading = "The invitation link";
  const fresh = newToken().slice(1);
  if (!invitation) {
    return {
      heading,
      effect: "Whoever has the link can choose a name and enter.",
      verb: "Make a link",
      send: () => set(fresh),
    };
  }
  const fate = menu([
    ["replace", "Replace it with a new link"],
    ["end", "Have no link"],
  ]);
  return {
    heading,
    effect: "The present link stops working. Those who have entered stay.",
    verb: "End this link",
    destroys: true,
    fields: field("Afterwards", fate),
    send: () => set(fate.value === "replace" ? fresh : null),
  };
}

export async function gradeSheet(arena) {
  const { why_not_final: whyNot } = await arena.get("export", {}, ADMIN);
  return {
    heading: "The grade sheet",
    effect: "It has the roster's columns, and each entrant's rank, rating, error and score against each fixed mark.",
    verb: "Download",
    fields: whyNot && h("p.notice", whyNot),
    send: async () => save(await getFile(`${arena.path}/grades.csv`, ADMIN), `arena-${arena.id}-grades.csv`),
  };
}

export async function allSources(arena) {
  const { sources, index } = await arena.get("export", {}, ADMIN);
  const progress = h("p.muted", `There ${sources.length === 1 ? "is" : "are"} ${count(sources.length, "submission")}.`);
  function onProgress(done) {
    if (!progress.isConnected) throw new Error("The download was called off.");
    progress.textContent = `Fetching ${done + 1} of ${sources.length}…`;
  }
  return {
    heading: "Everybody's sources",
    effect:
      "One zip has each entrant's last submission, and the version that stands if that is another.",
    verb: "Download",
    fields: progress,
    send: () => saveSources(arena, sources, index, onProgress),
  };
}

/** A menu of these rows, unless one is `chosen` already. */
function whoAmong(arena, rows, chosen) {
  if (chosen) return { element: null, read: () => chosen.name };
  const choices = rows
    .map(({ name }) => [name, arena.inFull(name)])
    .sort((one, other) => one[1].localeCompare(other[1]));
  const who = menu([["", "Choose…"], ...choices]);
  who.required = true;
  return { element: field("Entrant", who), read: () => who.value };
}
