// A kernel as the host sees it: pieces of device code, in the control flow that no single pass can hold.
// Invocations move through it together, as a GPU's lanes do. One that takes another path sits out under a guard.
import type { Span } from '../../../ir/errors.js';
import { DEVICE, HOST, reachable, times, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import {
  breaksIn,
  statementsIn,
  usesIn,
  type Body,
  type FlatKernel,
  type If,
  type Loop,
  type Statement,
} from '../../../ir/flat/statements.js';
import { HostControl } from './host-control.js';

/** Gives a capture a value. The moves of one list happen at once. */
export type Move = readonly [capture: Expr, value: Expr];

export interface Piece {
  readonly step: 'piece';
  /** Its place among the pieces, in program order. */
  readonly index: number;
  readonly guard: Expr;
  readonly body: Body;
  /** They follow the body, under the same guard. */
  readonly moves: readonly Move[];
  /** The captures of other pieces that it uses: those on the device, and those that the host keeps. */
  readonly imports: readonly Expr[];
  readonly hostImports: readonly Expr[];
  /** Its own captures. */
  readonly defines: readonly Expr[];
  /** Its loads, stores and updates. */
  readonly accesses: readonly Extract<Statement, { memory: Memory }>[];
  /** How many expressions each further copy of it adds to a shader. */
  readonly size: number;
}

export type Step =
  | Piece
  | { readonly step: 'barrier' }
  /** Moves between the host's own leaves. */
  | { readonly step: 'keep'; readonly moves: readonly Move[] }
  /** `test` is absent unless the host may be able to decide it. Undecided, both sides run. */
  | {
      readonly step: 'branch';
      readonly test?: Expr;
      readonly leaves: boolean;
      readonly accept: Steps;
      readonly reject: Steps;
    }
  | Repeat
  | { readonly step: 'leave' };

export type Steps = readonly Step[];

export interface Repeat {
  readonly step: 'repeat';
  readonly body: Steps;
  /** The index of its first piece. */
  readonly start: number;
  /** Says which invocations are still in it. Absent where they all leave together. */
  readonly running?: Expr;
  /** Whether data on the device can end it. */
  readonly endsByData: boolean;
  readonly span?: Span;
  readonly strip?: number;
}

export interface Outline {
  readonly steps: Steps;
  readonly pieces: readonly Piece[];
  readonly loops: readonly Repeat[];
  readonly kept: ReadonlyMap<Expr, Expr>;
  /** A capture for each word of each local array that outlives a piece. */
  readonly arrays: ReadonlyMap<Memory, readonly Expr[]>;
  /** Each capture that outlives a piece is needed before the pieces whose index is above `from` and at most `to`. */
  readonly lifetimes: ReadonlyMap<Expr, Lifetime>;
}

interface Lifetime {
  from: number;
  to: number;
}

export function isLive({ lifetimes }: Outline, capture: Expr, position: number): boolean {
  const life = lifetimes.get(capture);
  return !!life && life.from < position && position <= life.to;
}

interface Context {
  readonly guard: Expr;
  readonly loop?: { readonly results: readonly Expr[]; readonly running?: Expr };
}

class Outliner {
  readonly pieces: Piece[] = [];
  readonly loops: (Repeat & { readonly end: number })[] = [];
  readonly control: HostControl;

  constructor(
    private readonly graph: Graph,
    body: Body,
  ) {
    this.control = new HostControl(graph, body);
  }

  steps(body: Body, context: Context): Step[] {
    const steps: Step[] = [];
    let plain: Statement[] = [];
    for (const statement of body) {
      if (!this.control.drives(statement)) {
        plain.push(statement);
        continue;
      }
      steps.push(...this.piece(context.guard, plain), ...this.driven(statement, context));
      plain = [];
    }
    return [...steps, ...this.piece(context.guard, plain)];
  }

  private driven(statement: Statement, context: Context): Step[] {
    const { guard, loop } = context;
    switch (statement.op) {
      case 'barrier':
        return [{ step: 'barrier' }];
      case 'if':
        return [this.branch(statement, context)];
      case 'loop':
        return this.repeat(statement, guard);
      case 'break': {
        const stop = loop!.running ? [loop!.running] : [];
        return [
          ...this.move(guard, [...loop!.results, ...stop], [...statement.values, this.graph.false]),
          { step: 'leave' },
        ];
      }
      default:
        return this.piece(guard, [statement]);
    }
  }

  private branch(statement: If, context: Context): Step {
    const { condition, results } = statement;
    const test = this.control.translate(condition);
    const [accept, reject] = [statement.accept, statement.reject].map(({ body, values }, isReject) => {
      const taken = isReject ? this.graph.not(condition) : condition;
      const guard = test.source === HOST ? context.guard : this.graph.all([context.guard, taken]);
      return [...this.steps(body, { ...context, guard }), ...this.move(guard, results, values)];
    });
    const leaves = breaksIn([statement]).length > 0;
    const decidable = test.source === HOST || (leaves && test.source < DEVICE);
    return { step: 'branch', test: decidable ? test : undefined, leaves, accept, reject };
  }

  private repeat({ carried, initial, region, results, span, strip }: Loop, outer: Expr): Step[] {
    const { graph } = this;
    const running = this.control.leavesTogether(region.body) ? undefined : graph.capture('bool', 1);
    const entry = [
      ...this.move(outer, carried, initial),
      ...(running ? this.move(graph.true, [running], [outer]) : []),
    ];
    const guard = running ? graph.all([outer, running]) : outer;
    const start = this.pieces.length;
    const body = [
      ...this.steps(region.body, { guard, loop: { results, running } }),
      ...this.move(guard, carried, region.values),
    ];
    const byData = (steps: Steps): boolean =>
      steps.some(
        (step) => step.step === 'branch' && step.leaves && (!step.test || byData([...step.accept, ...step.reject])),
      );
    const repeat = {
      step: 'repeat',
      body,
      start,
      end: this.pieces.length - 1,
      running,
      endsByData: byData(body),
      span,
      strip,
    } as const;
    this.loops.push(repeat);
    return [...entry, repeat];
  }

  private move(guard: Expr, captures: readonly Expr[], values: readonly Expr[]): Step[] {
    const { control } = this;
    const moves = captures.map((capture, i): Move => [capture, values[i]]);
    const kept = moves
      .filter(([capture]) => control.kept.has(capture))
      .map(([capture, value]): Move => [control.kept.get(capture)!, control.translate(value)]);
    // The device's moves come first, since they may use the host's old values.
    return [
      ...this.piece(
        guard,
        [],
        moves.filter(([capture]) => !control.kept.has(capture)),
      ),
      { step: 'keep', moves: kept },
    ];
  }

  private piece(guard: Expr, body: Body, moves: Move[] = []): Piece[] {
    if (!body.length && !moves.length) return [];
    const statements = statementsIn(body);
    const defines = statements.flatMap((statement) => [
      ...('results' in statement ? statement.results : []),
      ...(statement.op === 'loop' ? statement.carried : []),
    ]);
    const own = new Set(defines);
    const varying = reachable([guard, ...usesIn(body), ...moves.map(([, value]) => value)], ({ level }) => level === 0);
    const foreign = varying.filter((expr) => expr.op === 'capture' && !own.has(expr));
    const piece: Piece = {
      step: 'piece',
      index: this.pieces.length,
      guard,
      body,
      moves,
      imports: foreign.filter((capture) => !this.control.kept.has(capture)),
      hostImports: foreign.filter((capture) => this.control.kept.has(capture)),
      defines,
      accesses: statements.filter((statement) => 'memory' in statement),
      size: varying.length,
    };
    this.pieces.push(piece);
    return [piece];
  }
}

export function outlineOf({ graph, body }: FlatKernel): Outline {
  const outliner = new Outliner(graph, body);
  const steps = outliner.steps(body, { guard: graph.true });
  const { pieces, loops } = outliner;

  const lives = new Map<Expr | Memory, Lifetime>();
  const imported = new Set([...pieces.flatMap(({ imports }) => imports), ...loops.map(({ running }) => running)]);
  for (const { index, imports, defines, moves, accesses } of pieces) {
    const captures = [...imports, ...defines, ...moves.map(([capture]) => capture)].filter((capture) =>
      imported.has(capture),
    );
    for (const item of [
      ...captures,
      ...accesses.map(({ memory }) => memory).filter(({ space }) => space === 'local'),
    ]) {
      lives.set(item, { from: lives.get(item)?.from ?? index, to: index });
    }
  }
  // Inner loops come first. What crosses a loop's edge is needed throughout it, and so is an array that it touches.
  for (const { start, end } of loops) {
    for (const [item, life] of lives) {
      const within = life.from >= start && life.to <= end && !('space' in item);
      if (within || life.to < start || life.from > end) continue;
      life.from = Math.min(life.from, start - 0.5);
      life.to = Math.max(life.to, end);
    }
  }

  const lifetimes = new Map<Expr, Lifetime>();
  const arrays = new Map<Memory, Expr[]>();
  for (const [item, life] of lives) {
    if (life.from === life.to) continue;
    if ('space' in item)
      arrays.set(
        item,
        times(item.size, () => graph.capture(item.kind, 1)),
      );
    for (const capture of 'space' in item ? arrays.get(item)! : [item]) lifetimes.set(capture, life);
  }
  return { steps, pieces, loops, kept: outliner.control.kept, arrays, lifetimes };
}
