// A square board is a drawing, with a grid of named cells laid over it for the pointer, the keys and screen readers.
// The drawing's unit is one cell. Cells are numbered row by row from the top left of the screen, starting at 0.

import { h, stylesheet, svg } from "../../dom.js";

await stylesheet("/static/css/boards/grid.css");

const LEAP_CELLS = 5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The numbers from 0 up to, but without, `length`. */
export const range = (length) => Array.from({ length }, (_, index) => index);

/** Attributes that put a drawing, made around the origin, at a point. */
export const at = ({ x, y }) => ({ transform: `translate(${x} ${y})` });

/** Text centred on a point. It is set large and scaled down, as browsers misplace letters under a pixel high. */
export const lettering = (text, { x, y }, height) =>
  svg("text", { "font-size": 100 * height, transform: `translate(${x} ${y}) scale(0.01)` }, text);

/** Add gradients to the page, once. Inside a board that is hidden, they would be lost to all the others. */
export function define(gradients) {
  if (document.getElementById(gradients[0].id)) return;
  const attributes = { "aria-hidden": "true", style: { top: 0 } };
  document.body.append(svg("svg.visually-hidden", attributes, svg("defs", gradients)));
}

/** Put a board off until its first state, which says how large it is. */
export function sizedByFirstState(create) {
  let board;
  return { show: (state) => (board ??= create(state.view)).show(state) };
}

/** A square board: its drawing, its cells and their keyboard cursor. */
export class Grid {
  #cells;
  #cursor = 0;
  #isSmall;

