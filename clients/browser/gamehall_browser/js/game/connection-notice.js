// What is wrong with a connection, for as long as it is.

import { h } from "../dom.js";
import { trouble } from "./words.js";

/** An `element`, and `show(status)`. `remedies` are offered once the socket has given up. */
export function statusNotice(...remedies) {
  const element = h("div.connection", { role: "alert", hidden: true });
  const show = ({ state, error }) => {
    element.hidden = !error;
    if (!error) return element.replaceChildren();
    const next = state === "closed" ? remedies : "Trying again…";
    element.replaceChildren(h("div.notice.bad.row", h("span", trouble(error)), next));
  };
  return { element, show };
}

/** An element that follows a socket's status. */
export function connectionNotice(socket, signal, ...remedies) {
  const { element, show } = statusNotice(...remedies);
  socket.on("status", show, signal);
  show(socket.status);
  return element;
}
