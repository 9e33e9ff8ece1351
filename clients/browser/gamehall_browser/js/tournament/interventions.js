/** What the organiser has done to a tournament. */
import { h } from "../dom.js";
import { section } from "./marks.js";

const DEEDS = {
  pause: "Paused",
  resume: "Resumed",
  cancel: "Cancelled",
  withdraw: "Entrant withdrawn",
  admit: "Entrant admitted",
  replay: "Replay ordered",
  result: "Result set",
  unwind: "Later ties set aside",
  shorten: "Ended early",
};
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The record, latest first, or nothing while it is empty. */
export function interventions(books) {
  if (!books.interventions.length) return null;
  const list = h("ol", books.interventions.map(entry).reverse());
  return section("interventions", "Interventions on record", null, list);
}

function entry({ at, action, changes, set_aside: setAside, note }, index) {
  const change = ({ what, before, after }) => h("li", `${what}: ${before} → ${after}`);
  const link = (game) => [" ", h("a", { href: `/games/${game}` }, `game ${game}`)];
  return h(
    "li",
    { "data-key": `intervention-${index}` },
    h("p", h("strong", DEEDS[action]), " ", h("time.muted", { datetime: at }, WHEN.format(new Date(at)))),
    note ? h("blockquote", note) : null,
    h("ul.muted", changes.map(change), setAside.length > 0 && h("li", "Set aside:", setAside.map(link))),
  );
}
