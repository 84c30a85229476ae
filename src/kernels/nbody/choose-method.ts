// Takes the force method that was asked for, or else the one that is quickest for this system on this device.
import type { Engine } from '../../index.js';
import { chooseKernel } from './choose-kernel.js';
import { createDirect } from './direct.js';
import { BYTES_PER_BODY, type Gravity, type StateBuffers } from './gravity.js';
import { compilePairSum } from './pair-sum.js';
import type { Setup } from './setup.js';

/** A walk costs as much as a few thousand exact pulls, so between these counts the device decides. */
const SURELY_DIRECT = 4096;
const SURELY_FAST = 65_536;

async function loadTree(engine: Engine, setup: Setup, buffers: StateBuffers): Promise<Gravity> {
  const { createTree } = await import('./tree/index.js');
  return createTree(engine, setup, buffers);
}

async function timeTree(engine: Engine, setup: Setup, buffers: StateBuffers): Promise<number> {
  const tree = await loadTree(engine, setup, buffers);
  async function time(): Promise<number> {
    const start = performance.now();
    tree.accelerate();
    await buffers.accelerations.read({ byteLength: BYTES_PER_BODY });
    return performance.now() - start;
  }
  try {
    // The first run pays for the driver's compile, and for finding the first accelerations.
    await time();
    return await time();
  } finally {
    tree.destroy();
  }
}

export async function chooseMethod(engine: Engine, setup: Setup, buffers: StateBuffers): Promise<Gravity> {
  const { method, count, suitsTree, workgroupSize } = setup;
  if (method === 'fast' || (!method && suitsTree && count >= SURELY_FAST)) return loadTree(engine, setup, buffers);
  if (method) return createDirect(engine, setup, buffers, await compilePairSum(engine, method, workgroupSize));

  const { forces, estimate } = await chooseKernel(engine, setup, buffers.bodies);
  const treeWins = suitsTree && count > SURELY_DIRECT && (await timeTree(engine, setup, buffers)) < estimate;
  // A new tree, so that the timing leaves no trace in the trajectory.
  return treeWins ? loadTree(engine, setup, buffers) : createDirect(engine, setup, buffers, forces);
}
