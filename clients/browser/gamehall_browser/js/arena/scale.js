/** The scale on which ratings are drawn. */

const STEPS = [25, 50, 100, 200, 250, 400, 500, 1000, 2000, 5000];

/** Round ratings at equal distances, from at most `low` to at least `high`, which cut that into at most `parts`. */
export function ticksFor(low, high, parts, steps = STEPS) {
  const partsOf = (step) => Math.max(1, Math.ceil(high / step) - Math.floor(low / step));
  const step = steps.find((each) => partsOf(each) <= parts) ?? steps.at(-1);
  return Array.from({ length: partsOf(step) + 1 }, (_, i) => (Math.floor(low / step) + i) * step);
}
