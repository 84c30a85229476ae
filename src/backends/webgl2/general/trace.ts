// Walks an outline for one chunk of workgroups, and gathers its pieces into phases: stretches that one pass can run,
// because nothing in them waits for another invocation.
import type { Expr } from '../../../ir/flat/expr.js';
import { Ranges } from '../../../ir/flat/ranges.js';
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
  scattered: boolean;
  /** In this iteration, it met an exit that it will be able to decide. */
  foreseen: boolean;
}

function keyOf({ memory, atomic }: Piece['accesses'][number]): string {
  return atomic ? `${memory.name} atomic` : memory.name;
}

/** The iterations that the host may drive a loop through, unless it is proved to end. */
function limitOf({ loopBudget = Infinity }: Settings, { strip }: Repeat): number {
  return strip
    ? loopBudget / strip
    : Math.min(loopBudget, Math.max(FREE_DRIVEN_ITERATIONS, loopBudget / DRIVEN_WEIGHT));
}

export class Tracer {
  private visits: Trace['visits'][number][] = [];
  private values: number[] = [];
  private readonly slots = new Map<Expr, number>();
  /** What the phase has written, what it wrote before a barrier, and what it has updated atomically. */
  private readonly written = new Set<string>();
  private readonly fenced = new Set<string>();
  private readonly updated = new Set<string>();
  private writes = 0;
  private full = false;
  private iterations = 0;
  private readonly state: State = new Map();

  /** `planPhase` gives the jobs for a trace, and brings the state up to date. */
  constructor(
    private readonly outline: Outline,
    private readonly planning: Planning,
    private readonly run: Run,
    private readonly planPhase: (trace: Trace, state: State) => Jobs,
  ) {}

  *plan(): Jobs {
    yield* this.walk(this.outline.steps, { scattered: false, foreseen: false }, true);
    yield* this.flush(Infinity);
  }

  /** Gives true once every invocation has left the loop. `together` says that all those in the loop take these steps. */
  private *walk(steps: Steps, progress: Progress, together: boolean): Jobs<boolean> {
    const { host } = this.run;
    const ranges = (): Ranges => new Ranges(domainOf(this.planning, this.run));
    for (const step of steps) {
      if (step.step === 'piece') {
        if (this.full || this.mustWait(step)) yield* this.flush(step.index);
        this.visit(step);
      } else if (step.step === 'barrier') this.written.forEach((key) => this.fenced.add(key));
      else if (step.step === 'repeat') yield* this.repeat(step);
      else if (step.step === 'keep') {
        const values = step.moves.map(([, value]) => host.get(value));
        step.moves.forEach(([leaf], i) => {
          host.set(leaf, values[i]);
          this.slots.delete(leaf);
        });
      } else if (step.step === 'leave') {
        progress.scattered = true;
        return together;
      } else {
        const { test, leaves, accept, reject } = step;
        const truth = test && ranges().truthOf(test);
        if (test && leaves && together) progress.foreseen ||= truth !== undefined || ranges().isNarrow(test);
        for (const side of truth === undefined ? [accept, reject] : [truth ? accept : reject]) {
          if (yield* this.walk(side, progress, together && truth !== undefined)) return true;
        }
      }
    }
    return false;
  }

  private *repeat(loop: Repeat): Jobs {
    const progress = { scattered: false, foreseen: false };
    const { settings } = this.planning;
    let limit = limitOf(settings, loop);
    for (let count = 1, unsure = 0, asked = 0; ; count++) {
      progress.foreseen = false;
      if (yield* this.walk(loop.body, progress, true)) return;
      this.full ||= !!loop.strip || this.isLongEnough();
      if (++this.iterations % ITERATIONS_PER_PAUSE === 0) yield { job: 'pause' };
      if (count > limit && !(yield* fetching(() => limits.code.isUnproved(settings, loop)))) limit = Infinity;
      const patience = !progress.foreseen
        ? PATIENCE.unforeseen
        : loop.endsByData
          ? PATIENCE.mayEndEarly
          : PATIENCE.foreseen;
      const due = Math.max(patience, asked + Math.min(asked, LONGEST_POLL_GAP));
      if (progress.scattered && (++unsure >= due || count > limit)) {
        asked = unsure;
        yield* this.flush(loop.start);
        if (!limits.loaded) yield { job: 'fetch', part: limits };
        if (!(yield { job: 'poll', loop, ...this.state.get(loop.running!)! })) return;
      }
      if (count > limit) throw limits.code.overrun(settings, loop);
    }
  }

  private isLongEnough(): boolean {
    const { writes, visits } = this;
    const size = visits.reduce((sum, { piece }) => sum + piece.size, 0);
    return writes >= WRITES_PER_PHASE || visits.length >= PIECES_PER_PHASE || size >= SIZE_PER_PHASE;
  }

  private mustWait({ accesses }: Piece): boolean {
    return accesses.some(
      (access) => this.fenced.has(keyOf(access)) || (access.op !== 'update' && this.updated.has(keyOf(access))),
    );
  }

  private visit(piece: Piece): void {
    const slots = piece.hostImports.map((capture) => {
      const leaf = this.outline.kept.get(capture)!;
      if (!this.slots.has(leaf)) this.slots.set(leaf, this.values.push(this.run.host.get(leaf)) - 1);
      return this.slots.get(leaf)!;
    });
    this.visits.push({ piece, slots });
    for (const access of piece.accesses) {
      if (access.op === 'load' || access.memory.space === 'local') continue;
      this.writes++;
      this.written.add(keyOf(access));
      if (access.op !== 'update') continue;
      this.updated.add(keyOf(access));
      this.full ||= access.results.length > 0;
    }
  }

  private *flush(next: number): Jobs {
    const { visits, values } = this;
    if (visits.length) yield* this.planPhase({ visits, values, next }, this.state);
    [this.visits, this.values, this.writes, this.full] = [[], [], 0, false];
    for (const collection of [this.slots, this.written, this.fenced, this.updated]) collection.clear();
  }
}
