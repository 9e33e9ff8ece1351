/** For each open port, a command that connects to it, ready to copy. */

import { h } from "../dom.js";
import { copy } from "../saving.js";

/** By protocol: its name, what it is for, and a command. Only the JSON port can speak TLS. */
const RECIPES = {
  json_lines: ["JSON", "Every game, from any language", ({ host, port, tls, kind }) =>
    `gamehall bot --game ${kind} --host ${host} --port ${port}${tls ? " --tls" : ""}`],
  text: ["Text", "The lobby by hand: type HELP", ({ host, port }) => `nc ${host} ${port}`],
  corral: ["Corral", "The binary protocol", ({ host, port }) => `gamehall clnt -h ${host} -p ${port}`],
  chess: ["Chess", "The numeric protocol", ({ host, port }) => `gamehall chess ${host} ${port} --name mybot --ai`],
  go: ["Go", "The course protocol", ({ host, port }) => `nc ${host} ${port}`],
  battle: ["Battle", "The line protocol: type connect - 0", ({ host, port }) => `nc ${host} ${port}`],
};

/** The card of commands, for what GET /api/hall describes. */
export function connections({ ports, protocols, tls, registered_only: registeredOnly }, kind) {
  const host = location.hostname.replace(/^\[|\]$/g, "");
  const others = Object.entries(protocols).filter(([protocol]) => protocol !== "web" && !RECIPES[protocol])
    .map(([protocol, { title, summary }]) => [protocol, [title, summary, ({ host, port }) => `nc ${host} ${port}`]]);
  const open = [...Object.entries(RECIPES), ...others].filter(([protocol]) => ports[protocol]);
  return open.length > 0 && h("section.card", { "aria-label": "Connect a bot" },
    h("h2", "Connect a bot"),
    h("p.muted", "Bots play over TCP, and meet the people who play here.",
      registeredOnly && " This hall admits only registered names: ask its organiser for a token."),
    h("ul.recipes", open.map(([protocol, [name, purpose, command]]) => {
      const code = h("code", command({ host, port: ports[protocol], tls, kind }));
      return h("li",
        h("div", h("strong", name), " ", h("span.badge", `port ${ports[protocol]}`), h("small.muted", purpose)),
        h("pre", code),
        h("button.button.small", { onclick: () => copy(code), "aria-label": `Copy the ${name} command` }, "Copy"));
    })));
}
