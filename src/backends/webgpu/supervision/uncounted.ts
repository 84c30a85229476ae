// Takes the place of watched.ts where no loop has a counter, so that there are no limits to read or checks to take out.
import type { WebGpuKernel } from '../kernel.js';
import { UNKNOWN_ITERATIONS } from '../limits.js';
import { costModel } from '../loop-costs.js';
import { watchLoops } from './loop-watch.js';
import { Supervisor } from './supervisor.js';

export async function supervise(kernel: WebGpuKernel): Promise<Supervisor> {
  const estimate = costModel(kernel.source.program, () => () => UNKNOWN_ITERATIONS);
  return new Supervisor(kernel, estimate, await watchLoops(kernel));
}
