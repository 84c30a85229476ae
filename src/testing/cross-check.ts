import type { Engine, EngineOptions } from '../core/api/engine.js';
import { checkChoice, checkOptions, expected } from '../core/arguments.js';
import type { BackendName } from '../core/backend.js';
import { BACKEND_NAMES } from '../core/device.js';
import { createEngine } from '../core/engine.js';
import type { DownlevelError } from '../ir/errors.js';
import { imitate, PROFILES } from '../verify/profiles/index.js';
import { formatReport } from '../verify/report/format.js';
import { concludeRun, runEverywhere, skippedRun, type Target } from '../verify/report/report.js';
import { Tally } from '../verify/report/tally.js';
import type { Report, Run } from '../verify/report/types.js';
import { borrowDawn } from './dawn.js';
import { toFunction, type KernelTest, type Outputs } from './kernel-test.js';

/**
 * It is called once for each run, with a new engine in test mode. What it returns is the run's `result`, and what it
 * throws fails the run. Its queued work is waited for, and the engine is then destroyed.
 */
export type EngineTest<Result = unknown> = (engine: Engine) => Result | Promise<Result>;

/** Where `crossCheck` runs a test. */
export interface CrossCheckOptions {
  /** Each of these must start, or its run fails. The default is every backend, and one that cannot start is skipped. */
  backends?: readonly BackendName[];
  /** Each backend runs as it is, and then under each of these. A backend that a profile takes away is skipped. */
  profiles?: readonly string[];
  /** More options for `createEngine`, such as `loopBudget`. */
  engine?: Omit<EngineOptions, 'backend' | 'verify' | 'urlFlags'>;
}

/** What `assertCrossCheck` rejects with. Its message is the report as text. */
export class CrossCheckError extends Error {
  /** Always `'CrossCheckError'`. */
  override readonly name: string = 'CrossCheckError';
  /** The report that was not `ok`. */
  declare readonly report: Report;

  constructor(report: Report) {
    super(formatReport(report));
    // Not enumerable, or test runners would print it a second time.
    Object.defineProperty(this, 'report', { value: report });
  }
}

const IDLE = 'no dispatch was checked';

let lastImitation: Promise<unknown> | undefined;
let allRuns: Promise<unknown> | undefined;

/** A profile changes the whole page, so a run under one overlaps no other, even when tests run concurrently. */
function inTurn<Result>(isAlone: boolean, work: () => Promise<Result>): Promise<Result> {
  const result = Promise.resolve(isAlone ? allRuns : lastImitation).then(work);
  const ended = Promise.allSettled([result]).then(() => {});
  allRuns = Promise.all([allRuns, ended]).then(() => {});
  if (isAlone) lastImitation = ended;
  return result;
}

async function exercise<Result>(test: EngineTest<Result>, engine: Engine, target: Target): Promise<Run<Result>> {
  const device = engine.report.find(({ taken }) => taken)?.device;
  const tally = new Tally();
  tally.watch(engine);
  // The report has the warnings, so the engine need not log them.
  engine.on('hazard', () => {});
  let outcome: { result?: Result } = {};
  try {
    outcome = { result: await test(engine) };
  } catch (error) {
    tally.addError(error);
  }
  try {
    await engine.finish();
  } catch (error) {
    // A test may destroy its engine.
    if ((error as DownlevelError).code !== 'destroyed') tally.addError(error);
  }
  engine.destroy();
  return concludeRun({ ...target, device, kernels: tally.kernels, findings: tally.findings, ...outcome }, IDLE);
}

async function runOn<Result>(test: EngineTest<Result>, target: Target, options?: EngineOptions): Promise<Run<Result>> {
  const { backend, profile } = target;
  const returnDawn = backend === 'webgpu' ? await borrowDawn().catch((error: Error) => error) : undefined;
  if (returnDawn && 'message' in returnDawn) return skippedRun(target, returnDawn.message);
  let stopImitating: (() => void) | undefined;
  try {
    if (profile) stopImitating = imitate(profile);
    return await createEngine({ ...options, backend, verify: true, urlFlags: false }).then(
      (engine) => exercise(test, engine, target),
      (error: DownlevelError) => {
        if (error.code !== 'unavailable') throw error;
        return skippedRun(target, error.message.split(`${backend}: `).slice(1).join(`${backend}: `) || error.message);
      },
    );
  } finally {
    stopImitating?.();
    returnDawn?.();
  }
}

function checkList<Name extends string>(what: string, list: readonly Name[], valid: readonly Name[]): Name[] {
  if (!Array.isArray(list)) expected(`${what}s`, 'a list', list);
  return list.map((name) => checkChoice(`each ${what}`, name, valid));
}

/**
 * Runs a function in test mode on each backend. What goes wrong in a run is in the report: it rejects only for a bad
 * argument of its own.
 */
export function crossCheck<Result>(test: EngineTest<Result>, options?: CrossCheckOptions): Promise<Report<Result>>;
/** Does the same for one dispatch of a kernel. */
export function crossCheck(test: KernelTest, options?: CrossCheckOptions): Promise<Report<Outputs>>;
export async function crossCheck(test: EngineTest | KernelTest, options?: CrossCheckOptions): Promise<Report> {
  const { backends, profiles = [], engine } = checkOptions('crossCheck', options, ['backends', 'profiles', 'engine']);
  if (backends?.length === 0) expected('backends', 'a list of at least one', backends);
  for (const key of ['backend', 'verify', 'urlFlags'] as const) {
    const value = (engine as EngineOptions | undefined)?.[key];
    if (value !== undefined) expected(`engine.${key}`, 'left to crossCheck', value);
  }
  const plan = {
    backends: checkList('backend', backends ?? BACKEND_NAMES, BACKEND_NAMES),
    profiles: checkList('profile', profiles, Object.keys(PROFILES)),
    required: backends !== undefined,
  };
  const run = typeof test === 'function' ? test : toFunction(test);
  return runEverywhere(plan, (target) => inTurn(!!target.profile, () => runOn(run, target, engine)));
}

/** As `crossCheck`, but rejects with a `CrossCheckError` unless the report is `ok`. */
export function assertCrossCheck<Result>(
  test: EngineTest<Result>,
  options?: CrossCheckOptions,
): Promise<Report<Result>>;
/** Does the same for one dispatch of a kernel. */
export function assertCrossCheck(test: KernelTest, options?: CrossCheckOptions): Promise<Report<Outputs>>;
export async function assertCrossCheck(test: EngineTest | KernelTest, options?: CrossCheckOptions): Promise<Report> {
  const report = await crossCheck(test as EngineTest, options);
  if (!report.ok) throw new CrossCheckError(report);
  return report;
}