  /**
   * @param {Element} container emptied, and then filled with the board
   * @param {object} board
   * @param {string} board.kind the game, as a CSS class
   * @param {string} board.label what a screen reader calls the board
   * @param {number} board.size cells a side
   * @param {number} board.margin the width of the frame, in cells
   * @param {boolean} [board.small] it only shows the game, so it has no cells, coordinates or tray
   * @param {(cell: number, byPointer: boolean) => void} board.onChoose a click, a tap, Enter or Space
   * @param {(cell: number | null) => void} [board.onPoint] the mouse or the keyboard's cursor has moved
   * @param {() => void} [board.onCancel] Escape
   */
  constructor(container, { kind, label, size, margin, small, onChoose, onPoint, onCancel }) {
    const side = size + 2 * margin;
    this.size = size;
    this.margin = margin;
    this.#isSmall = small;
    this.#cells = range(small ? 0 : size * size).map((cell) =>
      h("div.board-cell", {
        role: "gridcell",
        tabindex: cell ? "-1" : "0",
        onclick: () => onChoose(cell, true),
        onkeydown: (event) => this.#press(event, onChoose, onCancel),
        onfocus: ({ target }) => {
          this.#setCursor(cell);
          if (target.matches(":focus-visible")) onPoint?.(cell);
        },
        onblur: () => onPoint?.(null),
        onpointerenter: (event) => event.pointerType !== "touch" && onPoint?.(cell),
      }),
    );
    const rows = range(size).map((row) => h("div", { role: "row" }, this.#cells.slice(row * size, (row + 1) * size)));
    const onpointerleave = () => onPoint?.(null);
    this.cells = h("div.board-cells", { role: "grid", "aria-label": label, onpointerleave }, rows);
    this.drawing = svg("svg", { viewBox: `${-margin} ${-margin} ${side} ${side}`, "aria-hidden": "true" });
    this.face = h("div.board-face", { style: { "--margin": `${(100 * margin) / side}%` } }, this.drawing);
    if (!small) this.face.append(this.cells);
    /** What has just happened: read out, and shown only if there is a tray. */
    this.news = h("p.visually-hidden", { "aria-live": "polite" });
    this.root = h(`div.square-board.${kind}`, this.face, this.news);
    container.replaceChildren(this.root);
  }

  /** Add a layer on top of the drawing. */
  layer(name, ...children) {
    return this.drawing.appendChild(svg("g", { class: name }, ...children));
  }

  /** Add a line under the board, for its news and its buttons. */
  tray(...buttons) {
    if (this.#isSmall) return;
    this.news.className = "board-news";
    this.root.append(h("div.board-tray", this.news, h("div.row", buttons)));
  }

  /** The middle of a cell, in the drawing. */
  centre(cell) {
    return { x: (cell % this.size) + 0.5, y: Math.floor(cell / this.size) + 0.5 };
  }

  /** A square that fills a cell. */
  square(cell, name) {
    const { x, y } = this.centre(cell);
    return svg("rect", { class: name, x: x - 0.5, y: y - 0.5, width: 1, height: 1 });
  }

  /** A circle in the middle of a cell. */
  circle(cell, name, r) {
    return svg("circle", { class: name, r, ...at(this.centre(cell)) });
  }

  /** Draw light and dark squares, with a light one at the top left. */
  chequer() {
    const { size } = this;
    const dark = range(size).flatMap((y) => range(size).map((x) => ((x + y) % 2 ? `M${x} ${y}h1v1h-1z` : "")));
    this.layer(
      "board-squares",
      svg("rect", { width: size, height: size }),
      svg("path", { d: dark.join("") }),
    );
  }

  /** Name the rows in the left of the frame, and the columns in its bottom or top. */
  coordinates({ column, row, above = false }) {
    if (this.#isSmall) return;
    const { size, margin } = this;
    const text = (x, y, name) => lettering(name, { x, y }, Math.min(0.56 * margin, 0.5));
    const edge = above ? -margin / 2 : size + margin / 2;
    this.layer(
      "board-coordinates",
      range(size).flatMap((line) => [text(line + 0.5, edge, column(line)), text(-margin / 2, line + 0.5, row(line))]),
    );
  }

  /**
   * Name each cell by those of its facts that are not false. An `open` cell can be chosen.
   * @param {(cell: number) => {facts: (string | false)[], open: boolean, picked?: boolean}} about
   */
  describe(about) {
    this.#cells.forEach((element, cell) => {
      const { facts, open, picked = false } = about(cell);
      element.setAttribute("aria-label", facts.filter(Boolean).join(", "));
      element.setAttribute("aria-selected", picked);
      element.classList.toggle("open", open);
    });
  }

  /** Put the keyboard's cursor on a cell. It takes the focus only if the grid has it, or if told to. */
  moveCursor(cell, focus = this.cells.contains(document.activeElement)) {
    if (this.#isSmall) return;
    this.#setCursor(cell);
    if (focus) this.#cells[cell].focus({ preventScroll: true });
  }

  /** Where a pointer's event is in the drawing, and its cell, which is null off the board. */
  locate({ clientX, clientY }) {
    const { left, top, width } = this.cells.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top].map((px) => (px / width) * this.size);
    const inside = Math.min(x, y) >= 0 && Math.max(x, y) < this.size;
    return { x, y, cell: inside ? Math.floor(y) * this.size + Math.floor(x) : null };
  }

  #setCursor(cell) {
    this.#cells[this.#cursor].tabIndex = -1;
    this.#cells[cell].tabIndex = 0;
    this.#cursor = cell;
  }

  #press(event, onChoose, onCancel) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { key } = event;
    if (key === "Enter" || key === " ") onChoose(this.#cursor, false);
    else if (key === "Escape") onCancel?.();
    else if (key in ARROWS) this.#step(...ARROWS[key], event.shiftKey ? LEAP_CELLS : 1);
    else if (key === "Home" || key === "End") this.#step(key === "Home" ? -1 : 1, 0, this.size);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #step(dx, dy, distance) {
    const { x, y } = this.centre(this.#cursor);
    const within = (line) => Math.max(0, Math.min(this.size - 1, Math.floor(line)));
    const cell = within(y + dy * distance) * this.size + within(x + dx * distance);
    this.#cells[cell].focus();
  }
}
