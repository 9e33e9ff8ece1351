/** One tournament, kept up to date. Each update redraws it from the report and from what the visitor has chosen. */
import { get, poll } from "../api.js";
import { h, stylesheet, update } from "../dom.js";
import { title } from "../format.js";
import { withCode } from "../game/stage.js";
import { label } from "../game/words.js";
import { adminToken } from "../identity.js";
import { matchSections } from "../match/sections.js";
import { gamesSoFar, kindOfMatch, matchTitle } from "../match/words.js";
import { plainName } from "../names.js";
import { setTitle } from "../router.js";
import { Books } from "../tournament/books.js";
import { bracket } from "../tournament/bracket.js";
import { crossTable } from "../tournament/cross-table.js";
import { unlock } from "../tournament/dialogs.js";
import { FullNames } from "../tournament/full-names.js";
import { interventions } from "../tournament/interventions.js";
import { liveGames } from "../tournament/live-games.js";
import { entrantLink, stageLink, statusBadge, titleOf } from "../tournament/marks.js";
import { ask, desk, powersOf } from "../tournament/organiser.js";
import { repair } from "../tournament/powers.js";
import { rounds } from "../tournament/rounds.js";
import { checkIn, standings, winners } from "../tournament/standings.js";
import { tableCup } from "../tournament/table-cup.js";
import { repairTable } from "../tournament/table-repair.js";
import { resultsByRound } from "../tournament/table-results.js";
import { sheetId } from "../tournament/table-sheet.js";
import { choicesFor, tables } from "../tournament/tables.js";

const STYLES = ["tournament", "tournament-results", "tournament-tables"];
await Promise.all(STYLES.map((name) => stylesheet(`/static/css/pages/${name}.css`)));

const EVERY_MS = 2000;
const ONCE_OVER_EVERY_MS = 5000;
/** A long report costs the hall more, so it is asked for less often. */
const REST_PER_PAIRING_MS = 2;
const FOR_PAIRS = { bracket, rounds, crossTable, repair };
const FOR_TABLES = { bracket: tableCup, rounds: tables, crossTable: resultsByRound, repair: repairTable };

const viewsOf = (books) => (books.hasTables ? FOR_TABLES : FOR_PAIRS);

export default async function show(main, { params, signal }) {
  const choices = {};
  const page = h("article.tournament", { onclick, onchange });
  const fullNames = new FullNames(`/api/tournaments/${params.tournament}`);
  const live = liveGames(signal);
  let books = null;
  let [asked, dueAt] = [0, 0];

  function draw() {
    const isOrganiser = Boolean(adminToken());
    books.showFullNames(fullNames.shownTo(isOrganiser));
    update(page, parts(books, { ...choices, isOrganiser }, live.element));
    live.show(books);
  }

  async function refresh() {
    const request = ++asked;
    const report = await get(`/api/tournaments/${params.tournament}`, {}, { signal });
    if (request !== asked) return;
    books = new Books(report);
    page.classList.toggle("at-tables", books.hasTables);
    dueAt = performance.now() + report.matches.length * REST_PER_PAIRING_MS + (books.isOver ? ONCE_OVER_EVERY_MS : 0);
    setTitle(titleOf(books.head.id, books.spec.title, books.isMatch));
    draw();
    fetchFullNames();
  }

  function fetchFullNames() {
    if (books.isMatch) return;
    fullNames.refresh(books.entrants.length, signal).then((isNew) => isNew && draw());
  }

  function onclick({ target }) {
    const { power, round, board, command } = target.closest("button")?.dataset ?? {};
    const put = (question) => ask(main, books.head.id, question, catchUp);
    if (power) put(powersOf(books)[power].ask(books));
    else if (command === "table") showTable(books.rounds[round - 1][board - 1]);
    else if (board) put(viewsOf(books).repair(books, books.rounds[round - 1][board - 1]));
    else if (command === "unlock") unlock(main, `Organise this ${books.isMatch ? "match" : "tournament"}`, showDesk);
  }

  function onchange({ target }) {
    choices[target.dataset.choice] = Number(target.value);
    if (target.dataset.choice === "entrant") choices.tables = 0;
    draw();
  }

  function showTable(match) {
    Object.assign(choices, choicesFor(match));
    draw();
    // A menu that the visitor has used no longer follows its options' attributes.
    for (const menu of page.querySelectorAll(".rounds select")) menu.value = choices[menu.dataset.choice];
    document.getElementById(sheetId(match)).focus({ focusVisible: true });
  }

  function showDesk() {
    draw();
    page.querySelector(".desk button")?.focus();
    fetchFullNames();
  }

  function catchUp() {
    // If this fails, the poll tries again.
    refresh().catch(() => (dueAt = 0));
  }

  main.append(page);
  poll(signal, EVERY_MS, async () => {
    try {
      if (performance.now() >= dueAt) await refresh();
    } catch (error) {
      if (!["not_found", "bad_request"].includes(error.code)) throw error;
      dueAt = Infinity;
      setTitle("No such tournament");
      update(page, [h("h1", "No such tournament"), h("a", { href: "/tournaments" }, "See all tournaments")]);
    }
  });
}

