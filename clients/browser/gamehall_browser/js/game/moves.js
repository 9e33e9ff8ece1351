// The moves of a replay's present page, as a list to click in.

import { h } from "../dom.js";
import { spell } from "./words.js";

const MAX_ACTION_CHARACTERS = 16;
const MAX_COLUMNS = 3;
const DEEDS = { extend: "more time", draw: "draw?", timeout: "out of time", leave: "left" };

/** `show(page, step)` marks a step. The list hides itself where actions are too long to read at a glance. */
export function moveList({ players }, jump) {
  const columns = Math.min(players.length, MAX_COLUMNS);
  const list = h("div.list", { style: { "--columns": columns } });
  const element = h("section.moves.card", { hidden: true }, h("h2", "Moves"), list);
  let listed = null;
  let buttons = new Map();

  const inWords = ({ type, action, reason }) => (reason === "resigned" ? reason : (DEEDS[type] ?? spell(action)));

  function fill(page) {
    const steps = page.filter(({ step }) => step > 0);
    element.hidden = !steps.length || steps.some((step) => inWords(step).length > MAX_ACTION_CHARACTERS);
    // The slider is the keyboard's way, so these are not a thousand stops for Tab.
    const button = (step) =>
      h(
        "button",
        {
          style: { gridColumn: (step.seat % columns) + 1 },
          tabindex: -1,
          title: players[step.seat],
          onclick: () => jump(step.step),
        },
        h("small.muted", step.step),
        inWords(step),
      );
    buttons = new Map(element.hidden ? [] : steps.map((step) => [step.step, button(step)]));
    list.replaceChildren(...buttons.values());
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
