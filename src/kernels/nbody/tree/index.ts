// The fast method: sorts the bodies along a curve, builds a forest over them and walks it, all on the device.
import type { Buffer, Engine } from '../../../index.js';
import { compilePass, type Pass } from '../../passes.js';
import { createSort } from '../../primitives/sort.js';
import type { Sort } from '../../primitives/types.js';
import { Scratch } from '../../scratch.js';
import type { Gravity, StateBuffers } from '../gravity.js';
import type { Setup } from '../setup.js';
import buildSource from './build.wgsl';
import curveSource from './curve.wgsl';
import { planForest, type Forest } from './forest.js';
import nodesSource from './nodes.wgsl';
import walkSource from './walk.wgsl';

/**
 * The error allowed to one node is this times the square of `accuracy`, since a finer walk adds up more of them. It is
 * fitted to a thin disc, the hardest case: its nodes are all flat the same way, so their errors do not cancel.
 */
const PULL_TOLERANCE = 9;
/** The potential is held tighter, since a drift in energy is the small difference of two of them. */
const DEPTH_TOLERANCE = 0.5;

const BUILD = `${buildSource}\n${nodesSource}`;
const WALK = `${walkSource}\n${nodesSource}`;

/** Each one's source, entry point and constants. */
const PASSES = {
  findFrame: [curveSource, 'findFrame', {}],
  findFineKeys: [curveSource, 'findKeys', { LEVELS: 20 }],
  findCoarseKeys: [curveSource, 'findKeys', { LEVELS: 10 }],
  placeBodies: [BUILD, 'placeBodies', {}],
  joinFamilies: [BUILD, 'joinFamilies', {}],
  walkPulls: [WALK, 'walk', {}],
  deliverPulls: [WALK, 'deliver', {}],
  walkDepths: [WALK, 'walk', { DEPTH: true }],
  deliverDepths: [WALK, 'deliver', { DEPTH: true }],
} as const;

type Passes = Record<keyof typeof PASSES, Pass>;

class Tree implements Gravity {
  readonly method = 'fast';
  /** Of the walk. */
  readonly workgroupSize = 64;
  private readonly forest: Forest;
  private readonly buffers: Record<'frame' | 'order' | 'keys' | 'centres' | 'bounds' | 'sums', Buffer>;
  private hasPulls = false;

  constructor(
    private readonly setup: Setup,
    private readonly state: StateBuffers,
    private readonly passes: Passes,
    private readonly sort: Sort,
    private readonly scratch: Scratch,
  ) {
    const { count } = setup;
    this.forest = planForest(count);
    const { bodyStart } = this.forest;
    this.buffers = {
      frame: scratch.get('frame', 4),
      order: scratch.get('order', count),
      keys: scratch.get('keys', count),
      centres: scratch.get('centres', 4 * (bodyStart + 4 * Math.ceil(count / 4))),
      bounds: scratch.get('bounds', 4 * (bodyStart + 4)),
      sums: scratch.get('sums', 4 * count),
    };
    const { keys, order } = this.buffers;
    // Any order will do to start from. Sorting it once makes the sort's own buffers, so no step can run out of memory.
    order.write(Uint32Array.from({ length: count }, (_, body) => body));
    sort.dispatch({ keys, values: order, count });
  }

  accelerate(): void {
    const { accuracy, G } = this.setup;
    const { walkPulls, deliverPulls } = this.passes;
    const tolerance = (PULL_TOLERANCE * accuracy ** 2) / Math.abs(G || 1);
    this.build();
    // A walk is steered by the last accelerations, so the first needs a rough walk and then a better one.
    for (const isRough of this.hasPulls ? [false] : [true, false, false]) {
      this.sum(walkPulls, tolerance, isRough || !G);
      this.deliver(deliverPulls, this.state.accelerations);
    }
    this.hasPulls = true;
  }

  addDepths(): void {
    const { walkDepths, deliverDepths } = this.passes;
    for (const isRough of [true, false]) this.sum(walkDepths, DEPTH_TOLERANCE * this.setup.accuracy ** 2, isRough);
    this.deliver(deliverDepths, this.state.measurements);
  }

  destroy(): void {
    this.scratch.destroy();
    this.sort.destroy();
  }

  private build(): void {
    const { findFrame, findFineKeys, findCoarseKeys, placeBodies, joinFamilies } = this.passes;
    const { frame, order, keys, centres, bounds } = this.buffers;
    const { levels, bodyStart } = this.forest;
    const { bodies } = this.state;
    const { count } = this.setup;
    findFrame(1, { bodies, newFrame: frame });
    // Two stable sorts order the bodies by 60 bits.
    for (const findKeys of [findFineKeys, findCoarseKeys]) {
      findKeys(count, { bodies, frame, order, keys });
      this.sort.dispatch({ keys, values: order, count });
    }
    levels.forEach((shape, height) => {
      const level = { ...shape, childStart: levels[height - 1]?.start ?? 0, bodyStart };
      (height ? joinFamilies : placeBodies)(shape.count, { bodies, order, centres, bounds, level });
    });
  }

  private sum(walk: Pass, tolerance: number, isRough: boolean): void {
    const { centres, bounds, order, sums } = this.buffers;
    const { trees, familiesPerTree, treesPerDispatch, levels, bodyStart } = this.forest;
    const { count, softeningSquared } = this.setup;
    const shape = { count, trees, familiesPerTree, bodyShift: 2 * (levels.length - 1), bodyFamily: bodyStart / 4 };
    const params = { ...shape, softeningSquared, tolerance, isRough: Number(isRough), firstTree: 0, endTree: 0 };
    while (params.endTree < trees) {
      params.firstTree = params.endTree;
      params.endTree = Math.min(params.firstTree + treesPerDispatch, trees);
      walk(count, { centres, bounds, order, accelerations: this.state.accelerations, sums, params });
    }
  }

  private deliver(pass: Pass, results: Buffer): void {
    const { sums, order } = this.buffers;
    pass(this.setup.count, { finished: sums, order, results, G: this.setup.G });
  }
}

export async function createTree(engine: Engine, setup: Setup, state: StateBuffers): Promise<Gravity> {
  const compiling = Object.entries(PASSES).map(async ([name, [source, entryPoint, constants]]) => [
    name,
    await compilePass(engine, source, entryPoint, constants, entryPoint === 'walk'),
  ]);
  const [passes, sort] = await Promise.all([Promise.all(compiling), createSort(engine, { type: 'u32' })]);
  const scratch = new Scratch(engine);
  try {
    return new Tree(setup, state, Object.fromEntries(passes), sort, scratch);
  } catch (error) {
    scratch.destroy();
    sort.destroy();
    throw error;
  }
}
