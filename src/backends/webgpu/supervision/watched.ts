// Takes the place of index.ts for a kernel whose loops are watched.
import type { WebGpuKernel } from '../kernel.js';
import { supervise as superviseWith } from './index.js';
import { watchLoops } from './loop-watch.js';
import type { Supervisor } from './supervisor.js';

export async function supervise(kernel: WebGpuKernel): Promise<Supervisor> {
  return superviseWith(kernel, await watchLoops(kernel));
}
