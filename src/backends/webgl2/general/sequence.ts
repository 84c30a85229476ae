// Takes a chunk through a kernel that has cuts, one phase after another, and keeps track of the state between them.
import type { Expr } from '../../../ir/flat/expr.js';
import { atomics, fetching } from '../parts.js';
import type { Planning, Run } from '../plan/context.js';
import type { AtomicPlan, Jobs, Scratch } from '../plan/jobs.js';
import type { Channel } from '../plan/passes.js';
import { cached, PhasePlanner, type Inheritance } from '../plan/phase-planner.js';
import type { Course } from '../plan/planner.js';
import { isLive } from './lifetimes.js';
import { outlineOf } from './outline.js';
import { planByTracing, WRITES_PER_PHASE, type State, type Trace } from './trace.js';
import { buildPhase, type TracedPhase } from './traced-phase.js';

function inheritanceOf(phase: TracedPhase, state: State, values: readonly number[]): Inheritance {
  const sheets: Scratch[] = [];
  const inputs = new Map<Expr, Channel | undefined>();
  const tickets: Expr[] = [];
  for (const [capture, leaf] of phase.inputs) {
    const place = state.get(capture);
    if (place && !sheets.includes(place.scratch)) sheets.push(place.scratch);
    inputs.set(leaf, place && { sheet: sheets.indexOf(place.scratch), channel: place.channel });
    if (place?.scratch.isTicket) tickets.push(leaf);
  }
  return { sheets, inputs, tickets, values };
}

export function phaseSequence(planning: Planning): Course {
  const outline = outlineOf(planning.kernel);
  const { pieces, loops, lifetimes } = outline;
  const planners = new Map<string, PhasePlanner<TracedPhase>>();

  function* planPhase(run: Run, state: State, trace: Trace): Jobs {
    const { visits, values, next } = trace;
    const key = `${visits.map(({ piece, slots }) => `${piece.index}:${slots.join()}`).join(' ')}>${next}`;
    const planner = cached(planners, key, () => new PhasePlanner(planning, buildPhase(planning, outline, trace)));
    const { phase } = planner;
    phase.slots.forEach((leaf, i) => run.host.set(leaf, values[i]));
    const job = yield* fetching(() => planner.plan(run, inheritanceOf(phase, state, values)));
    for (const [capture, { sheet, channel }] of job.passes.saved)
      state.set(capture, { scratch: job.sheets[sheet], channel });
    const plans: AtomicPlan[] = [];
    for (const update of phase.updates) {
      const plan = yield* atomics.code.planAtomic(planning, run, update);
      if (plan.results) state.set(update.statement.results[0], { scratch: plan.results, channel: 0 });
      plans.push(plan);
    }
    for (const capture of state.keys()) if (!isLive(outline, capture, next)) state.delete(capture);
    yield { ...job, atomics: plans, retained: new Set([...state.values()].map(({ scratch }) => scratch)) };
  }

  // State is there twice while a phase replaces it.
  const stateSheets = Math.min(lifetimes.size, Math.ceil(lifetimes.size / 4) + pieces.length);
  return {
    loops,
    extraSheets: (loops.length ? WRITES_PER_PHASE : 0) + 2 * stateSheets,
    plan: (run) => planByTracing(planning, outline, run, (trace, state) => planPhase(run, state, trace)),
  };
}
