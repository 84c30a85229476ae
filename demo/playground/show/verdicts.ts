// Puts a run into words.
import type { BackendName, Verdict } from 'downlevel';
import { BACKEND_LABELS } from '../../shared/backends.js';
import { NoAnswer } from '../../shared/deadline.js';
import { withCommas } from '../../shared/numbers.js';
import type { Display } from '../plan/display.js';
import type { Plan } from '../plan/plan.js';
import { problemOf, type Problem } from '../problems.js';
import { RUN_ORDER, type Outcome, type Run } from '../run/run.js';
import type { Trial } from '../run/trial.js';

export interface Judgement {
  readonly headline: string;
  readonly detail?: string;
  readonly tone?: 'good' | 'bad';
}

const lastFrameOf = ({ frames }: Trial): Uint8Array => frames[frames.length - 1].bytes;
const total = (verdicts: readonly Verdict[], key: 'checked' | 'inconclusive'): number =>
  verdicts.reduce((sum, verdict) => sum + verdict[key], 0);

/** A verdict is put into words at every report of progress, and a large output is slow to decode. */
const widestGaps = new WeakMap<Trial, number>();

function widestGap({ numbers }: Display, first: Uint8Array, second: Uint8Array): number {
  if (first.every((byte, at) => byte === second[at])) return 0;
  const others = numbers(second);
  const gapAt = (value: number, at: number): number =>
    Object.is(value, others[at]) ? 0 : Math.abs(value - others[at]);
  return numbers(first).reduce((widest, value, at) => Math.max(widest, gapAt(value, at)), 0);
}

/** A check judges one step from the device's own inputs. This also shows what all the steps have added up to. */
function compareOutputs({ display, steps }: Plan, trial: Trial, reference: Outcome): string {
  if (reference.state !== 'done') return '';
  const widest = widestGaps.get(trial) ?? widestGap(display, lastFrameOf(trial), lastFrameOf(reference.trial));
  widestGaps.set(trial, widest);
  if (widest === 0) return 'The output is identical.';
  const amount = Number.isFinite(widest) ? `by up to ${Number(widest.toPrecision(2))}` : 'in a NaN or an infinity';
  return `${steps > 1 ? `After ${steps} steps, the` : 'The'} output differs ${amount}.`;
}

function judgeTrial({ source, outcomes, plan }: Run, backend: BackendName, trial: Trial): Judgement {
  const { verdicts } = trial;
  const comparison = backend === 'cpu' ? '' : compareOutputs(plan!, trial, outcomes.cpu);
  const failure = verdicts.find((verdict) => verdict.failure)?.failure;
  if (failure?.code === 'mismatch')
    return { headline: 'Differs', detail: problemOf(failure, source).message, tone: 'bad' };
  if (failure) {
    const headline = 'kind' in failure && failure.kind === 'race' ? 'Data race' : 'Endless loop';
    return {
      headline: `${headline} on line ${failure.line}`,
      detail: `Any output is luck. ${comparison}`,
      tone: 'bad',
    };
  }
  if (backend === 'cpu') return { headline: 'The reference', detail: 'It found no data race in what it checked.' };
  const [checked, inconclusive] = [total(verdicts, 'checked'), total(verdicts, 'inconclusive')];
  const counts = `${withCommas(checked)} values checked${inconclusive ? `, ${withCommas(inconclusive)} inconclusive` : ''}.`;
  const detail = `${counts} ${comparison}`;
  return checked > 0 ? { headline: 'Agrees', detail, tone: 'good' } : { headline: 'Nothing to judge', detail };
}

function reasonOf(error: unknown, source: string): string {
  return error instanceof NoAnswer ? `It was stopped: ${error.message}.` : problemOf(error, source).message;
}

export function judge(run: Run, backend: BackendName): Judgement {
  const outcome = run.outcomes[backend];
  const steps = run.plan?.steps ?? 1;
  switch (outcome.state) {
    case 'waiting':
      return { headline: 'Waiting' };
    case 'running':
      return { headline: steps > 1 ? `Step ${outcome.step + 1} of ${steps}…` : 'Running…' };
    case 'stopped':
      return { headline: 'Stopped' };
    case 'skipped':
      return { headline: 'Not run', detail: run.plan && 'It runs only what the reference has finished.' };
    case 'unavailable':
      return { headline: 'Unavailable', detail: reasonOf(outcome.error, run.source) };
    case 'failed':
      return { headline: 'Failed', detail: reasonOf(outcome.error, run.source), tone: 'bad' };
    case 'done':
      return judgeTrial(run, backend, outcome.trial);
  }
}

/** Hazards are the same on every backend, so only the reference's are listed. */
function errorsOn(backend: BackendName, outcome: Outcome): unknown[] {
  if (outcome.state === 'failed') return [outcome.error];
  if (outcome.state !== 'done') return [];
  return outcome.trial.verdicts.flatMap<unknown>(({ hazards, mismatch }) =>
    backend === 'cpu' ? hazards : (mismatch ?? []),
  );
}

/** Errors first, and one problem for each place. */
export function problemsOf({ source, error, outcomes }: Run): Problem[] {
  const problems = RUN_ORDER.flatMap((backend) =>
    errorsOn(backend, outcomes[backend]).map((each) => {
      const prefix = backend === 'cpu' ? '' : `On ${BACKEND_LABELS[backend]}: `;
      return { ...problemOf(each, source), message: prefix + reasonOf(each, source) };
    }),
  );
  if (error) problems.push(problemOf(error, source));
  problems.sort((a, b) => a.severity.localeCompare(b.severity));
  return problems.filter(
    ({ place }, at) => !place || problems.findIndex((other) => other.place?.from === place.from) === at,
  );
}

export function summaryOf(run: Run, problems: readonly Problem[]): Judgement {
  const states = Object.values(run.outcomes).map(({ state }) => state);
  if (problems[0]?.severity === 'error') return { headline: problems[0].message, tone: 'bad' };
  if (!run.isOver) return { headline: 'Running…' };
  if (states.includes('stopped')) return { headline: 'Stopped.' };
  const agreeing = RUN_ORDER.filter((backend) => judge(run, backend).tone === 'good').map(
    (name) => BACKEND_LABELS[name],
  );
  const warnings = problems.length > 0 ? ` ${problems.length} warning${problems.length > 1 ? 's' : ''}.` : '';
  if (agreeing.length === 0)
    return { headline: `It ran, but nothing could be checked against the reference.${warnings}` };
  const names = agreeing.join(', ').replace(/, (\w+)$/, ' and $1');
  return {
    headline: `${names} ${agreeing.length > 1 ? 'agree' : 'agrees'} with the reference.${warnings}`,
    tone: 'good',
  };
}
