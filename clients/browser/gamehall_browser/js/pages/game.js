// One link for a game's whole life: the visitor's seat or a spectator's view while it is live, and then its replay.

import { get } from "../api.js";
import { h, stylesheet } from "../dom.js";
import { findRecord } from "../game/record.js";
import { showReplay } from "../game/replay.js";
import { play } from "../game/seat.js";
import { session } from "../game/session.js";
import { watch } from "../game/spectator.js";
import { openStage } from "../game/stage.js";
import { summaryCard } from "../game/summary.js";
import { setTitle } from "../router.js";

await stylesheet("/static/css/game.css");

const STORING_MS = 60_000;
const LOOKING_MS = 1500;

export default async function show(main, { params, signal }) {
  setTitle(`Game ${params.game}`);
  if (!/^[1-9]\d{0,14}$/.test(params.game)) return showAbsence(main, params.game);
  const game = Number(params.game);
  const seen = await followLive(main, game, signal);
  const record = await (seen ? awaitRecord(seen, game, signal) : lookForRecord(main, game, signal));
  if (!record) return;

  const { details } = record;
  const stage = seen?.stage ?? (await openStage(main, details, signal));
  // Nobody chooses their opponent in a tournament.
  if (!seen || details.tournament) stage.finish(details);
  else stage.sayResult(details);
  stage.linkTournament(details);
  stage.sayIfRated(details);
  stage.side.prepend(summaryCard(details));
  // The replay of a game of turns may show what was hidden from a spectator.
  const keepsView = seen?.stage.hasPosition() && (seen.wasSeated || details.tick_ms);
  showReplay(stage, record, { isAtEnd: Boolean(keepsView), signal });
}

/** Resolves to `{stage, end, wasSeated}` once the game has ended before the visitor's eyes, or else to null. */
async function followLive(main, game, signal) {
  const played = session.seat?.game === game && (await play(main, game, signal));
  if (played) return { ...played, wasSeated: true };
  const info = await findLive(game, signal);
  return info ? watch(main, info, signal) : null;
}

/** The list comes first, because to ask for a game that is over gets a 404, which a browser logs as an error. */
async function findLive(game, signal) {
  const { games } = await get("/api/live", { game }, { signal });
  if (!games.length) return null;
  return get(`/api/live/${game}`, {}, { signal }).catch((error) => {
    if (error.code !== "not_found") throw error;
  });
}

/** The record of a game that has just ended, or else a note under its board. */
async function awaitRecord({ stage, end }, game, signal) {
  const record = !end.void && (await findRecord(game, STORING_MS, signal).catch(() => signal.throwIfAborted()));
  const why = end.void ? "A void game is not recorded." : "The replay is not stored yet. Reload to look again.";
  if (!record) stage.below.replaceChildren(h("p.muted.no-replay", why));
  return record;
}

/** A game that is not found at once is said to be absent, and is still looked for in case it has just ended. */
async function lookForRecord(main, game, signal) {
  const record = await findRecord(game, LOOKING_MS, signal);
  if (record) return record;
  showAbsence(main, game);
  return findRecord(game, STORING_MS, signal);
}

function showAbsence(main, game) {
  main.replaceChildren(
    h(
      "div.empty.stack",
      h("h1", `There is no game ${game}`),
      h("p", "It is neither live nor in the record. Void games are not kept, and guests' games not for ever."),
      h("p", h("a.button", { href: "/games" }, "See the other games")),
    ),
  );
}
