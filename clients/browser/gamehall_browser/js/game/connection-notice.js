// What is wrong with a connection, for as long as it is.

import { h } from "../dom.js";
import { trouble } from "./words.js";

/** An element that follows a socket's status. `remedies` are offered once the socket has given up. */
export function connectionNotice(socket, signal, ...remedies) {
  const element = h("div.connection", { role: "alert" });
  const draw = ({ state, error }) => {
    element.hidden = !error;
    if (!error) return element.replaceChildren();
    const next = state === "closed" ? remedies : "Trying again…";
    element.replaceChildren(h("div.notice.bad.row", h("span", trouble(error)), next));
  };
  socket.on("status", draw, signal);
  draw(socket.status);
  return element;
}
