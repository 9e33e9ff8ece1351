// Makes any board fit its room, which is an element whose size does not depend on the board.
//
// The board is first offered other widths, and is scaled only if that is not enough. It is measured by the most that it
// has covered so far, so that it does not jump about as it grows and shrinks from move to move.

import { stylesheet } from "../dom.js";

await stylesheet("/static/css/boards/fit.css");

/** A renderer is written for a phone at the least. */
export const NARROWEST_LAYOUT_PX = 360;
const SLACK_PX = 2;
const NARROWING_TRIES = 4;
const NARROWER = [0.75, 0.56, 0.42, 0.3, 0.2];
const WIDER = [1.2, 1.45, 1.75, 2.2];
/** Another width is taken only if the board then covers this much more of the room. */
const WORTHWHILE_GAIN = 1.05;
/** A board that has shrunk to this share of both its width and its height is measured afresh. */
const SHRUNK = 0.8;
const WRAPPER_DEPTH = 3;
/** Renderers were once promised this share of the window's height, at a scale of 1. */
const PROMISED_HEIGHT = 0.78;
/** An inline canvas or SVG stands on a line of text, which reaches below it. */
const BELOW_BASELINE_PX = 12;

/**
 * Keeps `container`, the only child of `room`, within it. Returns `check()`, to call after drawing, and `stop()`.
 * @param fills Whether the board is also enlarged to fill the room, and centred from top to bottom.
 * @param countsPixels Whether the board may find a click's place in pixels, which scaling or narrowing would make
 *   wrong. It is then left as it is up to the promised height, even if the room is lower.
 * @param onFit Given the width and the height that the board takes.
 */
export function fitBoard(room, container, { fills = false, countsPixels = false, onFit } = {}) {
  let size = { width: 0, height: 0 };
  let covered = null;
  let frame = 0;
  const observer = new ResizeObserver(fit);

  const highest = () =>
    Math.max(size.height + SLACK_PX, countsPixels ? PROMISED_HEIGHT * innerHeight + BELOW_BASELINE_PX : 0);
  const scaleOf = ({ left, right, height }) => {
    if (!fills && right - left <= size.width + SLACK_PX && height <= highest()) return 1;
    return Math.min(size.width / (right - left), size.height / height);
  };
  const areaOf = (extent) => (extent.right - extent.left) * extent.height * scaleOf(extent) ** 2;

  function layOut(width) {
    container.style.width = `${Math.floor(width)}px`;
    return extentOf(container);
  }

  /** The board at a width at which it is low enough, if it gets lower as it gets narrower. */
  function narrowed(whole) {
    let extent = whole;
    for (let tries = 0; tries < NARROWING_TRIES && extent.height > size.height + SLACK_PX; tries++) {
      const next = layOut((Math.min(extent.width, extent.right - extent.left) * size.height) / extent.height);
      if (!next || next.height >= extent.height) return null;
      extent = next;
    }
    return extent;
  }

  function bestLayout() {
    const whole = layOut(size.width);
    if (!whole) return null;
    const isTooHigh = whole.height > highest();
    const narrower = fills ? NARROWER.filter((share) => share * size.width >= NARROWEST_LAYOUT_PX) : [];
    let best = (isTooHigh && !fills && narrowed(whole)) || whole;
    if (scaleOf(best) === 1 && !fills) return layOut(best.width);
    for (const share of [1, ...(isTooHigh ? WIDER : narrower)]) {
      const other = layOut(share * size.width);
      if (other && areaOf(other) > WORTHWHILE_GAIN * areaOf(best)) best = other;
    }
    return layOut(best.width);
  }

  function fit() {
    const { clientWidth: width, clientHeight: height } = room;
    if (!width || !height) return;
    const now = covered && width === size.width && height === size.height && extentOf(container);
    size = { width, height };
    if (now && holds(covered, now) && !isShrunk(now, covered)) return;
    const grown = now && !isShrunk(now, covered) && union(covered, now);
    covered = grown && scaleOf(grown) >= scaleOf(covered) ? grown : bestLayout();
    if (grown && covered?.width === grown.width) covered = grown;
    if (covered) place();
    // To resize what is observed from within its observer counts as an error.
    observer.unobserve(container);
    check();
  }

  function place() {
    const scale = scaleOf(covered);
    const [width, height] = [scale * (covered.right - covered.left), scale * covered.height];
    const left = Math.round((size.width - width) / 2 - scale * covered.left);
    const top = fills ? Math.round((size.height - height) / 2) : 0;
    Object.assign(container.style, { left: `${left}px`, top: `${top}px`, scale: scale === 1 ? "" : scale });
    onFit?.(width, height);
  }

  function check() {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      observer.observe(container);
      if (covered) fit();
    });
  }

  observer.observe(room);
  observer.observe(container);
  return {
    check,
    stop() {
      observer.disconnect();
      cancelAnimationFrame(frame);
    },
  };
}

const holds = (outer, inner) =>
  inner.left >= outer.left - 1 && inner.right <= outer.right + 1 && inner.height <= outer.height + 1;

const isShrunk = (now, before) =>
  now.right - now.left < SHRUNK * (before.right - before.left) && now.height < SHRUNK * before.height;

const union = (one, other) => ({
  width: one.width,
  left: Math.min(one.left, other.left),
  right: Math.max(one.right, other.right),
  height: Math.max(one.height, other.height),
});

/** The container's `width`, and the `left`, `right` and `height` of what it shows, unscaled. Null if it is empty. */
function extentOf(container) {
  const { offsetWidth: width, scrollHeight: height } = container;
  const origin = container.getBoundingClientRect();
  const boxes = boxesIn(container, WRAPPER_DEPTH).filter((box) => box.width > SLACK_PX);
  if (!height || !origin.width || !container.hasChildNodes()) return null;
  if (!boxes.length) return { width, left: 0, right: width, height };
  const unscaled = (x) => ((x - origin.left) * width) / origin.width;
  const left = boxes.reduce((least, box) => Math.min(least, box.left), Infinity);
  const right = boxes.reduce((most, box) => Math.max(most, box.right), -Infinity);
  return { width, left: unscaled(left), right: unscaled(right), height };
}

/** The boxes of what an element shows. One that only wraps others is no part of the board. */
function boxesIn(element, depth) {
  if (!(element instanceof HTMLElement)) return [element.getBoundingClientRect()];
  const style = getComputedStyle(element);
  const inner = () => [...element.children].flatMap((child) => boxesIn(child, depth - 1));
  if (depth > 0 && isWrapper(element, style)) return inner();
  const spills = style.overflowX === "visible" && element.scrollWidth > element.clientWidth + SLACK_PX;
  if (!spills) return [element.getBoundingClientRect()];
  const contents = new Range();
  contents.selectNodeContents(element);
  return [element.getBoundingClientRect(), element.children.length ? inner() : contents.getBoundingClientRect()].flat();
}

function isWrapper(element, style) {
  const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const isBare = style.backgroundColor === "rgba(0, 0, 0, 0)" && style.backgroundImage === "none";
  const isOpen = style.borderWidth === "0px" && style.overflowX === "visible" && !element.matches("canvas, video");
  return element.children.length > 0 && !hasText && isBare && isOpen;
}