function parts(books, choices, boards) {
  const reason = books.head.waiting_for;
  const waiting = reason && h("p.notice", { role: "status", "data-key": "wait" }, withCode(reason));
  const top = [heading(books, choices), waiting, choices.isOrganiser && desk(books)];
  if (books.isMatch) return [...top, matchSections(books, choices, boards), interventions(books)];
  top.push(winners(books), boards);
  if (!books.rounds.length) return [...top, checkIn(books), interventions(books)];
  const hasBracket = books.layout === "bracket";
  const views = viewsOf(books);
  return [
    ...top,
    hasBracket && views.bracket(books, choices),
    h("div.abreast", { "data-key": "play" }, standings(books), views.rounds(books, choices)),
    !hasBracket && views.crossTable(books, choices),
    choices.isOrganiser && !books.isOver && checkIn(books),
    interventions(books),
  ];
}

function factsOf({ head, spec, isOver, isMatch, hasTables, standings: rows }) {
  if (isMatch) return [title(spec.game), kindOfMatch(spec.format, spec.match.players.length), gamesSoFar(head)];
  return [
    title(spec.game),
    label(spec.format),
    hasTables ? `tables of ${spec.seats}` : `${spec.rules} rules`,
    head.round > 0 && `${rows.length} entrants`,
    spec.games_per_pairing > 1 && `${spec.games_per_pairing} games a ${hasTables ? "table" : "pairing"}`,
    head.round > 0 && !isOver && `round ${head.round} of ${head.rounds}`,
  ];
}

function heading(books, { isOrganiser }) {
  const { head, spec, isMatch } = books;
  const facts = factsOf(books);
  // A match's count of games changes too often to be read aloud.
  const role = !isMatch && "status";
  const link = (name) => {
    const entrant = books.entrants.findIndex((each) => each.name === name);
    return entrant < 0 ? plainName(name) : entrantLink(books, entrant);
  };
  return h(
    "header.title-bar",
    { "data-key": "heading" },
    h(
      "div",
      h("h1", isMatch && spec.title ? matchTitle(spec.title, link) : titleOf(head.id, spec.title, isMatch)),
      h("p.muted", { role }, statusBadge(head.status, isMatch), " ", facts.filter(Boolean).join(" · ")),
    ),
    h(
      "div.row",
      head.arena > 0 && h("a", { href: `/arenas/${head.arena}` }, `A final of arena ${head.arena}`),
      !isMatch && stageLink(head.id),
      !isOrganiser && h("button.button.needs-hall", { type: "button", "data-command": "unlock" }, "Organise"),
    ),
  );
}
