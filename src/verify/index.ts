// Test mode: replays a dispatch on the reference, and judges what the device left.
import type { ReferenceBackend } from '../backends/cpu/index.js';
import type { Backend } from '../core/backend.js';
import type { Snapshot, Verdict, VerifyOptions } from '../core/verification-types.js';
import type { Global, Program, Triple } from '../ir/nodes.js';
import { judge, type Judgement } from './comparison/index.js';
import type { Pace } from './comparison/output.js';
import { volume, type Schedule } from './invocations.js';
import { replay } from './replay.js';
import { chooseWorkgroups } from './choose-workgroups.js';

export interface CheckJob {
  readonly program: Program;
  /** A `cpu` backend. */
  readonly reference: Backend;
  readonly size: { readonly threads: Triple };
  /** Every binding. */
  readonly before: Snapshot;
  /** The writable bindings, as the device left them. */
  readonly after: Snapshot;
  readonly options: VerifyOptions;
  /** As in `CompileOptions`. */
  readonly loopBudget?: number;
}

/** How many values are compared between looks at the clock. */
const CHUNK = 4096;

/** How many samples each program has had, so that the next is another. */
const sampleCounts = /* @__PURE__ */ new WeakMap<Program, number>();

function scheduleOf({ program, size, options: { sample = 1 } }: CheckJob, hasSets: boolean): Schedule {
  const { workgroupSize } = program;
  const [x, y, z] = size.threads.map((length, axis) => Math.ceil(length / workgroupSize[axis]));
  const schedule = { workgroupSize, workgroupCounts: [x, y, z] as const };
  const wanted = Math.max(1, Math.ceil(x * y * z * sample));
  // A part of a set cannot be judged alone.
  if (wanted >= x * y * z || hasSets) return schedule;
  const seed = sampleCounts.get(program) ?? 0;
  sampleCounts.set(program, seed + 1);
  return { ...schedule, sample: chooseWorkgroups(x * y * z, wanted, seed) };
}

function paceOf({ pacer }: ReferenceBackend): Pace {
  return (count, work) => {
    let done = 0;
    return pacer.run((isDue) => {
      for (; done < count && !isDue(); done += CHUNK) work(done, Math.min(done + CHUNK, count));
      return done >= count;
    });
  };
}

export async function checkDispatch(job: CheckJob): Promise<Verdict> {
  const { program, before, after, options, loopBudget } = job;
  const reference = job.reference as ReferenceBackend;
  const { unordered } = options;
  const isSet = ({ name }: Global): boolean => (Array.isArray(unordered) ? unordered.includes(name) : !!unordered);
  const schedule = scheduleOf(job, [...after.keys()].some(isSet));
  const run = await replay(reference, { program, before, threads: job.size.threads, schedule, loopBudget, isSet });
  const { hazards } = run;
  const sampled = schedule.sample ? schedule.sample.length / volume(schedule.workgroupCounts) : 1;
  if (hazards[0]?.severity === 'error') return { hazards, failure: hazards[0], checked: 0, inconclusive: 0, sampled };

  const judgements: Judgement[] = [];
  for (const [global, binding] of after) judgements.push(await judge(run, global, binding, options, paceOf(reference)));
  const total = (count: 'checked' | 'inconclusive'): number => judgements.reduce((sum, each) => sum + each[count], 0);
  const { mismatch, expected } = judgements.find((each) => each.mismatch) ?? {};
  return {
    mismatch,
    hazards,
    failure: mismatch,
    checked: total('checked'),
    inconclusive: total('inconclusive'),
    sampled,
    expected,
  };
}
