// The values that a shader has of itself.
import { HOST, IDS, times, type Expr } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';

/** The fragment's column and row. */
export function fragmentLeaves(graph: Graph): Expr[] {
  return times(2, (axis) => graph.leaf(`fragment${axis}`, IDS));
}

/** The logarithm of the width of the sheet that a pass draws to. */
export function targetShift(graph: Graph): Expr {
  return graph.leaf('target shift', HOST);
}

/** The fragment's place in its target, as a list of texels. */
export function ownTexel(graph: Graph): Expr {
  const [x, y] = fragmentLeaves(graph);
  return graph.apply('+', graph.apply('<<', y, targetShift(graph)), x);
}

export function laneLeaf(graph: Graph): Expr {
  return graph.leaf('lane', IDS);
}
