// The moves of a replay's present page, as a list to click in.

import { h } from "../dom.js";
import { bookMoves } from "./book-moves.js";
import { inBrief, thoughtOf } from "./notes.js";
import { spell } from "./words.js";

const MAX_ACTION_CHARACTERS = 16;
const MAX_COLUMNS = 3;
/** By the type of a step, or by the reason for which it put its seat out. */
const DEEDS = { extend: "more time", draw: "draw?", timeout: "out of time", leave: "left", resigned: "resigned" };

/** `show(page, step)` marks a step. The list hides itself where actions are too long to read at a glance. */
export function moveList(details, jump, isNoted) {
  const { players } = details;
  // With too many seats for a column each, a move has its seat's colour instead.
  const isBySeat = players.length <= MAX_COLUMNS;
  const columns = isBySeat ? players.length : 2;
  const list = h(isBySeat ? "div.list" : "div.list.coloured", { style: { "--columns": columns } });
  const element = h("section.moves.card", { hidden: true }, h("h2", "Moves"), list);
  let listed = null;
  let buttons = new Map();

  // While a game's seed is secret, its steps have no actions.
  const inWords = ({ type, action = "hidden", reason }) => DEEDS[reason] ?? DEEDS[type] ?? spell(action);

  function fill(page) {
    const steps = page.filter(({ step }) => step > 0);
    element.hidden = !steps.length || steps.some((step) => inWords(step).length > MAX_ACTION_CHARACTERS);
    // The slider is the keyboard's way, so these are not a thousand stops for Tab.
    const button = (step) =>
      h(
        "button",
        {
          style: isBySeat ? { gridColumn: step.seat + 1 } : { "--seat": `var(--seat-${step.seat})` },
          tabindex: -1,
          title: players[step.seat],
          onclick: () => jump(step.step),
        },
        h("small.muted", step.step),
        inWords(step),
        isNoted && step.type === "move" && h("span.note", inBrief(thoughtOf(step, details))),
      );
    const bookButton = ({ seat, action }) =>
      h(
        "button.book",
        { style: { gridColumn: seat + 1 }, tabindex: -1, title: "From the opening", onclick: () => jump(0) },
        h("small.muted", "book"),
        action,
      );
    const book = page[0].step ? [] : bookMoves(details, page[0]).map(bookButton);
    buttons = new Map(element.hidden ? [] : steps.map((step) => [step.step, button(step)]));
    list.replaceChildren(...book, ...buttons.values());
    if (book.length) buttons.set(0, book.at(-1));
    listed = page;
  }

  return {
    element,
    show(page, step) {
      if (page !== listed) fill(page);
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      const current = buttons.get(step);
      current?.setAttribute("aria-current", "step");
      list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
    },
  };
}
