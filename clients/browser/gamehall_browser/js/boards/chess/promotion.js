import { h, svg } from "../../dom.js";
import { drawPiece, kindOf } from "../shared/pieces.js";

const CHOICES = [..."qnrb"];
const STEPS = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

/**
 * Offer the four pieces in a column that hangs from the cell on which a pawn promotes.
 * @param {(letter: string | null) => void} onAnswer gets the letter as UCI spells it, or null for no move after all
 * @returns {Element} the chooser, for its caller to remove
 */
export function askPromotion(grid, cell, side, onAnswer) {
  const buttons = CHOICES.map((letter) =>
    h(
      "button",
      { type: "button", "aria-label": kindOf(letter), onclick: () => onAnswer(letter) },
      svg("svg", { viewBox: "-0.5 -0.5 1 1" }, drawPiece(side === "white" ? letter.toUpperCase() : letter)),
    ),
  );
  const chooser = h(
    "div.promotion",
    {
      role: "dialog",
      "aria-label": "Promote to",
      onclick: ({ target }) => target === chooser && onAnswer(null),
      onkeydown(event) {
        if (event.key === "Escape") onAnswer(null);
        if (!(event.key in STEPS)) return;
        event.preventDefault();
        buttons.at((buttons.indexOf(event.target) + STEPS[event.key]) % buttons.length).focus();
      },
    },
    h("div", { style: { "--column": String(cell % grid.size) } }, buttons),
  );
  grid.face.append(chooser);
  buttons[0].focus();
  return chooser;
}
