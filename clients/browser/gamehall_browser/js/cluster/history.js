/** What the page has seen of the cluster. The hall keeps only totals, so the past is gathered here. */

import { sum } from "../charts.js";

export const SPAN_MS = 120_000;
/** Probes are few, about one a second for each referee, so a percentile needs several seconds of them. */
const RELAY_OVER_MS = 10_000;
const COLOURS = [1, 2, 4, 3, 5, 0].map((seat) => `var(--seat-${seat})`);

/** Statuses of the last `SPAN_MS`, and every node that was in one. */
export class History {
  /** Each `{at, status, games, medianMs, slowMs}`, the oldest first. `games` is by node. */
  samples = [];
  /** By name: its latest status, with `seenAt`, `gone` and a referee's `colour`. */
  nodes = new Map();

  /** Takes in an answer of GET /api/status. */
  add(status, at) {
    this.samples = this.samples.filter((sample) => at - sample.at <= SPAN_MS);
    const earlier = this.samples.find((sample) => at - sample.at <= RELAY_OVER_MS)?.status ?? status;
    const counts = status.relay.counts.map((count, bucket) => count - earlier.relay.counts[bucket]);
    this.samples.push({
      at,
      status,
      games: new Map(status.nodes.map(({ name, games }) => [name, games])),
      medianMs: percentileMs(status.relay.bounds_s, counts, 0.5),
      slowMs: percentileMs(status.relay.bounds_s, counts, 0.95),
    });
    for (const [name, node] of this.nodes) {
      node.gone = true;
      if (at - node.seenAt > SPAN_MS) this.nodes.delete(name);
    }
    for (const node of status.nodes) {
      const colour = node.role === "referee" && (this.nodes.get(node.name)?.colour ?? this.#rarestColour());
      this.nodes.set(node.name, { ...node, colour, seenAt: at, gone: false });
    }
  }

  #rarestColour() {
    const uses = (colour) => [...this.nodes.values()].filter((node) => node.colour === colour).length;
    return COLOURS.toSorted((one, other) => uses(one) - uses(other))[0];
  }
}

/** Interpolated within its bucket. Null without probes, or when a new matchmaker has begun to count again. */
function percentileMs(boundsS, counts, fraction) {
  let rank = fraction * sum(counts);
  if (rank <= 0 || counts.some((count) => count < 0)) return null;
  let bucket = 0;
  while (rank > counts[bucket]) rank -= counts[bucket++];
  const lowS = boundsS[bucket - 1] ?? 0;
  return 1000 * (lowS + (((boundsS[bucket] ?? lowS) - lowS) * rank) / counts[bucket]);
}
