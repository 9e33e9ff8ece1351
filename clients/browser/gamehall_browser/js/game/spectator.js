// Watching: a guest's connection of its own, which nobody can challenge and which takes no name from a bot.

import { h } from "../dom.js";
import { identity } from "../identity.js";
import { commentsCard } from "./comments.js";
import { statusNotice } from "./connection-notice.js";
import { allowLookingBack } from "./looking-back.js";
import { liveMoves } from "./move-rows.js";
import { enter, isNameInUse, session } from "./session.js";
import { openStage } from "./stage.js";
import { watchGame } from "./watcher.js";

/**
 * Show a live game until it ends. Resolves to `{stage, end}`, or to null if it ended out of sight.
 * @param info What /api/live/N says of the game.
 */
export async function watch(main, info, signal) {
  const { game } = info;
  const stage = await openStage(main, info, signal);
  const over = new AbortController();
  const watching = AbortSignal.any([signal, over.signal]);
  const remember = stage.moves && allowLookingBack(stage, watching);
  let guest;
  const comments = commentsCard((text) => comment(guest, game, text));
  const notice = statusNotice(h("button.button", { onclick: () => guest.retry() }, "Watch again"));
  stage.notices.append(notice.element);
  stage.side.append(comments.element);

  function onState(state) {
    stage.correctClocks(state);
    stage.show(state);
    remember?.(state);
  }

  const end = await new Promise((onEnd, reject) => {
    const onMoves = stage.moves ? (moves) => stage.moves.show(liveMoves(moves)) : undefined;
    const [onClocks, onComment, onStatus] = [stage.correctClocks, comments.add, notice.show];
    guest = watchGame(game, { onState, onClocks, onMoves, onEnd, onComment, onStatus }, watching);
    signal.addEventListener("abort", () => reject(signal.reason));
  }).finally(() => over.abort());
  if (!end) return null;
  comments.close();
  stage.finish(end);
  return { stage, end };
}

/** Under the visitor's own name if they have one and it is free, and else as the guest who watches. */
async function comment(guest, game, text) {
  const { socket } = session;
  const hasName = identity().name ? !(await isNameInUse()) : socket.status.state === "online";
  if (!hasName) return guest.comment(text);
  await enter();
  await socket.request("observe", { game });
  try {
    await socket.request("comment", { text });
  } finally {
    await socket.request("unobserve", { game }).catch(() => {}); // The game may just have ended.
  }
}
