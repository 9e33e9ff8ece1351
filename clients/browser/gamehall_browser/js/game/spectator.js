// Watching: a guest's connection of its own, which nobody can challenge and which takes no name from a bot.

import { h } from "../dom.js";
import { identity } from "../identity.js";
import { Socket } from "../socket.js";
import { commentsCard } from "./comments.js";
import { connectionNotice } from "./connection-notice.js";
import { enter, isNameInUse, session } from "./session.js";
import { openStage } from "./stage.js";

/**
 * Show a live game until it ends. Resolves to `{stage, end}`, or to null if it ended out of sight.
 * @param info The game's entry in /api/live.
 */
export async function watch(main, info, signal) {
  const { game } = info;
  const stage = await openStage(main, info, signal);
  const socket = new Socket(async (send) => {
    await send("login", { games: [] });
    await send("observe", { game });
  });
  const comments = commentsCard((text) => comment(socket, game, text));
  const retry = h("button.button", { onclick: () => socket.open() }, "Watch again");
  stage.notices.append(connectionNotice(socket, signal, retry));
  stage.side.append(comments.element);
  socket.on("state", (state) => stage.show(state));
  socket.on("comment", comments.add);
  socket.open();

  const end = await new Promise((resolve, reject) => {
    socket.on("end", resolve);
    socket.on("status", ({ error }) => error?.code === "not_found" && resolve(null));
    signal.addEventListener("abort", () => reject(signal.reason));
  }).finally(() => socket.close());
  if (!end) return null;
  comments.close();
  stage.finish(end);
  return { stage, end };
}

/** Under the visitor's own name if they have one and it is free, and else as the guest who watches. */
async function comment(guest, game, text) {
  const { socket } = session;
  const hasName = identity().name ? !(await isNameInUse()) : socket.status.state === "online";
  if (!hasName) return guest.request("comment", { text });
  await enter();
  await socket.request("observe", { game });
  try {
    await socket.request("comment", { text });
  } finally {
    await socket.request("unobserve", { game }).catch(() => {}); // The game may just have ended.
  }
}
