// Makes the fastest shader of a draft, given values that some of its expressions are known to have.
import { Emitter } from '../../../ir/flat/emitter.js';
import { HOST, type Expr } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { Rewriter } from '../../../ir/flat/rewriter.js';
import { contains } from '../../../ir/flat/statements.js';
import { unrollLoops } from '../../../ir/flat/unroll-loops.js';
import { buildShader, lanesInTurn, type Draft, type Grids, type Shader } from '../glsl/shader.js';
import { lanes } from '../parts.js';

// Old drivers compile long shaders slowly, and some wrongly.
const MOST_UNROLLED = 256;

/** Has a known value wherever a draw allows a wide shader. */
export function wideLeaf(graph: Graph): Expr {
  return graph.leaf('wide', HOST);
}

export function optimise(general: Draft, known: ReadonlyMap<Expr, number>, grids: Grids): Shader {
  const { graph } = general;
  const folder = new Rewriter(new Emitter(graph), (expr) =>
    known.has(expr) ? graph.constant(known.get(expr)!, expr) : undefined,
  );
  const folded = folder.rewriteRegion(general.region);
  const region = contains(folded.body, 'loop') ? unrollLoops(graph, folded, MOST_UNROLLED) : folded;
  const merging = general.merging && { ...general.merging, initial: general.merging.initial.map(folder.map) };
  const draft = { ...general, region, merging };
  return (
    lanes.loaded?.withLanes(draft, grids, known.has(wideLeaf(graph))) ?? buildShader(draft, lanesInTurn(draft), grids)
  );
}
