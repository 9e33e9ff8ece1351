// Playing: the visitor's own game, from the session to the stage and back.

import { h, toast } from "../dom.js";
import { connectionNotice } from "./connection-notice.js";
import { allowLookingBack } from "./looking-back.js";
import { ownMoves } from "./own-moves.js";
import { noteForfeit, session } from "./session.js";
import { openStage } from "./stage.js";
import { chosenOptions } from "./terms.js";
import { watchGame } from "./watcher.js";
import { trouble } from "./words.js";

const { socket } = session;

/** Show the game until it ends. Resolves to `{stage, end}`, or to null if the seat is gone. */
export async function play(main, game, signal) {
  const takeBack = h("button.button", { onclick: () => socket.open() }, "Play here");
  const notice = connectionNotice(socket, signal, takeBack);
  const seat = () => (session.seat?.game === game ? session.seat : null);
  const isOver = () => !seat() || seat().end;

  main.classList.add("seated");
  if (!seat().start) main.replaceChildren(notice, h("p.empty", "Taking your seat…"));
  await until(() => isOver() || seat().start, signal);
  const start = seat()?.start;
  if (!start) return null;

  let latest = null;
  async function act(action) {
    const position = latest?.position;
    const response = await ask("move", { action, game, position });
    moves?.accept(position, action);
    return response;
  }
  const stage = await openStage(main, { ...start, act }, signal);
  const moves = stage.moves && ownMoves(start.seat, stage.moves.show);
  const draw = stage.about.draw_offers && h("button.button", { onclick: () => ask("draw").catch(() => {}) });
  stage.notices.append(notice);
  const mayGoOn = start.players.length > 2;
  // In real time, no state tells of the resignation of a seat that was already out.
  const onResigned = () => stage.isRealTime && mayGoOn && noteForfeit();
  stage.actions.append(...[draw, ...resignation(mayGoOn, onResigned)].filter(Boolean));
  const another = playAgain(start, stage.about);
  // A seat is sent neither the list of moves nor how long its opponent has been thinking, but a spectator is.
  const listeners = { onMoves: moves?.list, onState: stage.correctClocks, onClocks: stage.correctClocks };
  const watching = new AbortController();
  if (moves && !isOver()) watchGame(game, listeners, AbortSignal.any([signal, watching.signal]));
  const over = new AbortController();
  const remember = moves && allowLookingBack(stage, AbortSignal.any([signal, over.signal]), start.seat);

  function show(state) {
    latest = state;
    const isOut = Boolean(seat()?.hasForfeited);
    if (isOut && !another.isConnected) stage.actions.replaceChildren(another);
    stage.show(state, !isOver() && !isOut && state.to_act.includes(start.seat), isOut);
    remember?.(state);
    if (!draw) return;
    draw.disabled = state.draw_offer === start.seat;
    draw.textContent = draw.disabled ? "Draw offered" : "draw_offer" in state ? "Accept the draw" : "Offer a draw";
  }

  if (seat()?.states) seat().states.forEach(show);
  else if (!isOver() && socket.status.state === "online") socket.open(); // Resuming brings a whole view.
  const stop = socket.on("state", (state) => state.game === game && (latest || "view" in state) && show(state), signal);

  await until(isOver, signal);
  stop();
  over.abort();
  const end = seat()?.end;
  if (!end) {
    watching.abort();
    return null;
  }
  if (latest) show(latest);
  stage.finish(end);
  stage.actions.append(another);
  return { stage, end };
}

/** A request whose failure is shown, and then passed on. */
function ask(command, args) {
  return socket.request(command, args).catch((error) => {
    toast(trouble(error), { bad: true });
    throw error;
  });
}

function until(condition, signal) {
  return new Promise((resolve, reject) => {
    const check = () => condition() && resolve();
    for (const event of ["start", "end", "status"]) socket.on(event, check, signal);
    signal.addEventListener("abort", () => reject(signal.reason));
    check();
  });
}

function resignation(mayGoOn, onResigned) {
  const resign = () => ask("resign").then(onResigned, () => {});
  const sequel = mayGoOn && h("p", "The game may go on without you.");
  const choices = [h("button.button", "Play on"), h("button.button.danger", { onclick: resign }, "Yes, resign")];
  const dialog = h(
    "dialog",
    { "aria-label": "Resign this game?" },
    h("form.stack", { method: "dialog" }, h("h2", "Resign this game?"), sequel, h("div.row", choices)),
  );
  return [h("button.button.danger", { onclick: () => dialog.showModal() }, "Resign"), dialog];
}

/** A game for two is played again as it was. Any other needs its players found anew. */
function playAgain({ kind, players, seat, options }, about) {
  const chosen = chosenOptions(options, about);
  const query = new URLSearchParams();
  if (players.length === 2) query.set("opponent", players[1 - seat]);
  if (players.length === 2 && chosen.length) query.set("options", JSON.stringify(Object.fromEntries(chosen)));
  return h("a.button.primary", { href: `/play/${encodeURIComponent(kind)}?${query}` }, "Play again");
}
