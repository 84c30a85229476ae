// Makes the fastest shader of a draft, given values that some of its expressions are known to have.
import { Emitter } from '../../../ir/flat/emitter.js';
import { reachable, times, type Expr } from '../../../ir/flat/expr.js';
import { interleaveLanes } from '../../../ir/flat/interleave-lanes.js';
import { Lanes } from '../../../ir/flat/lanes.js';
import { Rewriter } from '../../../ir/flat/rewriter.js';
import { statementsIn, usesIn, type Region } from '../../../ir/flat/statements.js';
import { unrollLoops } from '../../../ir/flat/unroll-loops.js';
import { tuning } from '../tuning.js';
import {
  buildShader,
  fragmentLeaves,
  laneLeaf,
  lanesInTurn,
  type Draft,
  type Grids,
  type Merging,
  type Shader,
} from './shader.js';

// Old drivers compile long shaders slowly, and some wrongly.
const MOST_UNROLLED = 256;
const MOST_INTERLEAVED = 3000;

function sizeOf({ body, values }: Region): number {
  return reachable([...usesIn(body), ...values]).length;
}

/** Lanes in step would each need their own copy of a local array. */
function suitsLanes(region: Region, lanes: number): boolean {
  const pure = statementsIn(region.body).every((statement) => !('memory' in statement));
  return tuning.lanes && lanes > 1 && pure && lanes * sizeOf(region) <= MOST_INTERLEAVED;
}

function lanesInStep({ graph, region }: Draft, merging: Merging): Region {
  const spreads = new Map(fragmentLeaves(graph).map((leaf) => [leaf, { stride: 0, alignment: 1 }]));
  spreads.set(laneLeaf(graph), { stride: 1, alignment: 4 });
  const { body, values } = interleaveLanes(
    graph,
    region,
    new Lanes(region.body, spreads, merging.lanes),
    laneLeaf(graph),
  );
  const { length } = region.values;
  const byLane = times(merging.lanes, (lane) => values.slice(lane * length, (lane + 1) * length));
  return { body, values: byLane.reduce(merging.add, merging.initial) };
}

export function optimise(general: Draft, known: ReadonlyMap<Expr, number>, grids: Grids): Shader {
  const { graph } = general;
  const folder = new Rewriter(new Emitter(graph), (expr) =>
    known.has(expr) ? graph.constant(known.get(expr)!, expr) : undefined,
  );
  const region = unrollLoops(graph, folder.rewriteRegion(general.region), MOST_UNROLLED);
  const merging = general.merging && { ...general.merging, initial: general.merging.initial.map(folder.map) };
  const draft = { ...general, region, merging };
  if (!merging || !suitsLanes(region, merging.lanes)) return buildShader(draft, lanesInTurn(draft), grids);
  return { ...buildShader(draft, lanesInStep(draft, merging), grids), lanes: merging.lanes };
}
