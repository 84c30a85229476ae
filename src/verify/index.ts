// Test mode: replays a dispatch on the reference, and judges what the device left.
//
// A value that differs is only a suspect. It is cleared if the reference's own result moves as far when the reference
// is allowed what a device is allowed: another order of invocations, or errors within WGSL's accuracy.
import type { ReferenceBackend } from '../backends/cpu/index.js';
import type { Backend } from '../core/backend.js';
import type { Mismatch, Snapshot, Verdict, VerifyOptions } from '../core/verification-types.js';
import { DownlevelError, sourceError } from '../ir/errors.js';
import { walkProgram, type Global, type Instruction, type Program, type Triple } from '../ir/nodes.js';
import { formatInfo } from '../ir/texture-formats.js';
import type { ScalarType } from '../ir/types.js';
import { Comparison } from './comparison.js';
import { random, range, shuffled } from './random.js';
import { Replayer, type Dispatch, type Outputs, type Writers } from './replay.js';
import { bytesOf, layoutOf } from './values.js';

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

const ORDER_TRIALS = 6;
/** A comparison that tipped on the device tips in about one trial in three, so these leave it little chance not to. */
const FRUITLESS_TRIALS = 40;
const MAX_TRIALS = 120;

/** Keeps a program's replays built, and runs its checks one at a time. */
interface Checker {
  readonly reference: Backend;
  readonly replayer: Replayer;
  queue: Promise<unknown>;
  /** Varies the sample from one dispatch to the next. */
  checks: number;
}

const checkers = /* @__PURE__ */ new WeakMap<Program, Checker>();

function uses(program: Program, test: (node: Instruction) => boolean): boolean {
  let found = false;
  walkProgram(program, (node) => (found ||= test(node)));
  return found;
}

const isAtomic = ({ op }: Instruction): boolean => op === 'atomic';
const isFloatWork = (node: Instruction): boolean =>
  (node.op === 'compute' || node.op === 'texture') &&
  [node, ...node.args].some(({ type }) => (type as ScalarType).kind === 'f32');

function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Workgroups can be replayed alone unless atomics join them, or their results are compared as one set. */
function sampleOf({ program, options }: CheckJob, count: number, seed: number): number[] | undefined {
  const { sample = 1, unordered } = options;
  const asSet = Array.isArray(unordered) ? unordered.length > 0 : unordered;
  const wanted = Math.max(1, Math.ceil(count * sample));
  if (wanted >= count || asSet || uses(program, isAtomic)) return undefined;
  return shuffled(range(count), random(seed)).slice(0, wanted);
}

async function allowForOrder(replayer: Replayer, dispatch: Dispatch, failing: Comparison[]): Promise<void> {
  const replays: Outputs[] = [];
  for (let trial = 0; trial < ORDER_TRIALS; trial++) {
    const outputs = await replayer.reordered(dispatch, trial);
    if (outputs) replays.push(outputs);
  }
  for (const each of failing) each.allowForOrder(replays.map((outputs) => outputs.get(each.global) as Uint8Array));
}

/** Replays only the workgroups that wrote a suspect. While that clears none, it narrows to those of the first few. */
async function allowForRounding(
  replayer: Replayer,
  dispatch: Dispatch,
  comparisons: Comparison[],
  separable: boolean,
): Promise<void> {
  const suspectCount = (): number => comparisons.reduce((count, { suspects }) => count + suspects.length, 0);
  for (let trial = 0, fruitless = 0; trial < MAX_TRIALS && fruitless < FRUITLESS_TRIALS; trial++) {
    const failing = comparisons.filter(
      (each) => !each.passes && each.suspects.some((index) => each.mayBeRounding(index)),
    );
    if (!failing.length) return;
    const writers = new Set<number>();
    for (const each of failing) {
      const suspects = each.suspects.filter((index) => each.mayBeRounding(index));
      for (const index of fruitless ? suspects.slice(0, each.allowance + 1) : suspects)
        writers.add(each.workgroupOf(index));
    }
    const chosen = separable && !writers.has(-1) ? writers : undefined;
    const before = suspectCount();
    const outputs = await replayer.withErrors(dispatch, trial, chosen && [...chosen]);
    if (outputs) for (const each of failing) each.allowForRounding(outputs.get(each.global) as Uint8Array, chosen);
    fruitless = suspectCount() < before ? 0 : fruitless + 1;
  }
}

