// The board in a browser: a row for each player, and a button for each action.

import { h, update } from "/static/js/dom.js";

// The page forbids style elements. The variables suit both its light and its dark theme.
const styles = new CSSStyleSheet();
styles.replaceSync(`
  .dice-board { padding: var(--space-5); max-height: 78vh; overflow-y: auto; }
  .dice-board .player { padding-top: var(--space-3); border-top: 1px solid var(--line); overflow-wrap: anywhere; }
  .dice-board .to-act strong { color: var(--accent); }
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
    const lastRound = view.last_round[seat];
    return h(
      to_act.includes(seat) ? "div.player.to-act" : "div.player",
      h("div.row", h("strong", players[seat]), `Points: ${view.scores[seat]}`),
      h("div", h("span.die.secret", secret), view.rolled[seat].map((die) => h("span.die", die))),
      lastRound && h("small.muted", `Last round: ${lastRound.join(" + ")}`),
    );
  }

  function actionButton(action, canAct) {
    const onclick = () => act(action).catch(() => {}); // The page says why an action is refused.
    return h("button.button.primary", { "data-key": action, disabled: !canAct, onclick }, action);
  }

  return {
    // `state.view` is what `view` in rules.py returned.
    show(state) {
      update(
        board,
        h("h2", `Round ${state.view.round} of ${state.view.rounds}`),
        ownSeat !== null && h("div.row", ["roll", "stop"].map((action) => actionButton(action, state.can_act))),
        players.map((_, seat) => playerRow(seat, state)),
      );
    },
  };
}
