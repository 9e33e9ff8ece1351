/** One arena, kept up to date: its ladder, its terms, and the visitor's own program. */
import { hall } from "../api.js";
import { Arena, ifAvailable, keepFresh } from "../arena/arena.js";
import { Desk } from "../arena/desk.js";
import { ladderCard } from "../arena/ladder.js";
import { liveCard } from "../arena/live.js";
import { ownCard } from "../arena/own-card.js";
import { CHARTED_ENTRANTS, ratingChart } from "../arena/rating-chart.js";
import { fixedTerms, organisersRules, startersCard } from "../arena/terms.js";
import { action, figures, localTime, span, stateBadges, titleOf } from "../arena/words.js";
import { h, update } from "../dom.js";
import { emblem } from "../emblems.js";
import { count, title } from "../format.js";
import { withCode } from "../game/stage.js";
import { about } from "../hosted.js";
import { adminToken } from "../identity.js";
import { setTitle } from "../router.js";
import { unlock } from "../tournament/dialogs.js";

/** A whole class has this page open, and only the ladder's answer can be shared among them. */
const OWN_EVERY_MS = 5000;
const CHART_EVERY_MS = 6000;
const LIVE_EVERY_MS = 3000;

export default async function show(main, { params, signal }) {
  const { site_is_public: isPublic } = await hall();
  signal.throwIfAborted();
  const arena = new Arena(params.arena, signal);
  const [top, chart, starters, rules] = [h("div.stack"), h("div"), h("div"), h("div")];
  const own = ownCard(arena, { signal, onChange: () => catchUp() });
  const desk = new Desk(main, arena, () => catchUp());
  const ladder = ladderCard(arena);
  const live = liveCard(arena, signal);
  let [ownName, hasStarters] = ["", false];

  function build({ spec }) {
    const side = h("div.stack.about", starters, rules, fixedTerms(spec, about(spec.game)));
    const columns = h("div.columns", own.element, h("div.stack.wide", live.element, chart, ladder.element), side);
    main.append(h("div.tournament.arenas", top, columns));
  }

  function draw() {
    const { report } = arena;
    const waiting =
      report.waiting_for && h("p.notice", { role: "status", "data-key": "wait" }, withCode(report.waiting_for));
    setTitle(titleOf(report));
    update(top, heading(arena, organise), waiting, adminToken() && desk.forArena(isPublic));
    update(rules, organisersRules(report.spec));
    ladder.draw(ownName);
    own.showRow(report.ladder.find(({ name }) => name === ownName));
  }

  function organise() {
    unlock(main, "Organise this arena", () => {
      draw();
      top.querySelector(".desk button").focus();
      catchUp();
    });
  }

  async function refreshOwn(isDue) {
    if (isDue("own", own.isWaiting() ? 0 : OWN_EVERY_MS)) ownName = await own.refresh();
    if (isDue("chart", CHART_EVERY_MS)) await refreshChart();
  }

  async function refreshChart() {
    const asked = [{ top: CHARTED_ENTRANTS }, ownName && { name: ownName }].filter(Boolean);
    const lines = (await Promise.all(asked.map((each) => arena.get("history", each)))).flatMap((each) => each.lines);
    update(chart, ratingChart(arena, [...new Map(lines.map((line) => [line.name, line])).values()], ownName));
  }

  async function fetchStarters() {
    if (hasStarters) return;
    const answer = await arena.get("starters");
    update(starters, answer.starters.length > 0 && startersCard(arena, answer.starters));
    hasStarters = true;
  }

  const catchUp = keepFresh(main, signal, "arena", async (isDue) => {
    await arena.refresh();
    if (!top.isConnected) build(arena.report);
    draw();
    const parts = [refreshOwn(isDue), arena.refreshFullNames(), fetchStarters(), desk.refresh()];
    if (isDue("live", LIVE_EVERY_MS)) parts.push(live.refresh());
    await Promise.all(parts.map(ifAvailable));
    signal.throwIfAborted();
    draw();
  });
}

function heading({ report, now }, organise) {
  const { game, spec, deadline, finals, games_to_play: toPlay } = report;
  const leftMs = Date.parse(deadline) - now;
  const facts = [title(game), spec.seats > 2 && `tables of ${spec.seats}`].filter(Boolean).join(" · ");
  const when = deadline ? [report.is_closed ? " · closed on " : " · deadline ", localTime(deadline)] : " · no deadline";
  const state = h(
    "p.muted",
    stateBadges(report),
    " ",
    facts,
    when,
    !adminToken() && action(".small", "unlock", "Organise", organise),
  );
  const final = (id) =>
    h("a.button.primary", { href: `/tournaments/${id}` }, finals.length > 1 ? `Final (tournament ${id})` : "The final");
  return h(
    "header.title-bar",
    { "data-key": "heading" },
    h("div.named", emblem(game), h("div", h("h1", titleOf(report)), state)),
    h(
      "div.row.tally",
      figures([
        leftMs > 0 && ["Time left", span(leftMs)],
        ["Entrants", count(report.entrants)],
        ["Games", count(report.games)],
        toPlay > 0 && ["To play", count(toPlay)],
      ]),
      finals.map(final),
    ),
  );
}
