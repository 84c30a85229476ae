// Takes a chunk through a kernel that has cuts, one phase after another, and keeps track of the state between them.
import type { Expr } from '../../../ir/flat/expr.js';
import { atomics, fetching } from '../parts.js';
import type { Planning, Run } from '../plan/context.js';
import type { AtomicPlan, Jobs, Scratch } from '../plan/jobs.js';
import type { Channel } from '../plan/passes.js';
import { cached, PhasePlanner, type Inheritance } from '../plan/phase-planner.js';
import type { Course } from '../plan/planner.js';
import { isLive, outlineOf, type Outline, type Repeat } from './outline.js';
import { Tracer, WRITES_PER_PHASE, type State, type Trace } from './trace.js';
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

export class PhaseSequence implements Course {
  readonly loops: readonly Repeat[];
  readonly extraSheets: number;
  private readonly outline: Outline;
  private readonly planners = new Map<string, PhasePlanner<TracedPhase>>();

  constructor(private readonly planning: Planning) {
    const { pieces, loops, lifetimes } = (this.outline = outlineOf(planning.kernel));
    this.loops = loops;
    // State is there twice while a phase replaces it.
    const stateSheets = Math.min(lifetimes.size, Math.ceil(lifetimes.size / 4) + pieces.length);
    this.extraSheets = (loops.length ? WRITES_PER_PHASE : 0) + 2 * stateSheets;
  }

  plan(run: Run): Jobs {
    return new Tracer(this.outline, this.planning, run, (trace, state) => this.planPhase(run, state, trace)).plan();
  }

  private *planPhase(run: Run, state: State, trace: Trace): Jobs {
    const planner = this.plannerOf(trace);
    const { phase } = planner;
    phase.slots.forEach((leaf, i) => run.host.set(leaf, trace.values[i]));
    const job = yield* fetching(() => planner.plan(run, inheritanceOf(phase, state, trace.values)));
    for (const [capture, { sheet, channel }] of job.passes.saved)
      state.set(capture, { scratch: job.sheets[sheet], channel });
    const plans: AtomicPlan[] = [];
    for (const update of phase.updates) {
      const plan = yield* atomics.code.planAtomic(this.planning, run, update);
      if (plan.results) state.set(update.statement.results[0], { scratch: plan.results, channel: 0 });
      plans.push(plan);
    }
    for (const capture of state.keys()) if (!isLive(this.outline, capture, trace.next)) state.delete(capture);
    yield { ...job, atomics: plans, retained: new Set([...state.values()].map(({ scratch }) => scratch)) };
  }

  private plannerOf(trace: Trace): PhasePlanner<TracedPhase> {
    const { planning, outline } = this;
    const visits = trace.visits.map(({ piece, slots }) => `${piece.index}:${slots.join()}`);
    const make = (): PhasePlanner<TracedPhase> =>
      new PhasePlanner(planning, buildPhase(planning.kernel.graph, outline, planning.geometry, trace));
    return cached(this.planners, `${visits.join(' ')}>${trace.next}`, make);
  }
}
