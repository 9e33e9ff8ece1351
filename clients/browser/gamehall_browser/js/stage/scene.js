/** Lays out and draws the stage: the heading, the boards or a screen, the panel, and the line below them. */

import { h, update } from "../dom.js";
import { roundName } from "../tournament/marks.js";
import { boardGrid } from "./fit.js";
import { nameEms, roomiestNameEms } from "./names.js";
import { createPanel, sheetFor } from "./panel.js";
import { closing, field, opening } from "./screens.js";
import { CLOSING, OPENING } from "./showing.js";
import { Tile, tileSize } from "./tile.js";
import { byes, delay, facts, reason, verdict } from "./words.js";

/** The widths that the panel may have, as shares of the stage's. */
const SHARES = [0.24, 0.28, 0.32, 0.36, 0.4, 0.45, 0.5, 0.55];
/** Up to here the panel takes room that the boards cannot use. */
const SPARE_SHARE = 0.4;
/** All these are in the stage's ems, and agree with its style sheet. */
const GAP_EMS = 0.7;
const PANEL_PADDING_EMS = 0.6;
const PANEL_HEADING_EMS = 1.8;
const LEGIBLE_EMS = 0.75;
const LARGEST_EMS = 1.45;
const phone = matchMedia("(max-width: 44rem), (max-height: 26rem)");

export class Scene {
  isPanelAlone = false;
  header = h("header.showing-head");
  floor = h("div.showing-floor");
  spoken = h("div.visually-hidden", { role: "log", "aria-label": "Results" });

