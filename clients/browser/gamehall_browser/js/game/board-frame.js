// The place of the board on a game's page.

import { fitBoard } from "../boards/fit.js";
import { h } from "../dom.js";

/**
 * `open(setting, countsPixels)` puts a new board in it, which `show(state)` draws on. See `fitBoard`.
 * @param onFit Given the width and the height that the board takes.
 */
export function boardFrame(createBoard, onFit, signal) {
  const room = h("div.board-room");
  let board;
  let fitting;

  function close() {
    fitting?.stop();
    board?.destroy?.();
  }

  signal.addEventListener("abort", close);
  return {
    element: h("div.board-frame", room),
    open(setting, countsPixels) {
      close();
      const container = h("div");
      room.replaceChildren(container);
      board = createBoard(container, setting);
      fitting = fitBoard(room, container, { countsPixels, onFit });
    },
    show(state) {
      if (signal.aborted) return;
      board.show(state);
      fitting.check();
    },
  };
}

/** Keeps `--top` at the distance from the top of the page to an element in `main`, so that it can fill the rest. */
export function followTop(element, signal) {
  const measure = () => element.style.setProperty("--top", `${element.getBoundingClientRect().top + scrollY}px`);
  const sizes = new ResizeObserver(measure);
  for (const part of document.querySelectorAll("body > :has(~ main)")) sizes.observe(part);
  signal.addEventListener("abort", () => sizes.disconnect());
  measure();
}
