// A kernel that never waits for its atomics is one phase, which applies them at its end. It needs no general method.
import type { Memory } from '../../../ir/flat/expr.js';
import { statementsIn, type FlatKernel } from '../../../ir/flat/statements.js';
import { fetching } from '../parts.js';
import type { Planning } from '../plan/context.js';
import { isCut } from '../plan/cuts.js';
import type { AtomicPlan } from '../plan/jobs.js';
import { PhasePlanner } from '../plan/phase-planner.js';
import { wholePhase } from '../plan/phase.js';
import type { Course } from '../plan/planner.js';
import { planAtomic } from './plan.js';

/** Whether its only cuts are atomics that give no result, and that no atomic load or store of their memory follows. */
function neverWaits({ graph, body }: FlatKernel): boolean {
  const updated = new Set<Memory>();
  return statementsIn(body).every((statement) => {
    if (!('memory' in statement)) return !isCut(graph, statement);
    if (statement.op !== 'update') return !(statement.atomic && updated.has(statement.memory));
    updated.add(statement.memory);
    return !statement.results.length;
  });
}

/** Undefined if the kernel needs more than one phase. */
export function phaseWithAtomics(planning: Planning): Course | undefined {
  if (!neverWaits(planning.kernel)) return undefined;
  const planner = new PhasePlanner(planning, wholePhase(planning.kernel, planning.geometry));
  return {
    loops: [],
    extraSheets: 0,
    *plan(run) {
      const job = yield* fetching(() => planner.plan(run));
      const atomics: AtomicPlan[] = [];
      for (const update of planner.phase.updates) atomics.push(yield* planAtomic(planning, run, update));
      yield { ...job, atomics };
    },
  };
}