function report(program: Program, replayer: Replayer, comparison: Comparison): Mismatch {
  const { global, layout, writers, suspects } = comparison;
  const { index, expected, actual, unordered } = comparison.firstDifference();
  const address = Math.floor(index / layout.perAddress);
  const written = writers.workgroups[address] >= 0;
  const value = `${global.name}${layout.pathOf(index)} is ${actual} on the device`;
  const others = suspects.length > 1 ? `, the first of ${suspects.length} values that differ` : '';
  const message = unordered
    ? `${value}, but in any order of the elements the reference has ${expected} in its place`
    : `${value}, but the reference ${written ? 'gives' : 'leaves it as'} ${expected}${others}`;
  const error = written
    ? sourceError('mismatch', message, program.source, replayer.stores[writers.stores[address]])
    : new DownlevelError('mismatch', message);
  return Object.assign(error, { binding: global.name, index, expected, actual, path: global.name + layout.pathOf(index), bound: 0, others: suspects.length - 1 });
}

async function check(job: CheckJob, checker: Checker): Promise<Mismatch | undefined> {
  const {
    program,
    before,
    after,
    options,
    size: { threads },
  } = job;
  const { replayer } = checker;
  const workgroupCount = threads.reduce(
    (count, length, axis) => count * Math.ceil(length / program.workgroupSize[axis]),
    1,
  );
  const dispatch = { before, threads, workgroupCount };
  const sample = sampleOf(job, workgroupCount, checker.checks++);
  const addressCounts = new Map<Global, number>();
  for (const [global, binding] of after) {
    const bytesPerAddress = binding.kind === 'texture' ? formatInfo(binding.shape.format).bytesPerTexel : 4;
    addressCounts.set(global, bytesOf(binding).length / bytesPerAddress);
  }
  const { outputs, writers } = await replayer.plainly(dispatch, addressCounts, sample);

  const comparisons = [...after].flatMap(([global, binding]) => {
    const bytes = { expected: outputs.get(global) as Uint8Array, actual: bytesOf(binding) };
    if (sameBytes(bytes.expected, bytes.actual)) return [];
    return new Comparison(global, layoutOf(global, binding), writers.get(global) as Writers, bytes, options, !!sample);
  });
  const failing = (): Comparison[] => comparisons.filter(({ passes }) => !passes);
  const atomics = uses(program, isAtomic);
  if (atomics && failing().length) await allowForOrder(replayer, dispatch, failing());
  if (uses(program, isFloatWork)) await allowForRounding(replayer, dispatch, failing(), !atomics);
  const [first] = failing();
  return first && report(program, replayer, first);
}

/** Gives the first difference that WGSL does not allow, if there is one. */
export function checkDispatch(job: CheckJob): Promise<Verdict> {
  const { program, reference } = job;
  const known = checkers.get(program);
  const checker =
    known?.reference === reference
      ? known
      : {
          reference,
          replayer: new Replayer(reference as ReferenceBackend, program),
          queue: Promise.resolve(),
          checks: 0,
        };
  checkers.set(program, checker);
  const verdict = checker.queue.then(() => check(job, checker));
  checker.queue = verdict.catch(() => undefined);
  return verdict.then((mismatch) => ({
    mismatch,
    failure: mismatch,
    hazards: [],
    checked: 0,
    inconclusive: 0,
    sampled: job.options.sample ?? 1,
  }));
}
