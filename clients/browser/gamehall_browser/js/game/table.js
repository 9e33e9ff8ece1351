// The way into a game with tables: start one against the house, open one for others, or join one that is filling.

import { poll } from "../api.js";
import { seatColour } from "../boards/seat-colours.js";
import { h, stylesheet, toast, update } from "../dom.js";
import { count } from "../format.js";
import { plainName, playerLink } from "../names.js";
import { optionsForm } from "./options.js";
import { optionText } from "./terms.js";
import { trouble } from "./words.js";

await stylesheet("/static/css/table.css");

const POLL_MS = 1000;
const MAX_PAGES = 10;
const MAX_SHOWN = 12;
const NOT_FIRST = "Somebody had a table with these options already, so you have joined it.";

/**
 * The session leads on to the game once it starts.
 * @param game An entry of /api/hall's `games`.
 * @param request Sends a command of the JSON protocol; `on` listens to one of its events.
 */
export default function showTable(container, { kind, game, request, on, signal }) {
  const options = optionsForm(game);
  const house = houseChoice(game);
  const hasHouse = game.house.length > 0;
  const novice = game.house.find((name) => name.endsWith("-random"));
  const canPractise = game.min_seats <= 2 && Boolean(novice);
  /** The visitor's `{table, slot}`, or null. */
  let place = null;
  let filling = [];

  const [actions, ownTable, others] = [h("div.row"), h("div.stack"), h("div.stack")];
  const heading = h("h2", { tabindex: -1 });
  const folded = h("details", h("summary", "Options"), options.element);
  const form = h("form.card.stack", { onsubmit: (event) => event.preventDefault() },
    heading, ownTable, h("div.table-controls.row", house.element, actions), folded);
  container.append(h("div.stack", form, h("section.card.stack", h("h2", "Tables that are filling"), others)));

  /** A button whose `deed` talks to the hall. It is known by its text, since `update` keeps listeners. */
  function button(text, deed, style = "") {
    async function onclick() {
      try {
        await deed();
        await refresh();
      } catch (error) {
        if (!signal.aborted) toast(error.code === "forbidden" && place ? NOT_FIRST : trouble(error), { bad: true });
      }
    }
    return h(`button.button${style}`, { type: "button", "data-key": text, onclick }, text);
  }

  const sit = (chosen) => request("seek", { game: kind, options: chosen });
  const open = () => sit(options.values());
  const practise = () => request("play", { opponent: novice, game: kind, options: options.values() });
  const start = () => request("start", { house: house.value() });

  /** Points out a mistake, if there is one. */
  function isFormValid() {
    folded.open ||= !form.checkValidity();
    return form.reportValidity();
  }

  async function leave() {
    await request("unseek");
    moveTo(null);
  }

  function moveTo(next) {
    place = next;
    draw();
    heading.focus(); // The button that was pressed has gone.
  }

  async function refresh() {
    const found = [];
    for (let page = 1; page && page <= MAX_PAGES && !signal.aborted; ) {
      const { tables, more } = await request("tables", { page });
      found.push(...tables.filter((table) => table.kind === kind));
      page = found.length < MAX_SHOWN || (place && !found.some(isOwn)) ? more : null;
    }
    filling = found;
    draw();
  }

  const isOwn = ({ table }) => table === place?.table;

  function draw() {
    const own = filling.find(isOwn);
    const isFirst = Boolean(own) && own.players[0].slot === place.slot;
    update(heading, place ? `You are at table ${place.table}` : "A table of your own");
    update(ownTable, place ? own && seating(own, game, place.slot) : h("p.muted", invitation(game)));
    house.element.hidden = !hasHouse || Boolean(place && !isFirst);
    house.limit(game.max_seats - (own?.players.length ?? 1));
    folded.hidden = Boolean(place);
    const seated = [isFirst && button("Start the game", start, ".primary"), button("Leave the table", leave)];
    update(actions, place ? seated : [
      hasHouse && button("Start now", async () => isFormValid() && (await open()) && start(), ".primary"),
      button("Wait for others", () => isFormValid() && open()),
      canPractise && button(`Practise against ${novice}`, () => isFormValid() && practise()),
    ]);
    const offers = filling.filter((table) => !isOwn(table)).slice(0, MAX_SHOWN).map((table) =>
      h("div.table-offer", { "data-key": table.table },
        h("div.stack", seating(table, game)),
        button(`Join table ${table.table}`, () => sit(table.options))));
    update(others, offers.length ? offers : h("p.muted", place ? "No others just now." : "None just now."));
  }

  on("wait", ({ table, slot }) => table && moveTo({ table, slot }));
  draw();
  poll(signal, POLL_MS, refresh);
}

function invitation({ max_seats, house }) {
  const waiting = `for others to join you. A table has ${max_seats} slots.`;
  return house.length ? `Start now against the house, or wait ${waiting}` : `Wait ${waiting}`;
}

/** The field for how many house players to add: its `element`, `value()`, and `limit(free)` for the free slots. */
function houseChoice({ min_seats, max_seats, house }) {
  const select = h("select", Array.from({ length: max_seats }, (_, number) => h("option", number)));
  select.selectedIndex = house.length ? Math.max(1, min_seats - 1) : 0;
  return {
    element: h("label.field", h("span", "House players"), select),
    value: () => select.selectedIndex,
    limit(free) {
      for (const option of select.options) option.disabled = option.index > free;
      if (select.selectedIndex > free) select.selectedIndex = free;
    },
  };
}

/** Who sits in which slot, when the table starts, and its options. */
function seating({ players, options, starts_in_s }, game, ownSlot = null) {
  const slots = Array.from({ length: game.max_seats }, (_, slot) => {
    const name = players.find((player) => player.slot === slot)?.name;
    return h(name ? "li.taken" : "li", { style: { "--seat": seatColour(game, slot) } },
      name ? playerLink(name) : "free", slot === ownSlot && h("small.muted", " you"));
  });
  const [first] = players;
  const when = starts_in_s === null ? "once others have come" : `in ${count(Math.ceil(starts_in_s), "second")}`;
  const order = first.slot === ownSlot ? "you say" : [plainName(first.name), " says"];
  return [
    h("ol.table-slots", { "aria-label": "Slots" }, slots),
    h("p.row",
      h("span", { role: "timer" }, `Starts ${when}, or when `, order, " so."),
      Object.entries(options).map((option) => h("span.badge", optionText(option)))),
  ];
}
