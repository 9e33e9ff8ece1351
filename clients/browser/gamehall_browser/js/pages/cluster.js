/** The nodes of the hall, and charts in which a dead referee's games can be seen to move. */

import { get, poll } from "../api.js";
import { chart, sum, swatch } from "../charts.js";
import { History, SPAN_MS } from "../cluster/history.js";
import { runnersCard } from "../cluster/runners.js";
import { h, stylesheet, update } from "../dom.js";
import { count } from "../format.js";
import { label } from "../game/words.js";
import { adminToken } from "../identity.js";
import { go, setTitle } from "../router.js";
import { adminForm } from "../tournament/admin.js";

await stylesheet("/static/css/pages/cluster.css");

const ROLES = ["referee", "gateway", "web", "matchmaker"];

/** Shows the cluster page. */
export default async function show(main, { signal }) {
  setTitle("Cluster");
  const history = new History();
  const page = h("div.stack", h("h1", "Cluster"));
  const locked = new AbortController();
  const runners = runnersCard(main, signal);
  main.append(h("div.cluster.stack", page, runners));
  poll(AbortSignal.any([signal, locked.signal]), 1000, async () => {
    try {
      const status = await get("/api/status", {}, { signal, admin: Boolean(adminToken()) });
      history.add(status, Date.now());
      update(page, health(status), figures(status), charts(history), nodes(history));
    } catch (error) {
      if (error.code !== "bad_token") throw error;
      locked.abort();
      runners.remove();
      page.replaceChildren(h("h1", "Cluster"), h("section.card.stack",
        h("p", "This hall shows its cluster only to its operator."),
        adminForm(() => go("/cluster", { replace: true }))));
    }
  });
}

function health(status) {
  const troubles = [
    status.trouble && `No game can start: ${status.trouble}.`,
    status.stranded > 0 && `Waiting for a referee: ${count(status.stranded, "game")}.`,
    status.record_trouble && `Results are not being stored: ${status.record_trouble}.`,
    status.record_dropped > 0 &&
      `The database refused ${count(status.record_dropped, "row")}, now kept in the spool folder.`,
    status.disk_trouble && `Trouble with the disk: ${status.disk_trouble}.`,
    status.draining && "The hall is draining: games go on, but no new one starts.",
  ].filter(Boolean);
  return [
    h("header.row",
      h("h1", "Cluster"),
      troubles.length > 0 ? h("span.badge.bad", "needs attention") : h("span.badge.good", "healthy")),
    troubles.map((trouble) => h("p.notice.bad", { role: "alert" }, trouble)),
  ];
}

function figures(status) {
  const hasArenas = status.runners > 0 || status.arenas.length > 0;
  const shown = {
    "Live games": status.games,
    "Players": status.players,
    "Games ended": sum(Object.values(status.games_ended)),
    "Handed over": status.hand_overs,
    "Void": sum(Object.values(status.games_void)),
    ...(hasArenas && { "Runners": status.runners, "Jobs": sum(Object.values(status.jobs)) }),
  };
  return h("dl.card.figures", Object.entries(shown).map(([label, number]) =>
    h("div", h("dt.muted", label), h("dd", count(number)))));
}

function charts({ samples, nodes }) {
  const referees = [...nodes.values()].filter(({ role }) => role === "referee");
  const seenMs = samples.at(-1).at - samples[0].at;
  const over = { samples, spanMs: [SPAN_MS / 4, SPAN_MS / 2, SPAN_MS].find((spanMs) => spanMs >= seenMs) };
  return h("div.charts",
    chart({
      ...over,
      heading: "Games at each referee",
      stacked: true,
      series: referees.map(({ name, colour, gone }) =>
        ({ label: gone ? `${name} (gone)` : name, colour, value: ({ games }) => games.get(name) ?? 0 })),
    }),
    chart({
      ...over,
      heading: "Moves a second",
      series: [{ label: "Now", colour: "var(--accent)", value: ({ status }) => status.moves_per_s }],
    }),
    chart({
      ...over,
      heading: "Relay latency",
      unit: "ms",
      series: [
        { label: "Median", colour: "var(--accent)", value: ({ medianMs }) => medianMs },
        { label: "95th percentile", colour: "var(--brass)", value: ({ slowMs }) => slowMs },
      ],
    }));
}

function nodes(history) {
  const byRole = [...history.nodes.values()].sort((one, other) => ROLES.indexOf(one.role) - ROLES.indexOf(other.role));
  return h("section.card", { "aria-label": "Nodes" },
    h("h2", "Nodes"),
    h("div.scroll-x", { tabindex: 0 }, h("table",
      h("thead", h("tr",
        ["Node", "Role", "State"].map((name) => h("th", name)),
        ["Games", "Clients", "Moves a second", "Lag"].map((name) => h("th.number", name)))),
      h("tbody", byRole.map(nodeRow)))));
}

function nodeRow({ name, role, colour, gone, games, sessions, moves_per_s: movesPerS, lag_ms: lagMs }) {
  const cells = [
    count(games),
    ["gateway", "web"].includes(role) && count(sum(Object.values(sessions))),
    role === "referee" && count(Math.round(movesPerS)),
    `${count(lagMs)} ms`,
  ];
  return h("tr", { "data-key": name, class: gone && "muted" },
    h("th.mono", { scope: "row" }, swatch(colour || "var(--line)"), name),
    h("td", label(role)),
    h("td", gone ? h("span.badge.bad", "gone") : h("span.badge.good", "up")),
    cells.map((cell) => h("td.number", !gone && cell)));
}
