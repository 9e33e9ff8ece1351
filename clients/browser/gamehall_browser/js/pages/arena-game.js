/** One game of an arena as an entrant needs it: the replay, beside what its program printed and used. */
import { Arena, actsFor, asOwner, showAbsence } from "../arena/arena.js";
import { aboutProgram, logView } from "../arena/log.js";
import { signInForm } from "../arena/sign-in.js";
import { turnFollower } from "../arena/turn-follower.js";
import { entrantPath, figures, size } from "../arena/words.js";
import { h, stylesheet } from "../dom.js";
import { findRecord } from "../game/record.js";
import { showReplay } from "../game/replay.js";
import { openStage } from "../game/stage.js";
import { summaryCard } from "../game/summary.js";
import { identity } from "../identity.js";
import { plainName, playerLink } from "../names.js";
import { go, setTitle } from "../router.js";
import { commandLine, copyable } from "../saving.js";

await stylesheet("/static/css/game.css");

const LOOKING_MS = 600;

export default async function show(main, { params, query, signal }) {
  const [name, game] = [query.get("name") ?? identity().name, params.game];
  const arena = new Arena(params.arena, signal);
  let own;
  let record;
  try {
    [own, record] = await Promise.all([ownRun(arena, name, game), findRecord(game, LOOKING_MS, signal)]);
  } catch (error) {
    return showAbsence(main, "game", error);
  }
  const log = own?.run && !own.log_is_pruned && logView(own.run.log, "The program's log");
  const card = h(
    "section.card.stack.run",
    { "aria-label": "Your program" },
    h("h2", "The program of ", playerLink(name)),
    own ? usage(own, log) : gate(),
  );
  const wayBack = h("a.way-back", { href: entrantPath(arena.id, name) }, plainName(name));
  main.className = "arenas own-game";
  if (!record) {
    setTitle(`Game ${game}`);
    const why = h("p.muted", "It has no replay. A game has none if a program did not start.");
    return main.append(wayBack, h("div.stack", h("h1", `Game ${game}`), why, card));
  }

  const { details } = record;
  const stage = await openStage(main, details, signal);
  stage.heading.prepend(wayBack);
  stage.finish(details);
  stage.linkTournament(details);
  stage.sayIfRated(details);
  stage.side.append(summaryCard(details));
  const follower = log && !details.tick_ms && turnFollower(log, record, own.seat);
  const jump = showReplay(stage, record, { signal, onStep: follower ? follower.show : null });
  if (follower) follower.link(jump);
  if (own?.run && !details.sealed) card.append(rerun(details, name, own.seat));
  stage.side.prepend(card);
}

/** Null if the visitor may not read it. */
async function ownRun(arena, name, game) {
  try {
    return actsFor(name) ? await arena.get("run", { name, game }, asOwner(name)) : null;
  } catch (error) {
    if (error.code !== "bad_token") throw error;
    return null;
  }
}

function gate() {
  const why = h("p.muted", "Its log is only for its owner and the organiser. Sign in to read it.");
  return [why, signInForm(() => go(location.href, { replace: true }))];
}

function usage({ run }, log) {
  if (!run) return h("p.muted", "The hall played this seat itself, so there is no log.");
  const failure = run.broken_limit || run.fault;
  return [
    failure && h("p.notice.bad", aboutProgram(failure)),
    figures([
      ["CPU time", `${(run.cpu_ms / 1000).toFixed(2)} s`],
      ["Peak memory", size(run.peak_memory_bytes)],
    ]),
    log || h("p.muted", "The log is gone, because the hall keeps only those of an entrant's latest games."),
  ];
}

function rerun({ game, players }, name, seat) {
  const isAmbiguous = players.filter((player) => player === players[seat]).length > 1;
  const words = [
    "gamehall",
    "rerun",
    game,
    ".",
    "--as",
    name,
    ...(isAmbiguous ? ["--seat", seat] : []),
    "--hall",
    location.origin,
  ];
  const advice = h("p.muted", "To put this game to your program again, run this in its folder:");
  return h("div", advice, copyable(commandLine(...words), "the command"));
}
