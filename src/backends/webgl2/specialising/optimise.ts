// Makes the fastest shader of a draft, given values that some of its expressions are known to have.
import { Emitter } from '../../../ir/flat/emitter.js';
import { HOST, reachable, times, type Expr } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { interleaveLanes } from '../../../ir/flat/interleave-lanes.js';
import { LANE_COUNT, Lanes } from '../../../ir/flat/lanes.js';
import { Rewriter } from '../../../ir/flat/rewriter.js';
import { statementsIn, usesIn, type Region } from '../../../ir/flat/statements.js';
import { unrollLoops } from '../../../ir/flat/unroll-loops.js';
import { tuning } from '../tuning.js';
import { fragmentLeaves, laneLeaf } from '../glsl/leaves.js';
import {
  buildShader,
  lanesInTurn,
  wordsEnding,
  type Draft,
  type Grids,
  type Merging,
  type Shader,
} from '../glsl/shader.js';

// Old drivers compile long shaders slowly, and some wrongly.
const MOST_UNROLLED = 256;
const MOST_INTERLEAVED = 3000;
/** Among more arithmetic than this, a fetch costs too little to be worth a quarter of the GPU's threads. */
const OPERATIONS_PER_SHARED_WORD = 32;

function sizeOf({ body, values }: Region): number {
  return reachable([...usesIn(body), ...values]).length;
}

/** Lanes in step would each need their own copy of a local array. */
function suitsLanes(region: Region, lanes: number): boolean {
  const pure = statementsIn(region.body).every((statement) => !('memory' in statement));
  return tuning.lanes && lanes > 1 && pure && lanes * sizeOf(region) <= MOST_INTERLEAVED;
}

/** Has a known value wherever a draw allows a wide shader. */
export function wideLeaf(graph: Graph): Expr {
  return graph.leaf('wide', HOST);
}

function analyseLanes(graph: Graph, { body }: Region, count: number): Lanes {
  const spreads = new Map(fragmentLeaves(graph).map((leaf) => [leaf, { stride: 0, alignment: 1 }]));
  return new Lanes(body, spreads.set(laneLeaf(graph), { stride: 1, alignment: 4 }), count);
}

function lanesInStep({ graph, region }: Draft, merging: Merging): Region {
  const { body, values } = interleaveLanes(graph, region, analyseLanes(graph, region, merging.lanes), laneLeaf(graph));
  const { length } = region.values;
  const byLane = times(merging.lanes, (lane) => values.slice(lane * length, (lane + 1) * length));
  return { body, values: byLane.reduce(merging.add, merging.initial) };
}

/** Whether the lanes would share all their loops, and enough fetches in them to matter. */
function sharesFetches({ body }: Region, lanes: Lanes): boolean {
  const loops = statementsIn(body).flatMap((statement) => (statement.op === 'loop' ? [statement] : []));
  const repeated = reachable(
    loops.flatMap(({ region }) => [...usesIn(region.body), ...region.values]),
    ({ level }) => level <= 1,
  );
  const shared = repeated.filter((expr) => expr.op === 'read' && !expr.memory.table && lanes.isUniform(expr));
  return !loops.some((loop) => lanes.diverges(loop)) && shared.length * OPERATIONS_PER_SHARED_WORD > repeated.length;
}

/** Where an invocation fills a texel by itself, the lanes can only be those of four neighbouring texels. */
function widen(draft: Draft, grids: Grids): Shader | undefined {
  const { graph, merging, ending } = draft;
  if ((merging && merging.lanes > 1) || ending.outputs.length > 1 || ending.texture) return undefined;
  const [column] = fragmentLeaves(graph);
  const rewriter = new Rewriter(new Emitter(graph));
  rewriter.bind([column], [graph.apply('+', graph.with('*', column, LANE_COUNT), laneLeaf(graph))]);
  const region = rewriter.rewriteRegion(lanesInTurn(draft));
  if (!suitsLanes(region, LANE_COUNT)) return undefined;
  const lanes = analyseLanes(graph, region, LANE_COUNT);
  if (!sharesFetches(region, lanes)) return undefined;
  const { body, values } = interleaveLanes(graph, region, lanes, laneLeaf(graph));
  const words = values.map((value) => graph.reinterpret(value, 'u32'));
  const shader = buildShader({ ...draft, ending: wordsEnding(LANE_COUNT) }, { body, values: words }, grids);
  return { ...shader, lanes: LANE_COUNT, isWide: true };
}

export function optimise(general: Draft, known: ReadonlyMap<Expr, number>, grids: Grids): Shader {
  const { graph } = general;
  const folder = new Rewriter(new Emitter(graph), (expr) =>
    known.has(expr) ? graph.constant(known.get(expr)!, expr) : undefined,
  );
  const region = unrollLoops(graph, folder.rewriteRegion(general.region), MOST_UNROLLED);
  const merging = general.merging && { ...general.merging, initial: general.merging.initial.map(folder.map) };
  const draft = { ...general, region, merging };
  const wide = known.has(wideLeaf(graph)) && widen(draft, grids);
  if (wide) return wide;
  if (!merging || !suitsLanes(region, merging.lanes)) return buildShader(draft, lanesInTurn(draft), grids);
  return { ...buildShader(draft, lanesInStep(draft, merging), grids), lanes: merging.lanes };
}
