/** An entrant's versions, and for its owner what can be done with each. */
import { h, toast } from "../dom.js";
import { ago, count } from "../format.js";
import { trouble } from "../game/words.js";
import { adminToken } from "../identity.js";
import { askFirst, tell } from "../tournament/dialogs.js";
import { section } from "../tournament/marks.js";
import { asOwner } from "./arena.js";
import { aboutProgram, logView } from "./log.js";
import { disqualify, requalify } from "./powers.js";
import { saveSource } from "./sources.js";
import { checksInWords, comparisonInWords, failuresNotice } from "./version-words.js";
import { action, gamePath, localTime, ratingOf, size } from "./words.js";

const STATUSES = { waiting: ".live", building: ".live", trial: ".live", accepted: "", failed: ".bad" };

/** `report` is an `EntrantReport` or an `OwnReport`. `page` has the `main`, `arena`, `desk` and `onChange`. */
export function versionsCard(page, report) {
  const items = report.versions.map((version) => item(page, report, version));
  const list = h("ol.list", { tabindex: 0, "aria-label": "Versions" }, items);
  return section("versions", "Versions", null, items.length ? list : h("p.empty", "There is no version yet."));
}

function item(page, report, each) {
  const { version, status, disqualified, games, submitted_at: submittedAt, problem, note } = each;
  const stands = version === report.row.version;
  const remarks = [
    problem && aboutProgram(problem),
    comparisonInWords(each),
    checksInWords(each),
    note && `The organiser: ${note}`,
  ];
  return h(
    "li",
    { "data-key": version, "aria-label": `Version ${version}` },
    h(
      "div.row",
      h("strong", `Version ${version}`),
      stands ? h("span.badge.good", "stands") : h(`span.badge${STATUSES[status]}`, status),
      disqualified && h("span.badge.bad", "disqualified"),
      h("small.muted", { title: localTime(submittedAt).textContent }, ago(submittedAt)),
      each.rating !== null &&
        h("span.rated", h("strong", ratingOf(each)), h("small.muted", ` in ${count(games, "game")}`)),
    ),
    remarks.some(Boolean) && h("p", remarks.filter(Boolean).join(" ")),
    failuresNotice(page.arena, report.row.name, each),
    "digest" in each && h("div.row.actions", actions(page, report, each)),
  );
}

function actions({ main, arena, desk, onChange }, { row, deadline, withdrawn }, each) {
  const [{ name }, { version, status, disqualified }] = [row, each];
  const button = (text, run, look = "") =>
    action(`.small${look}`, text, text, () => Promise.resolve(run()).catch(complain));
  const isOpen = !withdrawn && (row.kind !== "person" || !deadline || Date.parse(deadline) > arena.now);

  async function showBuildLog() {
    const { log } = await arena.get("build-log", { name, version }, asOwner(name));
    tell(main, `The build of version ${version}`, logView(log, "The build's output")).classList.add("broad");
  }

  function goBack() {
    const effect = "It stands on the ladder again, with the rating that it has.";
    const send = () => arena.post("choose", { name, version }, asOwner(name));
    askFirst(main, { heading: `Go back to version ${version}?`, effect, verb: "Let it stand", send }, onChange);
  }

  const ruling = disqualified
    ? button("Undo the disqualification", () => desk.ask(requalify, name, version))
    : button("Disqualify", () => desk.ask(disqualify, name, version), ".danger");
  return [
    isOpen && status === "accepted" && !disqualified && version !== row.version && button("Go back to this", goBack),
    each.has_build_log && button("Build output", showBuildLog),
    each.trial_game && h("a.button.small", { href: gamePath(arena.id, each.trial_game, name) }, "Trial game"),
    each.has_source && button(`Source (${size(each.size_bytes)})`, () => saveSource(arena, name, version)),
    adminToken() && row.kind !== "house" && status !== "failed" && ruling,
  ];
}

const complain = (error) => error.name === "AbortError" || toast(trouble(error), { bad: true });
