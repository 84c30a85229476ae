// Walks an outline for one chunk of workgroups, and gathers its pieces into phases: stretches that one pass can run,
// because nothing in them waits for another invocation.
import type { Expr } from '../../../ir/flat/expr.js';
import { Ranges } from '../../../ir/flat/ranges.js';
import { isSharedWrite } from '../../../ir/flat/statements.js';
import { fetching, limits } from '../parts.js';
import type { Planning, Run, Settings } from '../plan/context.js';
import type { Jobs, ScratchChannel } from '../plan/jobs.js';
import { domainOf } from '../plan/phase-planner.js';
import type { Outline, Piece, Repeat, Steps } from './outline.js';

/** A loop stops being unrolled into one phase at this many writes, or pieces. */
export const WRITES_PER_PHASE = 8;
const PIECES_PER_PHASE = 48;
/** Or at this many expressions. More would save little, and each record pass would run them all again. */
const SIZE_PER_PHASE = 400;
/** An iteration that fills this many phases also ends one. Otherwise the cuts drift, and each needs new shaders. */
const PHASES_PER_LONG_ITERATION = 4;
/** The host lets the page run after this many iterations. */
const ITERATIONS_PER_PAUSE = 1024;
/** How many iterations a loop runs, once some invocations may have left it, before the host first asks if all have. */
const PATIENCE = { unforeseen: 1, mayEndEarly: 32, foreseen: 4096 };
const LONGEST_POLL_GAP = 64;
/** An iteration that the host drives takes a pass or more, so past the first few it counts as many. */
const FREE_DRIVEN_ITERATIONS = 2 ** 16;
const DRIVEN_WEIGHT = 256;

export interface Trace {
  /** Each piece, with the place in `values` of each of its host imports. */
  readonly visits: readonly { readonly piece: Piece; readonly slots: readonly number[] }[];
  readonly values: readonly number[];
  /** The index of the piece that comes next. */
  readonly next: number;
}

/** Where each live capture is. */
export type State = Map<Expr, ScratchChannel>;

/** What the host has seen of the current run of a loop. */
interface Progress {
  /** Some invocations may have left. */
  scattered?: boolean;
  /** In this iteration, it met an exit that it will be able to decide. */
  foreseen?: boolean;
}

type Access = Piece['accesses'][number];

function keyOf({ memory, atomic }: Access): string {
  return atomic ? `${memory.name} atomic` : memory.name;
}

/** The iterations that the host may drive a loop through, unless it is proved to end. */
function limitOf({ loopBudget = Infinity }: Settings, { strip = 1 }: Repeat): number {
  return Math.min(loopBudget / strip, Math.max(FREE_DRIVEN_ITERATIONS, loopBudget / DRIVEN_WEIGHT));
}

/** The phase that is being gathered. */
class Draft {
  readonly visits: Trace['visits'][number][] = [];
  readonly values: number[] = [];
  /** Where each of the host's leaves is in `values`, until it next changes. */
  readonly slots = new Map<Expr, number>();
  /** What it has written, what it wrote before a barrier, and what it has updated atomically. */
  readonly written = new Set<string>();
  fenced = new Set<string>();
  readonly updated = new Set<string>();
  writes = 0;
  size = 0;
  full = false;
}

/** `planPhase` gives the jobs for a trace, and brings the state up to date. */
export function* planByTracing(
  planning: Planning,
  outline: Outline,
  run: Run,
  planPhase: (trace: Trace, state: State) => Jobs,
): Jobs {
  const { settings } = planning;
  const { host } = run;
  const ranges = (): Ranges => new Ranges(domainOf(planning, run));
  const state: State = new Map();
  let draft = new Draft();
  let iterations = 0;
  let filled = 0;

  /** Gives true once every invocation has left the loop. `together` says that all those in the loop take these steps. */
  function* walk(steps: Steps, progress: Progress, together: boolean): Jobs<boolean> {
    for (const step of steps) {
      if (step.step === 'piece') {
        if (draft.full || step.accesses.some(mustWait)) yield* flush(step.index);
        visit(step);
      } else if (step.step === 'barrier') draft.fenced = new Set(draft.written);
      else if (step.step === 'repeat') yield* repeat(step);
      else if (step.step === 'keep') {
        const values = step.moves.map(([, value]) => host.get(value));
        step.moves.forEach(([leaf], i) => {
          host.set(leaf, values[i]);
          draft.slots.delete(leaf);
        });
      } else if (step.step === 'leave') {
        progress.scattered = true;
        return together;
      } else {
        const { test, leaves, accept, reject } = step;
        const truth = test && ranges().truthOf(test);
        if (test && leaves && together) progress.foreseen ||= truth !== undefined || ranges().isNarrow(test);
        for (const side of truth === undefined ? [accept, reject] : [truth ? accept : reject]) {
          if (yield* walk(side, progress, together && truth !== undefined)) return true;
        }
      }
    }
    return false;
  }

  function* repeat(loop: Repeat): Jobs {
    const progress: Progress = {};
    let limit = limitOf(settings, loop);
    for (let count = 1, unsure = 0, asked = 0; ; count++) {
      progress.foreseen = false;
      const longAt = filled + PHASES_PER_LONG_ITERATION;
      if (yield* walk(loop.body, progress, true)) return;
      const { writes, visits, size } = draft;
      const isLarge = writes >= WRITES_PER_PHASE || visits.length >= PIECES_PER_PHASE || size >= SIZE_PER_PHASE;
      if (loop.strip || isLarge || filled >= longAt) {
        draft.full = true;
        filled++;
      }
      if (++iterations % ITERATIONS_PER_PAUSE === 0) yield { job: 'pause' };
      if (count > limit && !(yield* fetching(() => limits.code.isUnproved(settings, loop)))) limit = Infinity;
      const patience = !progress.foreseen
        ? PATIENCE.unforeseen
        : loop.endsByData
          ? PATIENCE.mayEndEarly
          : PATIENCE.foreseen;
      const due = Math.max(patience, asked + Math.min(asked, LONGEST_POLL_GAP));
      if (progress.scattered && (++unsure >= due || count > limit)) {
        asked = unsure;
        yield* flush(loop.start);
        if (!(yield { job: 'poll', loop, ...state.get(loop.running!)! })) return;
      }
      if (count > limit) throw limits.code.overrun(settings, loop);
    }
  }

  function mustWait(access: Access): boolean {
    return draft.fenced.has(keyOf(access)) || (access.op !== 'update' && draft.updated.has(keyOf(access)));
  }

  function visit(piece: Piece): void {
    const slots = piece.hostImports.map((capture) => {
      const leaf = outline.kept.get(capture)!;
      if (!draft.slots.has(leaf)) draft.slots.set(leaf, draft.values.push(host.get(leaf)) - 1);
      return draft.slots.get(leaf)!;
    });
    draft.visits.push({ piece, slots });
    draft.size += piece.size;
    for (const access of piece.accesses.filter(isSharedWrite)) {
      draft.writes++;
      draft.written.add(keyOf(access));
      if (access.op !== 'update') continue;
      draft.updated.add(keyOf(access));
      if (access.results.length) draft.full = true;
    }
  }

  function* flush(next: number): Jobs {
    if (draft.visits.length) yield* planPhase({ ...draft, next }, state);
    draft = new Draft();
  }

  yield* walk(outline.steps, {}, true);
  yield* flush(Infinity);
}
