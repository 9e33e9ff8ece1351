/** Paints the field on two canvases: the ground, which seldom changes, and over it the armies, which always do. */

import { h } from "../../dom.js";
import { FULL_CELL, WHOLE_BASE } from "./field.js";
import { CELL_HEIGHT, directionsIn, HEXAGON } from "./grid.js";

const TURN = 2 * Math.PI;
const DEEPEST = -2;
const NUMBERS_FROM_CELL_PX = 48;
const CELL = new Path2D(HEXAGON);
const WAVE = new Path2D("M-6 0q1.5-2.5 3 0t3 0 3 0 3 0");
/** By level. */
const HILLS = [
  "",
  "M-4 2q4-5 8 0",
  "M-7 3q4-6 8 0M0 0q3.5-4 7 2",
  "M-7 4-1-4 5 4M2 0l2-2 4 6",
  "M-9 5-2-7 5 5M2 0l3-3 5 8M-5-2l3 2 2-3",
].map((path) => new Path2D(path));
const CASTLE = new Path2D("M-6 5.5v-11h2.8v2.3h1.8v-2.3h2.8v2.3h1.8v-2.3H6v11H1.8V2a1.8 1.8 0 0 0-3.6 0v3.5Z");
const SWORDS = new Path2D("M-5-5 5 5M5-5-5 5M1.5 5 5 1.5M-1.5 5-5 1.5");
const ARROWS = roundTheCell(new Path2D("M0-16 4.5-9.5H1.2V-4h-2.4v-5.5H-4.5Z"));
const FRONTIERS = roundTheCell(new Path2D("M-8-14H8l.9 1.6H-8.9Z"));

export class Painter {
  ground = h("canvas");
  armies = h("canvas");
  #painted = {};
  #field;
  #camera;

  constructor(field, camera) {
    this.#field = field;
    this.#camera = camera;
  }

  paint(palette) {
    const { cells, grid, survey, tick } = this.#field;
    const outlook = `${this.#camera.box} ${this.#camera.width} ${devicePixelRatio} ${survey}`;
    const isNewGround = outlook !== this.#painted.outlook || palette !== this.#painted.palette;
    if (isNewGround) {
      this.#layer(this.ground, palette, [...grid.neighbours.keys()], [paintGround]);
    }
    if (isNewGround || tick !== this.#painted.tick) {
      const busy = cells.filter(({ owner, parts, troops }) => owner >= 0 || parts || troops.some(Boolean));
      const coats = [paintTerritory, paintVectors, paintTroops, paintWorks];
      if (this.#camera.cellPx >= NUMBERS_FROM_CELL_PX) coats.push(paintNumbers);
      this.#layer(this.armies, palette, busy.map((cell) => cell.index), coats);
    }
    this.#painted = { outlook, palette, tick };
  }

  /** Clears a canvas, and gives those of the cells that show each coat in turn, with the origin at their centre. */
  #layer(canvas, palette, indexes, coats) {
    const [camera, grid, pen] = [this.#camera, this.#field.grid, canvas.getContext("2d")];
    const [width, height] = [camera.width, camera.height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.reset();
    Object.assign(pen, { lineJoin: "round", lineCap: "round", textAlign: "center", font: `700 6px ${palette.font}` });
    const [[left, top], scale] = [camera.box, camera.scale * devicePixelRatio];
    const shown = indexes.filter((index) => camera.shows(grid.centre(index), CELL_HEIGHT));
    for (const coat of coats) {
      for (const index of shown) {
        const [x, y] = grid.centre(index);
        pen.setTransform(scale, 0, 0, scale, (x - left) * scale, (y - top) * scale);
        coat(pen, this.#field.cells[index], palette, this.#field);
      }
    }
  }
}

function paintGround(pen, cell, palette) {
  fill(pen, CELL, cell ? palette.levels[cell.level - DEEPEST] : palette.fog);
  if (cell?.level) stroke(pen, cell.level < 0 ? WAVE : HILLS[cell.level], palette.relief, 1);
  if (cell && !cell.inSight) fill(pen, CELL, palette.fog, 0.6);
  stroke(pen, CELL, palette.seam, 0.8);
}

function paintTerritory(pen, { index, owner }, palette, { grid, cells }) {
  if (owner < 0) return;
  const addEdge = (bits, next, direction) => (cells[next]?.owner === owner ? bits : bits | (1 << direction));
  const edges = grid.neighbours[index].reduce(addEdge, 0);
  fill(pen, CELL, palette.seats[owner], 0.24);
  if (edges) fill(pen, FRONTIERS[edges], palette.seats[owner]);
}

function paintVectors(pen, { vectors }, palette) {
  if (vectors) fill(pen, ARROWS[vectors], palette.ink, 0.7);
}

/** A disc whose area is the number of troops. In a fight, each side has its share of it. */
function paintTroops(pen, { troops }, palette) {
  const total = troops.reduce((sum, number) => sum + number);
  const isFight = troops.filter(Boolean).length > 1;
  const radius = isFight ? 12 : 2 + 8 * Math.sqrt(total / FULL_CELL);
  let angle = -TURN / 4;
  troops.forEach((number, seat) => {
    if (!number) return;
    pen.beginPath();
    if (isFight) pen.moveTo(0, 0);
    pen.arc(0, 0, radius, angle, (angle += (TURN * number) / total));
    pen.fillStyle = palette.seats[seat];
    pen.fill();
  });
  if (isFight) stroke(pen, SWORDS, palette.surface, 1.8);
}

/** A castle for a base or a town, and a quarter of a wall for each part of one that is not whole. */
function paintWorks(pen, { parts, owner, inSight, troops }, palette) {
  if (parts === WHOLE_BASE && troops.filter(Boolean).length < 2) {
    const alpha = inSight ? 1 : 0.5;
    stroke(pen, CASTLE, palette.seats[owner] ?? palette.ink, owner < 0 ? 1.6 : 3.4, alpha);
    fill(pen, CASTLE, palette.surface, alpha);
  } else if (parts) {
    const wall = new Path2D();
    wall.arc(0, 0, 11.5, -TURN / 4, (TURN * (parts - 1)) / 4);
    stroke(pen, wall, palette.ink, 2, inSight ? 1 : 0.5);
  }
}

function paintNumbers(pen, { troops, reserve, parts }, palette) {
  const label = (text, y, colour) => {
    Object.assign(pen, { strokeStyle: palette.surface, lineWidth: 1.8, fillStyle: colour });
    pen.strokeText(text, 0, y);
    pen.fillText(text, 0, y);
  };
  const numbers = troops.filter(Boolean);
  const hasEmblem = parts === WHOLE_BASE || numbers.length > 1;
  label(numbers.join(":"), hasEmblem ? 9 : 2.2, palette.ink);
  if (reserve) label(`≥${reserve}00`, -6.5, palette.brass);
}

/** For each value of a cell's six bits, a shape at the north edge repeated in those directions. */
function roundTheCell(shape) {
  return Array.from({ length: 64 }, (_, bits) => {
    const shapes = new Path2D();
    for (const direction of directionsIn(bits)) shapes.addPath(shape, new DOMMatrix().rotate(60 * direction));
    return shapes;
  });
}

function fill(pen, path, colour, alpha = 1) {
  pen.fillStyle = colour;
  pen.globalAlpha = alpha;
  pen.fill(path);
  pen.globalAlpha = 1;
}

function stroke(pen, path, colour, width, alpha = 1) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.globalAlpha = alpha;
  pen.stroke(path);
  pen.globalAlpha = 1;
}
