// The shape of the forest for a count of bodies. It never depends on where they are, so nothing can overflow.

/** A walk keeps four bits for each level in one u32. */
const MOST_LEVELS = 8;
/** With several trees, little of the last one is empty. */
const MOST_SMALL_TREES = 8;
/** Some drivers stop an invocation after 65,535 loop iterations in all. */
const MOST_VISITS = 44_000;

export interface Level {
  /** The index of its first node. */
  readonly start: number;
  /** How many of its nodes hold any body. */
  readonly count: number;
}

export interface Forest {
  readonly trees: number;
  readonly familiesPerTree: number;
  /** As many as a dispatch can finish even if it opens every node. */
  readonly treesPerDispatch: number;
  /** From the bodies up to the roots. */
  readonly levels: readonly Level[];
  /** The index of the first body among the nodes. */
  readonly bodyStart: number;
}

const familiesIn = (levels: number): number => (4 ** levels - 1) / 3;

export function planForest(count: number): Forest {
  let depth = 1;
  while (depth < MOST_LEVELS && count > MOST_SMALL_TREES * 4 ** depth) depth++;
  const trees = Math.ceil(count / 4 ** depth);
  const familiesPerTree = familiesIn(depth);
  const levels = Array.from({ length: depth }, (_, height) => ({
    start: 4 * trees * familiesIn(depth - 1 - height),
    count: Math.ceil(count / 4 ** height),
  }));
  return {
    trees,
    familiesPerTree,
    treesPerDispatch: Math.floor(MOST_VISITS / familiesPerTree),
    levels,
    bodyStart: levels[0].start,
  };
}
