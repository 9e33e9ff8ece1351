// Sealed Bids in a browser: the prizes with the cards that took them, the scores, and your hand.

import { h, update } from "/static/js/dom.js";

const styles = new CSSStyleSheet();
styles.replaceSync(`
  .bids { padding: var(--space-6) var(--space-4); text-align: center; }
  .bids .row { justify-content: center; gap: var(--space-4); }
  .bids .face {
    display: grid; place-items: center; width: clamp(3rem, 12cqw, 6rem); aspect-ratio: 5 / 7; margin: auto;
    border: 2px solid var(--ink); border-radius: var(--radius); background: var(--paper);
    font: 600 clamp(1.4rem, 5cqw, 2.6rem) var(--font-display);
  }
  .bids .score { display: inline-flex; gap: var(--space-2); max-width: 100%; border-bottom: 3px solid var(--seat); }
  .bids .score .short-name { max-width: 12rem; }
  .bids .face:empty { border: 2px dashed var(--line); background: none; }
  .bids .face.at-stake { border-color: var(--brass); }
  .bids button:enabled { border-color: var(--accent); color: var(--accent); cursor: pointer; }
`);
document.adoptedStyleSheets.push(styles);

export default function createBoard(container, { players, options, act }) {
  const table = container.appendChild(h("div.bids.card.stack"));

  function prize(index, { shown }) {
    const face = h(index === shown.length ? "div.face.at-stake" : "div.face", shown[index]);
    return h("div", face, h("small.muted", index ? `${index + 1} points` : "1 point"));
  }

  function score(points, seat) {
    const style = { "--seat": `var(--seat-${seat})` };
    return h("span.score", { style }, h("bdi.short-name", players[seat]), h("strong", points));
  }

  function card(number, canAct) {
    const onclick = () => act(number).catch(() => {}); // The page says why a bid is refused.
    return h("button.face", { "aria-label": `Bid ${number}`, disabled: !canAct, onclick }, number);
  }

  return {
    show({ view, can_act }) {
      const rounds = Math.max(options.rounds, view.shown.length);
      update(
        table,
        h("h2", "Prizes"),
        h("div.row", Array.from({ length: rounds }, (_, index) => prize(index, view))),
        h("p.row", view.scores.map(score)),
        view.hand?.length > 0 && h("h2", view.bid ? `You have bid ${view.bid}` : "Your hand"),
        h("div.row", view.hand?.map((number) => h("div", { "data-key": number }, card(number, can_act)))),
      );
    },
  };
}
