/** One entrant of an arena: what anybody may know, and more for its owner and the organiser. */
import { Arena, actsFor, asOwner, ifAvailable, isOwn, keepFresh, keyOf } from "../arena/arena.js";
import { askForChallenge, challengeCard } from "../arena/challenge.js";
import { checksCard } from "../arena/checks.js";
import { Desk } from "../arena/desk.js";
import { handIn } from "../arena/hand-in.js";
import { gamesCard } from "../arena/played.js";
import { ratingChart } from "../arena/rating-chart.js";
import { scoresCard } from "../arena/scores.js";
import { signInForm } from "../arena/sign-in.js";
import { versionsCard } from "../arena/versions.js";
import { action, figures, kindBadge, localTime, ratingOf, titleOf } from "../arena/words.js";
import { h, update } from "../dom.js";
import { count } from "../format.js";
import { adminToken, identity } from "../identity.js";
import { plainName, playerPath } from "../names.js";
import { setTitle } from "../router.js";
import { tell } from "../tournament/dialogs.js";
import { chooser } from "../tournament/marks.js";

/** The whole ladder is long, and this page needs little of it. */
const LADDER_EVERY_MS = 15000;
const GAMES_EVERY_MS = 4000;

export default async function show(main, { params, query, signal }) {
  const name = query.get("name") ?? identity().name;
  const arena = new Arena(params.arena, signal);
  const onChange = () => catchUp();
  const page = { main, arena, onChange, desk: new Desk(main, arena, onChange) };
  const [top, chart, middle, side] = [h("div.stack"), h("div"), h("div.stack"), h("div.stack")];
  const submissions = handIn(arena, name, { signal, onChange });
  const handingTitle = h("h2");
  const handing = h("section.card.stack.own-card", handingTitle, submissions.element);
  const games = gamesCard(arena, name, onChange);
  const columns = h(
    "div.columns",
    { onchange },
    handing,
    h("div.stack.wide", chart, middle, games.element),
    h("div.about", side),
  );
  const choices = {};
  let isRefused = false;

  function onchange({ target }) {
    if (!target.dataset.choice) return;
    choices[target.dataset.choice] = Number(target.value);
    catchUp();
  }

  async function fetchReport() {
    const asked = { name, version: choices.version || null };
    isRefused = false;
    try {
      if (actsFor(name)) return await arena.get("own", asked, asOwner(name));
    } catch (error) {
      if (!["bad_token", "forbidden"].includes(error.code)) throw error;
      isRefused = true;
    }
    return arena.get("entrant", asked);
  }

  function draw(report) {
    const { row, scores, versions } = report;
    const isOwner = "checks" in report;
    const rated = versions.filter((each) => each.games > 0).map(({ version }) => [version, `Version ${version}`]);
    const menu = rated.length > 1 && chooser("version", "Record of", [[0, "What stands"], ...rated], choices.version);
    const refusal =
      isRefused &&
      h(
        "p.notice",
        { "data-key": "refused" },
        "The hall does not accept your token, so this is only what anybody can see.",
      );
    setTitle(`${row.name} · ${titleOf(arena.report)}`);
    update(top, heading(page, report), refusal, isOwner && adminToken() && page.desk.forEntrant(report));
    update(middle, versionsCard(page, report), isOwner && checksCard(arena, report, choices));
    update(side, isOwner && challengeCard(page, report), scoresCard(arena, scores, menu));
    handing.hidden = !isOwner || row.kind === "house";
    handing.ariaLabel = report.why_no_submission ? "Submissions" : "Hand in a version";
    update(handingTitle, handing.ariaLabel);
    if (!handing.hidden) submissions.draw(report);
  }

  async function refreshChart({ row }) {
    update(chart, ratingChart(arena, (await arena.get("history", { name })).lines, row.name));
  }

  const catchUp = keepFresh(main, signal, "entrant", async (isDue) => {
    if (isDue("ladder", LADDER_EVERY_MS) || !arena.report) await arena.refresh();
    const [report] = await Promise.all([fetchReport(), arena.refreshFullNames()]);
    signal.throwIfAborted();
    if (!top.isConnected) main.append(h("div.tournament.arenas.entrant", top, columns));
    draw(report);
    if (isDue("games", GAMES_EVERY_MS))
      await Promise.all([refreshChart(report), games.refresh(report)].map(ifAvailable));
  });
}

function heading(page, { row, withdrawn, deadline }) {
  const { main, arena, onChange } = page;
  const { name, kind, rank, version, games } = row;
  const visitor = identity().token && arena.report.ladder.find((each) => keyOf(each.name) === keyOf(identity().name));
  const mayChallenge = visitor?.version && version && !withdrawn && !isOwn(name);
  function signIn() {
    const dialog = tell(
      main,
      "Sign in",
      signInForm(() => onChange().then(() => dialog.close())),
    );
  }
  return h(
    "header.title-bar",
    { "data-key": "heading" },
    h(
      "div",
      h("a.way-back", { href: `/arenas/${arena.id}` }, titleOf(arena.report)),
      h("h1", plainName(name), " ", kindBadge(kind), withdrawn && h("span.badge.bad", "withdrawn")),
      h(
        "p.muted.row",
        arena.fullNames.has(name) && plainName(arena.fullNames.get(name)),
        h("a", { href: playerPath(name) }, "Ratings and games in the hall"),
        deadline && kind === "person" && h("span", "Deadline: ", localTime(deadline)),
      ),
    ),
    h(
      "div.row.tally",
      figures([
        rank && ["Rank", [rank, h("small.muted", ` of ${count(arena.report.entrants)}`)]],
        [row.is_provisional && version ? "Provisional rating" : "Rating", ratingOf(row)],
        ["Version", version ?? "–"],
        ["Games", count(games)],
      ]),
      mayChallenge &&
        action(".small", `challenge ${visitor.name}`, "Challenge", () => askForChallenge(page, visitor.name, name)),
      !identity().token && !adminToken() && kind === "person" && action(".small", "sign-in", "This is me", signIn),
    ),
  );
}
