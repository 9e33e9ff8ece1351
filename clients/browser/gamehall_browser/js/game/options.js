// A form for a game's options, made from their JSON schema.

import { h, stylesheet } from "../dom.js";
import { label } from "./words.js";

await stylesheet("/static/css/play.css");

const SET_BY_THE_HALL = ["slots"];
const MIN_HUMAN_MOVE_S = 60;
const HUMAN_MOVE_S = 120;

/** The options that give a person time to move, where the hall's own are meant for bots. */
export function humanTime({ options: { move_timeout_s } }) {
  return move_timeout_s > 0 && move_timeout_s < MIN_HUMAN_MOVE_S ? { move_timeout_s: HUMAN_MOVE_S } : {};
}

/**
 * @param game An entry of /api/hall's `games`.
 * @param only The options to show, in order. By default all, the game's own before those of the clock.
 * @param preset Values to start from in place of the hall's.
 * @returns `element`, and `values()`: the options that differ from the hall's. The hall judges them. With
 *   `withPreset: false` it leaves out each preset value that the visitor has not typed over.
 */
export function optionsForm(game, { only, preset = {} } = {}) {
  // The hall leaves some options out while they have their defaults.
  const halls = (key) => (key in game.options ? game.options[key] : game.option_schema[key].default);
  const fields = (only ?? offered(game))
    .filter((key) => key in game.option_schema)
    .map((key) => ({ key, ...field(key, game.option_schema[key], preset[key] ?? halls(key)) }));
  const differs = ([key, value]) => JSON.stringify(value) !== JSON.stringify(halls(key));
  const edited = new Set();
  return {
    element: h("div.options", { oninput: ({ target }) => edited.add(target.name) }, fields.map((each) => each.element)),
    values({ withPreset = true } = {}) {
      const chosen = fields.filter(({ key }) => withPreset || edited.has(key));
      return Object.fromEntries(chosen.map(({ key, read }) => [key, read()]).filter(differs));
    },
  };
}

function offered(game) {
  const keys = Object.keys(game.option_schema).filter((key) => !SET_BY_THE_HALL.includes(key));
  const clock = ["move_timeout_s", "clock_s", "increment_s"];
  // A page cannot ask for more time, and in real time no clock runs.
  const own = keys.filter((key) => ![...clock, "extension_s", "max_extensions"].includes(key));
  return game.tick_ms ? own : [...own, ...clock];
}

function field(key, schema, usual) {
  const { input, read } = control(schema, usual);
  input.name = key;
  const name = h("span", label(key.replace(/_s$/, " (seconds)")));
  const hint = schema.description && h("small.muted", schema.description);
  const isTick = input.type === "checkbox";
  return { read, element: isTick ? h("label.tick", input, name, hint) : h("label.field", name, input, hint) };
}

function control(schema, usual) {
  if (schema.type === "boolean") {
    const input = h("input", { type: "checkbox" });
    input.checked = usual;
    return { input, read: () => input.checked };
  }
  if (schema.enum) {
    const input = h("select", schema.enum.map((choice) => h("option", String(choice))));
    input.selectedIndex = schema.enum.indexOf(usual);
    return { input, read: () => schema.enum[input.selectedIndex] };
  }
  if (schema.type === "integer" || schema.type === "number") {
    const step = schema.type === "integer" ? 1 : "any";
    const input = h("input", { type: "number", min: schema.minimum, max: schema.maximum, step, placeholder: usual });
    input.value = usual;
    return { input, read: () => (input.value === "" ? usual : input.valueAsNumber) };
  }
  const input = h("input", { type: "text", spellcheck: "false" });
  const isText = typeof usual === "string";
  input.value = isText ? usual : JSON.stringify(usual);
  return { input, read: () => (isText ? input.value : fromJson(input.value)) };
}

/** The value that some JSON spells, or else the text itself, for the hall to accept or explain. */
export function fromJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
