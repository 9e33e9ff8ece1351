/** What an entrant needs to know and to have: the starters, the rules, the options and the limits. */
import { h } from "../dom.js";
import { count, title } from "../format.js";
import { rulesCard } from "../game/stage.js";
import { label, spell } from "../game/words.js";

/** A card of links to the starters of `/api/arenas/N/starters`. */
export function startersCard(arena, starters) {
  const link = ({ language, title: name }) => {
    const href = `${arena.path}/starters/${language}.zip`;
    return h("a.button.small", { href, download: true, "aria-label": `Download the ${name} starter` }, name);
  };
  return h(
    "section.card.stack",
    { "aria-label": "Starters" },
    h("h2", "Starters"),
    h(
      "p.muted",
      "Each is a program that plays already, with a README. Change how it chooses its move, and keep its files together.",
    ),
    h("div.row.starters", starters.map(link)),
  );
}

/** The organiser's own words, which can change. */
export function organisersRules({ rules }) {
  const heading = "The organiser's rules";
  const text = h("div.prose", { tabindex: 0 }, rules);
  return rules.trim() && h("section.card", { "aria-label": heading }, h("h2", heading), text);
}

/** What never changes, folded away. `game` is its entry in `/api/hall`, unless it is no longer installed. */
export function fixedTerms(spec, game) {
  const options = Object.entries({ ...game?.options, ...spec.options });
  const { memory_mb: memory, processes, disk_mb: disk, output_mb: output, start_up_s: startUp } = spec.limits;
  return [
    game?.rules && rulesCard(game.rules, `The rules of ${title(spec.game)}`),
    folded("The game's options", [
      ["Seats", spec.seats ?? game?.min_seats],
      ...options.map(([key, value]) => [label(key.replace(/_s$/, " (seconds)")), spell(value)]),
    ]),
    folded("Limits", [
      ["Memory", `${count(memory)} MB`],
      ["Processes", count(processes)],
      ["Disk", `${count(disk)} MB`],
      ["Output", `${count(output)} MB`],
      ["Time to start", `${startUp} s`],
      ["Games for each version", count(spec.games)],
      ["Closing games against each mark", count(spec.games_per_mark)],
    ]),
  ];
}

const folded = (heading, pairs) =>
  h(
    "details.card",
    h("summary", heading),
    h(
      "dl.terms",
      pairs.map(([name, value]) => [h("dt", name), h("dd", value)]),
    ),
  );
