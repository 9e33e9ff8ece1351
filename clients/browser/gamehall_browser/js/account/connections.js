/** A name's recent connections, for whoever must find out why a bot was dropped. */
import { h } from "../dom.js";
import { ago, clock } from "../format.js";

/** The entries of the connection log, newest first. */
export function connections(entries, protocols) {
  if (!entries.length) return h("p.empty", "None under this name since the hall last started.");
  return h("ol.connections", entries.map((entry) => connection(entry, protocols)));
}

function connection(entry, protocols) {
  const { opened_at: openedAt, closed_at: closedAt, reason, message, expected, arrived, problems, games } = entry;
  const link = (game) => [h("a", { href: `/games/${game}` }, game), " "];
  const facts = [
    ["Why it ended", reason && [message, " ", h("code", reason)]],
    ["Withheld", entry.withheld && "What it sent, until its game is over"],
    ["Expected", expected],
    ["Arrived", arrived ? h("code", arrived) : expected && "nothing"],
    ["Refused", problems.length > 0 && h("ul", problems.map((problem) => h("li", problem)))],
    ["Games", games.length > 0 && games.map(link)],
  ].filter(([, value]) => value);
  return h(
    "li",
    { "data-key": entry.connection },
    h(
      "p.row",
      h("strong", protocols[entry.protocol]?.title ?? entry.protocol),
      h("time.muted", { datetime: openedAt }, `${new Date(openedAt).toLocaleTimeString()}, ${ago(openedAt)}`),
      closedAt
        ? h("span.badge", `closed after ${clock(new Date(closedAt) - new Date(openedAt))}`)
        : h("span.badge.live", "open"),
      entry.name === null && h("span.badge.bad", "login failed"),
    ),
    facts.length > 0 && h("dl", facts.map(([term, value]) => [h("dt", term), h("dd", value)])),
  );
}
