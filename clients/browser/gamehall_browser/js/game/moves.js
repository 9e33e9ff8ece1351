// The list of a game's moves. It is one list all through the game's life, so nothing changes when the replay begins.

import { seatSwatch } from "../boards/seat-colours.js";
import { h } from "../dom.js";
import { MAX_COLUMNS, rowsOf } from "./move-rows.js";

/**
 * `show(moves)` takes all of them, `mark(step)` marks the last at or before a step, and `link(jump, canJump)` lets a
 * click lead to a move's step. Until a step is marked, the latest move is.
 * @param colours By seat.
 * @param nameOf Gives a seat's name as a link.
 */
export function moveList(players, colours, nameOf) {
  const hasColumns = players.length <= MAX_COLUMNS;
  const list = h("ol", { tabindex: 0, "aria-label": "Moves", onclick });
  const heading = (_, seat) => h("span", seatSwatch(colours[seat]), nameOf(seat));
  const element = h(
    hasColumns ? "div.moves.in-columns" : "div.moves",
    { style: { "--columns": players.length } },
    hasColumns && h("div.headings", players.map(heading)),
    list,
  );
  let moves = [];
  /** Each row that is drawn, as text to compare. */
  let drawn = [];
  let isSimultaneous = false;
  let marked = Infinity;
  let current = null;
  let links = { canJump: () => false };
  let frame = 0;

  function onclick({ target }) {
    const button = target.closest("button:enabled");
    if (button) links.jump(Number(button.dataset.step));
  }

  // The arrow keys and the slider are the keyboard's way, so these are not a thousand stops for Tab.
  function button({ seat, step, notation, action, book, isStandIn, note }) {
    const text = notation ?? action;
    const whose = book ? "From the opening" : isStandIn ? `A random move for ${players[seat]}` : players[seat];
    return h(
      "button",
      {
        class: [book && "book", isStandIn && "stand-in", text === undefined && "secret"].filter(Boolean).join(" "),
        style: { "--column": seat + 2 },
        tabindex: -1,
        title: `${whose}: ${text ?? "a secret move"}`,
        disabled: !links.canJump(step),
        "data-step": step,
      },
      players.length > 2 && seatSwatch(colours[seat]),
      h("span.notation", text ?? "hidden"),
      note && [" ", h("span.note", note)],
    );
  }

  function item({ number, moves, deeds }) {
    const lacksFirstSeat = players.length === 2 && moves.every(({ seat }) => seat > 0);
    const label = moves.length > 0 && `${number}${lacksFirstSeat ? "..." : "."}`;
    return h(
      "li",
      h("span.move-number", label),
      moves.map((move) => [" ", button(move)]),
      deeds.map(({ seat, deed }) => [" ", h("span.deed", nameOf(seat), ` ${deed}`)]),
    );
  }

  /** Only the rows that differ are drawn again. */
  function draw() {
    frame = 0;
    const wasAtEnd = !current || isInView(current);
    const rows = rowsOf(moves, players.length, isSimultaneous);
    const texts = rows.map((row) => JSON.stringify(row));
    rows.forEach((row, index) => {
      if (index >= drawn.length) list.append(item(row));
      else if (texts[index] !== drawn[index]) list.children[index].replaceWith(item(row));
    });
    for (let extra = drawn.length - rows.length; extra > 0; extra--) list.lastChild.remove();
    drawn = texts;
    point(wasAtEnd);
  }

  function point(scrolls) {
    const buttons = list.getElementsByTagName("button");
    let index = buttons.length - 1;
    while (index >= 0 && Number(buttons[index].dataset.step) > marked) index--;
    current?.removeAttribute("aria-current");
    current = buttons[index] ?? null;
    current?.setAttribute("aria-current", "step");
    if (scrolls) reveal();
  }

  function isInView({ offsetTop, offsetLeft }) {
    return offsetTop < list.scrollTop + list.clientHeight && offsetLeft < list.scrollLeft + list.clientWidth;
  }

  /** On a phone the list is one line, and scrolls sideways. */
  function reveal() {
    const { offsetTop = 0, offsetLeft = 0, offsetWidth = 0, offsetHeight = 0 } = current ?? {};
    list.scrollTop = offsetTop - (list.clientHeight - offsetHeight) / 2;
    list.scrollLeft = offsetLeft - (list.clientWidth - offsetWidth) / 2;
  }

  function redraw() {
    frame ||= requestAnimationFrame(draw);
  }

  new ResizeObserver(reveal).observe(list);
  return {
    element,
    isEmpty: () => !moves.length,
    show(all) {
      moves = all;
      redraw();
    },
    /** Learn from a state whether seats move at once. */
    observe({ to_act: toAct }) {
      if (isSimultaneous || toAct.length < 2) return;
      isSimultaneous = true;
      redraw();
    },
    mark(step) {
      marked = step;
      point(true);
    },
    link(jump, canJump = () => true) {
      links = { jump, canJump };
      for (const each of list.querySelectorAll("button")) each.disabled = !canJump(Number(each.dataset.step));
    },
  };
}
