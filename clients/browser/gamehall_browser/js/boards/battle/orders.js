/** Turns what the player wants into the clicks and keys of the rules, and sends them no faster than the hall allows. */

import { WHOLE_BASE } from "./field.js";
import { MIDDLE } from "./grid.js";

const GAP_MS = 25; // The hall takes 50 inputs a second.
const MAX_WAITING = 100;
const ECHO_TICKS = 20;

/** The rules' keys, but for the digits: a `name`, and whether it `applies` to a cell. */
export const COMMANDS = {
  a: { name: "Attack", applies: (field, index) => field.isHostile(index) },
  z: { name: "Halt", applies: (field, index) => field.owns(index) },
  b: { name: "Build", applies: (field, index) => canPay(field, index, 900) && field.cells[index].parts < WHOLE_BASE },
  s: { name: "Scuttle", applies: (field, index) => canPay(field, index, 500) && field.cells[index].parts > 0 },
};

function canPay(field, index, cost) {
  return field.holds(index) && field.cells[index].troops[field.seat] > cost;
}

export class Orders {
  /**
   * The vectors that are wanted, each as `{index, direction}`. The rules set a vector only where there are troops, so
   * each waits here for them. It then stays until the hall shows it, because a second click would clear it again.
   */
  route = new Map();
  /** Whether any input has been sent. */
  hasBegun = false;
  #isOpen = false;
  #waiting = [];
  #timer = null;
  #field;
  #act;

  constructor(field, act) {
    this.#field = field;
    this.#act = act;
  }

  get isOpen() {
    return this.#isOpen;
  }

  /** Closing forgets all that has not been sent. */
  set isOpen(isOpen) {
    this.#isOpen = isOpen;
    if (isOpen) return;
    this.route.clear();
    this.#waiting = [];
  }

  click(index, direction) {
    this.#forget(index, direction);
    if (this.#field.owns(index)) this.#send(["mouse", ...this.#field.grid.point(index, direction)]);
  }

  press(key, index) {
    if (key === "z") this.#forget(index, MIDDLE);
    this.#send(["key", key.charCodeAt(0), ...this.#field.grid.centre(index)]);
  }

  /** Adds a step to the route. Returns the cell that it leads to, or null at the sea or the edge. */
  march(index, direction) {
    const next = this.#field.grid.neighbours[index][direction];
    if (!this.#isOpen || !this.#field.mayBeLand(next)) return null;
    const name = `${index} ${direction}`;
    if (!this.route.has(name)) this.route.set(name, { index, direction, sentAt: null });
    return next;
  }

  /** After each tick: sets the route's vectors that troops have reached, and ends it at sea that the fog hid. */
  advance() {
    const field = this.#field;
    for (const [name, step] of this.route) {
      const { index, direction, sentAt } = step;
      if (!field.mayBeLand(field.grid.neighbours[index][direction])) {
        this.#forget(index, direction);
      } else if (field.hasVector(index, direction) || field.tick > (sentAt ?? Infinity) + ECHO_TICKS) {
        this.route.delete(name);
      } else if (sentAt === null && field.canSetVector(index, direction)) {
        step.sentAt = field.tick;
        this.#send(["mouse", ...field.grid.point(index, direction)]);
      }
    }
  }

  /** Drops a step of the route, or with `MIDDLE` all from that cell, and the steps that follow on. */
  #forget(index, direction) {
    for (const [name, step] of this.route) {
      if (step.index !== index || (direction !== MIDDLE && direction !== step.direction)) continue;
      this.route.delete(name);
      this.#forget(this.#field.grid.neighbours[index][step.direction], MIDDLE);
    }
  }

  #send(action) {
    if (!this.#isOpen || this.#waiting.length >= MAX_WAITING) return;
    this.hasBegun = true;
    this.#waiting.push(action);
    if (this.#timer === null) this.#sendNext();
  }

  #sendNext() {
    const action = this.#waiting.shift();
    this.#timer = action ? setTimeout(() => this.#sendNext(), GAP_MS) : null;
    if (action) this.#act(action).catch(() => {}); // The page shows a refusal.
  }
}