  #byes = h("span");
  #delay = h("strong", { role: "status" });
  #pace = h("span.pace");
  footer = h("p.showing-foot", this.#byes, this.#delay, this.#pace);
  #title = h("div.opening-title");
  #field = h("div.opening-field");
  #opening = h("div.showing-opening", this.#title, this.#field);
  #closing = h("div.showing-closing");
  #grid = h("ol.showing-boards", { "aria-label": "Boards" });
  #panel = createPanel();
  #tiles = new Map();
  #told = new WeakMap();
  #hallTitle;
  #game;

  /** @param game The game's `title`, and `about`, its entry in /api/hall. */
  constructor(showing, hallTitle, game, onChange) {
    Object.assign(this, { showing, onChange });
    this.#hallTitle = hallTitle;
    this.#game = game;
  }

  /** Draws all that changes only with what is known, with the settings or with the window. */
  arrange(known) {
    const { round } = this.showing;
    const hasPanel = known.head.round > 0;
    const main = round === OPENING ? this.#opening : round === CLOSING ? this.#closing : this.#grid;
    const parts = [!(hasPanel && this.isPanelAlone) && main, hasPanel && this.#panel.element].filter(Boolean);
    if (parts.some((part, i) => part !== this.floor.children[i]) || parts.length !== this.floor.children.length) {
      this.floor.replaceChildren(...parts);
    }
    this.#drawHeader(known);
    this.#seatTiles();
    update(this.#closing, round === CLOSING && closing(known));
    update(this.#byes, this.showing.isRound && byes(known));
    this.#announce(known);
    const room = this.#measure(this.floor);
    if (round === OPENING) this.#drawOpening(known);
    else if (hasPanel) this.#share(known, room);
  }

  /** Draws what moves. */
  draw(known) {
    const { showing } = this;
    for (const tile of this.#tiles.values()) tile.draw(known, showing);
    const waiting = showing.isRound && delay(showing);
    const pace = showing.isPlaying ? showing.speed !== 1 && `${showing.speed}×` : "Paused";
    update(this.#delay, waiting);
    update(this.#pace, pace);
  }

  destroy() {
    for (const tile of this.#tiles.values()) tile.destroy();
  }

  #measure(element) {
    const emPx = Number.parseFloat(getComputedStyle(this.floor).fontSize);
    const height = phone.matches ? Infinity : element.clientHeight;
    const sizes = { largestPx: LARGEST_EMS * emPx, legiblePx: LEGIBLE_EMS * emPx, gapPx: GAP_EMS * emPx };
    return { width: element.clientWidth, height, emPx, ...sizes };
  }

  #titleOf(known) {
    return known.spec.title || this.#hallTitle;
  }

  #drawHeader(known) {
    const { round, isRound, group, groups, pairings } = this.showing;
    const { head, hasTables } = known;
    const name = isRound && roundName(known, round);
    const span = [...new Set([group[0], group.at(-1)])].map((pairing) => pairings.indexOf(pairing) + 1).join("–");
    const noun = `${hasTables ? "Table" : "Board"}${group.length > 1 ? "s" : ""}`;
    update(
      this.header,
      round !== OPENING && [
        h("h1", this.#titleOf(known)),
        h("p.facts", facts(known, this.#game.title)),
        groups.length > 1 && h("p.which", `${noun} ${span} of ${pairings.length}`),
        name && h("h2", { "data-key": name }, name, name.startsWith("Round") && h("small", ` of ${head.rounds}`)),
      ],
    );
    // Beside a long title, a few letters of the facts would say nothing.
    const line = this.header.querySelector(".facts");
    line?.classList.toggle("crowded", line.clientWidth < line.scrollWidth / 2);
  }

  #drawOpening(known) {
    const { status } = this.showing.books.head;
    const isUnderWay = ["running", "paused"].includes(status);
    update(this.#title, opening(known, this.#titleOf(known), facts(known, this.#game.title), isUnderWay));
    update(this.#field, field(known, this.#measure(this.#field)));
  }

  #seatTiles() {
    const { showing } = this;
    const { group, enlarged } = showing;
    for (const [pairing, tile] of this.#tiles) {
      if (group.includes(pairing)) continue;
      tile.destroy();
      tile.element.remove();
      this.#tiles.delete(pairing);
    }
    group.forEach((pairing, index) => {
      const toggle = () => this.onChange(showing.enlarge(showing.enlarged ? null : pairing));
      const name = `${showing.books.hasTables ? "Table" : "Board"} ${showing.pairings.indexOf(pairing) + 1}`;
      const tile = this.#tiles.get(pairing) ?? new Tile(pairing, name, this.#game.about, toggle);
      this.#tiles.set(pairing, tile);
      const here = this.#grid.children[index] ?? null;
      if (here !== tile.element) this.#grid.insertBefore(tile.element, here);
      tile.element.hidden = Boolean(enlarged) && pairing !== enlarged;
      tile.button.hidden = group.length < 2;
      tile.button.ariaPressed = pairing === enlarged;
    });
  }

  /** Gives the panel the least width in which it is legible, and any more that the boards have no use for. */
  #share(known, room) {
    const { onScreen, round } = this.showing;
    const open = onScreen.filter((pairing) => !pairing.isOver);
    const playing = new Set(open.flatMap((pairing) => known.sidesOf(known.matchOf(pairing))));
    // To mark those who are on the screen helps only if others are not.
    const left = known.layout === "bracket" ? known.rounds.at(-1).flatMap((each) => known.sidesOf(each)) : known.field;
    const marked = onScreen.length * known.spec.seats < left.length - 1 ? playing : new Set();
    const usualEms = nameEms(known);
    const sheet = sheetFor(known, marked, usualEms);
    const tile = tileSize(known.spec.seats, this.#game.about, usualEms);
    const padding = 2 * PANEL_PADDING_EMS * room.emPx + 2;
    const split = (share) => {
      const width = Math.floor(room.width * share);
      const box = { ...room, width: width - padding, height: room.height - padding - PANEL_HEADING_EMS * room.emPx };
      const rest = { ...room, width: share < 1 ? room.width - width - room.gapPx : room.width };
      const grid = boardGrid(Math.max(1, onScreen.length), tile, rest);
      return { share, width, box, grid, fontPx: sheet.fit(box).fontPx };
    };
    const splits = phone.matches || this.isPanelAlone ? [split(1)] : SHARES.map(split);
    const wanted = Math.min(room.legiblePx, 0.97 * splits.at(-1).fontPx);
    const least = splits.find(({ fontPx }) => fontPx >= wanted) ?? splits[0];
    const isFree = ({ share, grid }) => share <= SPARE_SHARE && grid.boardPx >= least.grid.boardPx - 1;
    const spare = splits.filter((each) => each.share > least.share && isFree(each));
    const { width, box, grid } = spare.reduce((one, other) => (other.fontPx > one.fontPx ? other : one), least);
    this.#panel.element.style.width = `${width}px`;
    // Beside the boards the type is small already, so longer names may not make it smaller.
    const legiblePx = this.isPanelAlone ? room.legiblePx : Infinity;
    const ems = roomiestNameEms(known, legiblePx, (each) => sheetFor(known, marked, each).fit(box).fontPx);
    this.#panel.show(sheetFor(known, marked, ems), box, round);
    const sizes = { "--width": grid.width, "--height": grid.height, "--type": grid.fontPx };
    for (const [name, px] of Object.entries(sizes)) this.#grid.style.setProperty(name, `${Math.floor(px * 4) / 4}px`);
    this.#grid.style.setProperty("--columns", grid.columns);
  }

  /** Tells a screen reader of each result that has just been shown on the screen. */
  #announce(known) {
    const news = this.showing.onScreen.flatMap((pairing) => {
      const isNew = pairing.told.length > (this.#told.get(pairing) ?? Infinity);
      this.#told.set(pairing, pairing.told.length);
      return isNew ? [known.matchOf(pairing).bouts[pairing.told.length - 1]] : [];
    });
    const sentence = (bout) => `${Object.values(verdict(known, bout)).join(" ")}: ${reason(known, bout)}.`;
    if (news.length > 0) this.spoken.replaceChildren(...news.map((bout) => h("p", sentence(bout))));
    else if (this.showing.pairings.every(({ told }) => told.length === 0)) this.spoken.replaceChildren();
  }
}
