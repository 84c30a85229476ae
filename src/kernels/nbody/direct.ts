import type { Engine } from '../../index.js';
import type { Gravity, StateBuffers } from './gravity.js';
import { compilePairSum, dispatchPairSum, type DirectMethod, type PairSum } from './pair-sum.js';
import type { Setup } from './setup.js';

/** Direct summation, by one of its two kernels. */
export async function createDirect(
  engine: Engine,
  setup: Setup,
  { bodies, accelerations, measurements }: StateBuffers,
  forces: PairSum<DirectMethod>,
): Promise<Gravity> {
  const measure = await compilePairSum(engine, 'measure');
  const allPairs = { targets: setup.count, sources: setup.count };
  return {
    method: forces.entryPoint,
    workgroupSize: forces.workgroupSize,
    accelerate: () => dispatchPairSum(forces, setup, { buffers: { bodies, sums: accelerations }, ...allPairs }),
    addDepths: () => dispatchPairSum(measure, setup, { buffers: { bodies, sums: measurements }, ...allPairs }),
    destroy() {},
  };
}
