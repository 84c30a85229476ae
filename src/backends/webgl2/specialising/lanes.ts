// Shaders whose lanes run in step. It is loaded with the first specialised draw that has lanes, or could be wide.
import { Emitter } from '../../../ir/flat/emitter.js';
import { reachable, times } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { interleaveLanes } from '../../../ir/flat/interleave-lanes.js';
import { LANE_COUNT, Lanes } from '../../../ir/flat/lanes.js';
import { Rewriter } from '../../../ir/flat/rewriter.js';
import { statementsIn, usesIn, type Region } from '../../../ir/flat/statements.js';
import { nameOf, type Journal } from '../explain.js';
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
import { tuning } from '../tuning.js';

export { drawWide, mayBeWide } from './wide.js';

/** Old drivers compile long shaders slowly, and some wrongly. */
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

/** Undefined where the lanes are better run in turn. */
export function withLanes(draft: Draft, grids: Grids, mayBeWide: boolean): Shader | undefined {
  const { region, merging } = draft;
  const wide = mayBeWide && widen(draft, grids);
  if (wide) return wide;
  if (!merging || !suitsLanes(region, merging.lanes)) return undefined;
  return { ...buildShader(draft, lanesInStep(draft, merging), grids), lanes: merging.lanes };
}

/** What `explain()` says about lanes. */
export function notesOn({ phases }: Journal): string[] {
  return [...phases.keys()]
    .flatMap(({ gathers }) => gathers)
    .filter(({ shader }) => shader.specialised?.lanes)
    .map(({ memory }) => `Neighbouring invocations that store to ${nameOf(memory)} run in step, as lanes.`);
}
