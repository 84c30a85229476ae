// Works out what an atomic's records have in common, which decides the idiom that applies them.
import { Part } from '../parts.js';
import { placementLeaves } from '../passes/gather.js';
import { groupStride, volumeOf } from '../plan/chunk.js';
import type { Planning, Run } from '../plan/context.js';
import type { AtomicPlan, Jobs } from '../plan/jobs.js';
import { analyse, boundsOf } from '../plan/owners.js';
import { domainOf } from '../plan/phase-planner.js';
import type { Phase } from '../plan/phase.js';
import { isAppend } from './job.js';
import { methodFor } from './methods.js';

/** A rehearsal fetches the method for this many records. */
const TYPICAL_COUNT = 2 ** 16;

/** Asks for the job's method, if that is not loaded. */
export function* planAtomic(planning: Planning, run: Run, update: Phase['updates'][number]): Jobs<AtomicPlan> {
  const { kernel, geometry, settings } = planning;
  const { memory, values, statement, occurrence } = update;
  const { host, chunk } = run;
  const { groupSize } = geometry;
  const groups = volumeOf(chunk.size);
  const shared = memory.space === 'workgroup';
  const last = (shared ? groups * groupStride(memory) : host.get(memory.extent[0])) - 1;
  const family = shared && groups > 1 ? undefined : analyse(domainOf(planning, run), { ...occurrence, size: 1 });
  const [low, high] = family ? boundsOf(family)[0] : [0, last];
  const job = {
    operation: statement.operation,
    signed: values[0].kind === 'i32',
    count: groups * groupSize,
    firstWord: low + 4 * host.get(placementLeaves(kernel.graph, memory)[0]),
    wordCount: Math.max(Math.min(high, last) - low + 1, 0),
    wantsResults: statement.results.length > 0,
    constantOperand: values[0].kind === 'f32' ? undefined : host.find(values[0]),
    ...(shared && groups > 1 && { groupSize, groupWords: groupStride(memory) }),
    shortcuts: settings.shortcuts,
  };
  const method = methodFor(run.isRehearsal ? { ...job, count: TYPICAL_COUNT } : job);
  // A rehearsal's lengths are made up, so it cannot choose where only a length bounds the addresses.
  const isGuess = run.isRehearsal && !shared && high >= last;
  if (method instanceof Part && !method.loaded && !isGuess) yield { job: 'fetch', part: method };
  return { ...job, memory, results: job.wantsResults ? { isTicket: isAppend(job) } : undefined };
}
