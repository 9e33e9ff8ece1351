// The board in a browser: a row for each player, and a button for each action.

import { h, update } from "/static/js/dom.js";

// The page forbids style elements. The variables suit both its light and its dark theme.
const styles = new CSSStyleSheet();
styles.replaceSync(`
  .dice-board { padding: var(--space-5); }
  .dice-board .player { padding-top: var(--space-3); border-top: 1px solid var(--line); }
  .dice-board .player .row { flex-wrap: nowrap; white-space: nowrap; }
  .dice-board .short-name { font-weight: 600; }
  .dice-board .to-act .short-name { color: var(--accent); }
  .dice-board .die {
    display: inline-grid; place-items: center; width: 2.2rem; height: 2.2rem; margin: 2px;
    border: 2px solid var(--seat); border-radius: var(--radius); background: var(--paper); font-weight: 600;
  }
  .dice-board .die.secret { border-style: dashed; }
`);
document.adoptedStyleSheets.push(styles);

export default function createBoard(container, { seat: ownSeat, players, options, act }) {
  const board = container.appendChild(h("div.dice-board.card.stack"));

  function playerRow(seat, { view, to_act }) {
    const secret = seat === ownSeat ? view.secret : "?";
    const lastRound = view.last_round[seat];
    return h(
      to_act.includes(seat) ? "div.player.to-act" : "div.player",
      { style: { "--seat": `var(--seat-${options.slots?.[seat] ?? seat})` } }, // From `seat_colours` in rules.py.
      h("div.row", h("bdi.short-name", players[seat]), `Points: ${view.scores[seat]}`),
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
