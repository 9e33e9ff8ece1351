/** The hall's kinds of game as choices. There may be a hundred, most of them of one family such as OpenSpiel. */
import { h } from "./dom.js";
import { familyOf, title } from "./format.js";

const MAX_UNGROUPED = 10;

/** The kinds by the heading of their family, beginning with those that have none. */
export function byFamily(kinds) {
  const families = new Map([["", []]]);
  for (const kind of kinds) families.set(familyOf(kind), [...(families.get(familyOf(kind)) ?? []), kind]);
  return [...families].filter(([, members]) => members.length);
}

export const kindOption = (kind, chosen) => h("option", { value: kind, selected: kind === chosen }, title(kind));

/** The options of a menu of kinds: a few in their order, or many with a group for each family. */
export function kindOptions(kinds, chosen) {
  const option = (kind) => kindOption(kind, chosen);
  if (kinds.length <= MAX_UNGROUPED) return kinds.map(option);
  return byFamily(kinds).map(([label, members]) =>
    label ? h("optgroup", { label }, members.map(option)) : members.map(option),
  );
}
