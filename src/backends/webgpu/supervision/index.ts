// The supervision of loops that are not short, or of a large dispatch.
import { download } from '../../../core/deadline.js';
import { walkProgram, type Program } from '../../../ir/nodes.js';
import { accessesAt, findCounters } from '../../../ir/passes/loop-counters.js';
import { findSafeIndices } from '../../../ir/passes/safe-indices.js';
import { typeName } from '../../../ir/types.js';
import type { WebGpuKernel } from '../kernel.js';
import { estimateWork } from './estimate-work.js';
import type { LoopWatch } from './loop-watch.js';
import { Supervisor } from './supervisor.js';

/** Whether an unsigned counter that runs up to a limit is an index that needs a check. */
function checksCounter(program: Program): boolean {
  const safe = findSafeIndices(program);
  let found = false;
  walkProgram(program, (loop) => {
    if (loop.op !== 'loop') return;
    const [counter] = findCounters(loop);
    if (counter?.comparison !== '<' || typeName(counter.limit.type) !== 'u32') return;
    found ||= accessesAt(loop, counter).some((access) => !safe.has(access));
  });
  return found;
}

export async function supervise(kernel: WebGpuKernel, watch?: LoopWatch): Promise<Supervisor> {
  const { program, options, needsSupervision } = kernel.source;
  const splits = needsSupervision && options.shortcuts && !options.unchecked && checksCounter(program);
  const splitter = splits ? new (await download(import('./loop-splitter.js'))).LoopSplitter(program) : undefined;
  return new Supervisor(kernel, estimateWork(program), watch, splitter);
}
