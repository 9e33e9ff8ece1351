// The board in a browser: a row for each player, and a button for each action.

import { h, update } from "/static/js/dom.js";

// The page forbids style elements. The variables suit both its light and its dark theme.
const styles = new CSSStyleSheet();
styles.replaceSync(`
  .dice-board { padding: var(--space-5); }
  .dice-board th { overflow-wrap: anywhere; }
  .dice-board .to-act th { color: var(--accent); }
  .dice-board .die {
    display: inline-grid; place-items: center; width: 2.2rem; height: 2.2rem; margin: 2px;
    border: 2px solid var(--ink); border-radius: var(--radius); background: var(--paper); font-weight: 600;
  }
  .dice-board .die.secret { border-style: dashed; }
`);
document.adoptedStyleSheets.push(styles);

export default function createBoard(container, { seat: ownSeat, players, act }) {
  const board = container.appendChild(h("div.dice-board.card.stack"));

  function playerRow(seat, { view, to_act }) {
    const secret = seat === ownSeat ? view.secret : "?";
    return h(
      to_act.includes(seat) ? "tr.to-act" : "tr",
      h("th", { scope: "row" }, players[seat]),
      h("td", h("span.die.secret", secret), view.rolled[seat].map((die) => h("span.die", die))),
      h("td.muted", view.last_round[seat]?.join(" + ")),
      h("td", view.scores[seat]),
    );
  }

  function actionButton(action, canAct) {
    const onclick = () => act(action).catch(() => {}); // The page says why an action is refused.
    return h("button.button.primary", { "data-key": action, disabled: !canAct, onclick }, action);
  }

  return {
    // `state.view` is what `view` in rules.py returned.
    show(state) {
      const headings = ["Player", "Dice", "Last round", "Points"].map((text) => h("th", { scope: "col" }, text));
      update(
        board,
        h("h2", `Round ${state.view.round} of ${state.view.rounds}`),
        h("table", h("thead", h("tr", headings)), h("tbody", players.map((_, seat) => playerRow(seat, state)))),
        ownSeat !== null && h("div.row", ["roll", "stop"].map((action) => actionButton(action, state.can_act))),
      );
    },
  };
}
