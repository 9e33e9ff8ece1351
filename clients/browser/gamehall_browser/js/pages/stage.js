/** A tournament on a projector: its rounds on boards, at a pace that people can follow, beside its table or bracket. */

import { hall } from "../api.js";
import { describeKind, loadBoard } from "../boards/index.js";
import { h, stylesheet } from "../dom.js";
import { title } from "../format.js";
import { setTitle } from "../router.js";
import { createControls } from "../stage/controls.js";
import { Feeds } from "../stage/feeds.js";
import { Known } from "../stage/known.js";
import { keepPlace } from "../stage/place.js";
import { Reports } from "../stage/reports.js";
import { Scene } from "../stage/scene.js";
import { Showing } from "../stage/showing.js";
import { titleOf } from "../tournament/marks.js";

await stylesheet("/static/css/pages/stage.css");

const TICK_MS = 50;
/** After the machine has been busy or asleep, the showing goes on from where it was. */
const LONGEST_TICK_MS = 250;
const BOARDS_AT_ONCE_AT_TABLES = 6;

export default async function show(main, { params, query, signal }) {
  const reports = new Reports(params.tournament, signal);
  try {
    await reports.refresh();
  } catch (error) {
    if (!["not_found", "bad_request"].includes(error.code)) throw error;
    return refuse(main, "No such tournament", "/tournaments", "See all tournaments");
  }
  const { head, spec, isMatch, hasTables } = reports.books;
  if (isMatch) return refuse(main, "A match has no stage", `/tournaments/${head.id}`, "Follow it on its own page");
  const [about, { title: hallTitle }] = await Promise.all([describeKind(spec.game), hall()]);
  signal.throwIfAborted();
  // A browser never asks again for a module that it failed to load, so it is fetched while the hall is here.
  loadBoard(spec.game, about.renderer);
  const showing = new Showing(reports.books, new Feeds(about.tick_ms));
  if (hasTables) showing.boardsAtOnce = BOARDS_AT_ONCE_AT_TABLES;
  setTitle(titleOf(head.id, spec.title));
  const game = { about, title: title(spec.game) };
  present(main, { reports, showing, notePlace: keepPlace(showing, query), hallTitle, game }, signal);
}

function present(main, { reports, showing, notePlace, hallTitle, game }, signal) {
  const page = h("div.showing");
  const scene = new Scene(showing, hallTitle, game, redraw);
  const view = {
    onCommand: redraw,
    isPanelAlone: () => scene.isPanelAlone,
    async catchUp() {
      // The report may be many seconds old. If the hall is away, it will have to do.
      if (!showing.books.isOver) await reports.refresh().catch(() => {});
      showing.revise(reports.books);
      showing.catchUp();
      redraw();
    },
    togglePanel() {
      scene.isPanelAlone = !scene.isPanelAlone;
    },
  };
  const controls = createControls(page, showing, view, signal);
  let known = null;
  let arranged = "";
  let tickedAt = performance.now();

  function tick() {
    const passedMs = Math.min(performance.now() - tickedAt, LONGEST_TICK_MS);
    tickedAt = performance.now();
    if (showing.books !== reports.books) showing.revise(reports.books);
    // The boards wait while they cannot be seen.
    showing.tick(document.hidden || (scene.isPanelAlone && showing.isRound) ? 0 : passedMs);
    for (const round of [showing.round - 1, showing.round]) reports.askForStandings(round);
    const { round, pairings, onScreen } = showing;
    const boards = pairings.map((each) => [each.told.length, each.leg, onScreen.includes(each)]);
    const situation = String([reports.revision, round, boards]);
    const isNew = situation !== arranged;
    arranged = situation;
    if (isNew) {
      known = new Known(showing, (after) => reports.standingsAfter(after));
      scene.arrange(known);
      controls.draw();
    }
    scene.draw(known);
    notePlace(isNew);
  }

  function redraw() {
    arranged = "";
    if (!signal.aborted) tick();
  }

  page.append(...controls.elements, scene.header, scene.floor, scene.footer, scene.spoken);
  main.append(page);
  tick();
  reports.follow(() => showing.round);
  const timer = setInterval(tick, TICK_MS);
  keepScreenOn(signal);
  addEventListener("resize", redraw, { signal });
  document.addEventListener("fullscreenchange", redraw, { signal });
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    showing.close();
    scene.destroy();
    if (document.fullscreenElement) document.exitFullscreen();
  });
}

/** Nobody touches the keys during a long round. A browser that refuses does no harm. */
function keepScreenOn(signal) {
  let lock = null;
  const ask = () => {
    if (!document.hidden) lock = navigator.wakeLock?.request("screen").catch(() => null);
  };
  document.addEventListener("visibilitychange", ask, { signal });
  signal.addEventListener("abort", async () => (await lock)?.release());
  ask();
}

function refuse(main, heading, href, advice) {
  setTitle(heading);
  main.append(h("div.empty", h("h1", heading), h("p", h("a", { href }, advice))));
}
