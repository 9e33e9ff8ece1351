/** An entrant's games, with filters, a page at a time. */
import { h, update } from "../dom.js";
import { ago, ordinal } from "../format.js";
import { withNames } from "../sentences.js";
import { chooser, section } from "../tournament/marks.js";
import { actsFor } from "./arena.js";
import { tick } from "./sign-in.js";
import { action, entrantLink, FAILURES, gamePath } from "./words.js";

const GAMES_PER_PAGE = 15;
const PURPOSES = [
  ["", "All games"],
  ["ladder", "Ladder"],
  ["challenge", "Challenges"],
  ["trial", "Trials"],
  ["final", "Finals"],
];

/** `refresh(report)` fetches the page that is shown. `onChange` is called when the visitor wants another. */
export function gamesCard(arena, name, onChange) {
  const [version, purpose] = [chooser(null, "Games of", [], ""), chooser(null, "Kind of game", PURPOSES, "")];
  const failed = tick("Only failures");
  const content = h("div.stack");
  /** Of the pages that lead to the one that is shown. */
  let cursors = [];
  const element = section(
    "played",
    "Games",
    h("div.row", { onchange: () => turnTo([]) }, failed.element, version, purpose),
    content,
  );

  function turnTo(wanted) {
    cursors = wanted;
    onChange();
  }

  async function refresh({ row, versions }) {
    const options = versions.map((each) =>
      h("option", { value: each.version, "data-key": each.version }, `Version ${each.version}`),
    );
    update(version, h("option", { value: "" }, "All versions"), options);
    const filters = { version: version.value, purpose: purpose.value, failed: failed.input.checked || null };
    const here = cursors;
    const { games, more } = await arena.get("games", { name, ...filters, cursor: here.at(-1), limit: GAMES_PER_PAGE });
    const newer = here.length > 0 && action(".small", "newer", "Newer", () => turnTo(cursors.slice(0, -1)));
    const older =
      more && action(".small", "older", "Older", ({ target }) => turnTo([...new Set([...cursors, target.value])]));
    if (older) older.value = more;
    update(
      content,
      games.length
        ? h(
            "ol",
            games.map((game) => item(arena, row.name, game)),
          )
        : h("p.empty", "There is no such game."),
      (newer || older) && h("nav.row", { "aria-label": "Pages of games" }, newer, older),
    );
  }

  return { element, refresh };
}

function item(arena, name, { game, purpose, ended_at: endedAt, seats, message, has_replay: hasReplay }) {
  const own = seats.find((seat) => seat.name === name && seat.version) ?? seats[0];
  const others = seats.filter((seat) => seat !== own);
  const href = actsFor(name) ? gamePath(arena.id, game, name) : hasReplay && `/games/${game}`;
  const rivals = others.map((seat, index) => [index > 0 && ", ", entrantLink(arena.id, seat.name)]);
  const facts = [`version ${own.version}`, purpose !== "ladder" && purpose, message].filter(Boolean).join(" · ");
  const linkedFacts = withNames(facts, seats.map((seat) => seat.name), (each) => entrantLink(arena.id, each));
  return h(
    "li.game",
    { "data-key": game },
    result(own, others),
    h(
      "span",
      h("strong", h("span.muted", "v "), rivals),
      " ",
      own.failure && h("span.badge.bad", FAILURES[own.failure]),
      h("small.muted", h(href ? "a.whole" : "span", { href }, `game ${game}`), " · ", linkedFacts),
    ),
    h("time.muted", { datetime: endedAt }, ago(endedAt)),
  );
}

/** A place of 0 is that of a program that came to a game which was not played. */
function result({ place }, others) {
  if (!place) return h("span.badge", "no game");
  const [isAhead, isBehind] = [others.some((seat) => seat.place > place), others.some((seat) => seat.place < place)];
  const look = isAhead === isBehind ? "" : isAhead ? ".good" : ".bad";
  return h(`span.badge${look}`, others.length > 1 ? ordinal(place) : isAhead ? "won" : isBehind ? "lost" : "drew");
}
