// Carries out atomic operations on the device, with no blending and no read-back.
import type { Gpu } from '../device/gpu.js';
import { Part } from '../parts.js';
import type { AtomicJob, AtomicResults } from './job.js';
import { methodFor, scanning } from './methods.js';
import { Work } from './work.js';

export { flattenAtomicCall } from '../../../ir/flat/atomic-calls.js';
export { planAtomic } from './plan.js';
export { neverWaits } from './waiting.js';

/** See ranks.ts. */
export function findGlsl(name: string): string {
  return scanning.code.findGlsl(name);
}

/** The operations take effect in some serial order, with which the results agree. */
export function applyAtomics(gpu: Gpu, job: AtomicJob): AtomicResults | undefined {
  const work = new Work(gpu, job);
  const method = methodFor(job);
  let results: AtomicResults | undefined;
  try {
    return (results = (method instanceof Part ? method.code.apply : method)(work));
  } finally {
    if (!results) work.keepOnly();
  }
}
