/**
 * The panel beside the boards. It shows a *sheet*, which has a `heading`, perhaps a `note`, `fit(box)`, which gives a
 * layout with its `fontPx`, and `draw(layout, box)`. `fit.js` says what a box is.
 */

import { h, update } from "../dom.js";
import { cup } from "./cup.js";
import { table } from "./table.js";

const MOVING = { duration: 1100, delay: 500, easing: "cubic-bezier(0.5, 0, 0.2, 1)", fill: "backwards" };
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param playing The entrants whose boards are on the screen.
 * @param nameEms The width of a name.
 */
export function sheetFor(known, playing, nameEms) {
  return (known.layout === "bracket" ? cup : table)(known, { nameEms, playing });
}

export function createPanel() {
  const heading = h("h2");
  const body = h("div.sheet-body");
  const rows = () => [...body.querySelectorAll("[data-key]")];
  let drawnIn = "";
  return {
    element: h("section.showing-panel", { "aria-label": "Standings" }, heading, body),
    /** A row that changes its place moves there, unless the `scene` or the box has changed too. */
    show(sheet, box, scene) {
      const before = new Map(rows().map((row) => [row.dataset.key, [row.offsetLeft, row.offsetTop]]));
      update(heading, sheet.heading, sheet.note && h("small", " ", sheet.note));
      update(body, sheet.draw(sheet.fit(box), box));
      const isSameView = drawnIn === JSON.stringify([box, scene]);
      drawnIn = JSON.stringify([box, scene]);
      if (!isSameView || reducedMotion.matches) return;
      for (const row of rows()) {
        const [left, top] = before.get(row.dataset.key) ?? [row.offsetLeft, row.offsetTop];
        const [x, y] = [left - row.offsetLeft, top - row.offsetTop];
        if (x || y) row.animate({ translate: [`${x}px ${y}px`, "0 0"] }, MOVING);
      }
    },
  };
}
