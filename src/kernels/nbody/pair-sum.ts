// Compiles and dispatches the kernels of forces.wgsl.
import type { Buffer, Engine, Kernel } from '../../index.js';
import source from './forces.wgsl';
import type { Setup } from './setup.js';
import type { NBodyMethod } from './types.js';

export const DEFAULT_WORKGROUP_SIZE = 64;

/** Some drivers stop an invocation after 65,535 loop iterations in all, so a dispatch stays well short of that. */
export const SOURCES_PER_DISPATCH = 8192;

export type DirectMethod = Exclude<NBodyMethod, 'fast'>;

export interface PairSum<Entry = DirectMethod | 'measure'> {
  readonly kernel: Kernel;
  readonly entryPoint: Entry;
  readonly workgroupSize: number;
}

export async function compilePairSum<Entry extends DirectMethod | 'measure'>(
  engine: Engine,
  entryPoint: Entry,
  workgroupSize = DEFAULT_WORKGROUP_SIZE,
): Promise<PairSum<Entry>> {
  const kernel = await engine.kernel(source, { entryPoint, constants: { WORKGROUP_SIZE: workgroupSize } });
  return { kernel, entryPoint, workgroupSize };
}

export interface PairSumWork {
  readonly buffers: { bodies: Buffer; sums: Buffer };
  /** How many bodies get a sum, and how many each sum runs over. Both count from the first body. */
  readonly targets: number;
  readonly sources: number;
}

export function dispatchPairSum(sum: PairSum, { softeningSquared, G }: Setup, work: PairSumWork): void {
  const { buffers, targets, sources } = work;
  const workgroups = Math.ceil(targets / sum.workgroupSize);
  let first = 0;
  do {
    const end = Math.min(first + SOURCES_PER_DISPATCH, sources);
    sum.kernel.dispatch({ ...buffers, params: { first, end, softeningSquared, G } }, { workgroups });
    first = end;
  } while (first < sources);
}
