// A kernel as the host sees it: pieces of device code, in the control flow that no single pass can hold.
// Invocations move through it together, as a GPU's lanes do. One that takes another path sits out under a guard.
import type { Span } from '../../../ir/errors.js';
import { DEVICE, HOST, reachable, type Expr, type Memory } from '../../../ir/flat/expr.js';
import {
  breaksIn,
  memoriesIn,
  regionsOf,
  statementsIn,
  usesIn,
  type Body,
  type FlatKernel,
  type If,
  type Loop,
  type Statement,
} from '../../../ir/flat/statements.js';
import { Part } from '../parts.js';
import { hostControlOf } from './host-control.js';
import { lifetimesOf, type Lifetime } from './lifetimes.js';
import type { CarriedArrays } from './local-arrays.js';

export const localArrays = new Part('the general method', () => import('./local-arrays.js'));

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
  /** The indices of its first and last pieces. */
  readonly start: number;
  readonly end: number;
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
  /** Present if the kernel has local arrays. */
  readonly arrays?: CarriedArrays;
  /** Of the captures that outlive a piece. */
  readonly lifetimes: ReadonlyMap<Expr, Lifetime>;
}

interface Context {
  readonly guard: Expr;
  /** What a `break` sets: the loop's results, and then its `running`, if it has one. */
  readonly exits: readonly Expr[];
}

function endsByData(steps: Steps): boolean {
  return steps.some(
    (step) => step.step === 'branch' && step.leaves && (!step.test || endsByData([...step.accept, ...step.reject])),
  );
}

export function outlineOf(kernel: FlatKernel): Outline {
  const { graph } = kernel;
  const { driven, kept, translate, leavesTogether } = hostControlOf(kernel);
  const pieces: Piece[] = [];
  const loops: Repeat[] = [];

  function stepsOf(body: Body, context: Context): Step[] {
    const steps: Step[] = [];
    const plain: Statement[] = [];
    for (const statement of body) {
      if (driven.has(statement)) steps.push(...piece(context.guard, plain.splice(0)), ...drive(statement, context));
      else plain.push(statement);
    }
    return [...steps, ...piece(context.guard, plain)];
  }

  function drive(statement: Statement, context: Context): Step[] {
    const { guard, exits } = context;
    if (statement.op === 'barrier') return [{ step: 'barrier' }];
    if (statement.op === 'if') return [branch(statement, context)];
    if (statement.op === 'loop') return repeat(statement, guard);
    if (statement.op === 'break') return [...move(guard, exits, [...statement.values, graph.false]), { step: 'leave' }];
    return piece(guard, [statement]);
  }

  function branch(statement: If, context: Context): Step {
    const { condition, results } = statement;
    const test = translate(condition);
    const [accept, reject] = regionsOf(statement).map(({ body, values }, isReject) => {
      const taken = isReject ? graph.not(condition) : condition;
      const guard = test.source === HOST ? context.guard : graph.all([context.guard, taken]);
      return [...stepsOf(body, { ...context, guard }), ...move(guard, results, values)];
    });
    const leaves = breaksIn([statement]).length > 0;
    const decidable = test.source === HOST || (leaves && test.source < DEVICE);
    return { step: 'branch', test: decidable ? test : undefined, leaves, accept, reject };
  }

  function repeat({ carried, initial, region, results, span, strip }: Loop, outer: Expr): Step[] {
    const flags = leavesTogether(region.body) ? [] : [graph.capture('bool', 1)];
    const entry = [...move(outer, carried, initial), ...move(graph.true, flags, [outer])];
    const guard = graph.all([outer, ...flags]);
    const start = pieces.length;
    const body = [
      ...stepsOf(region.body, { guard, exits: [...results, ...flags] }),
      ...move(guard, carried, region.values),
    ];
    const end = pieces.length - 1;
    const loop: Repeat = {
      step: 'repeat',
      body,
      start,
      end,
      running: flags[0],
      endsByData: endsByData(body),
      span,
      strip,
    };
    loops.push(loop);
    return [...entry, loop];
  }

  function move(guard: Expr, captures: readonly Expr[], values: readonly Expr[]): Step[] {
    const [onHost, onDevice]: Move[][] = [[], []];
    captures.forEach((capture, i) => {
      if (kept.has(capture)) onHost.push([kept.get(capture)!, translate(values[i])]);
      else onDevice.push([capture, values[i]]);
    });
    // The device's moves come first, since they may use the host's old values.
    return [...piece(guard, [], onDevice), { step: 'keep', moves: onHost }];
  }

  function piece(guard: Expr, body: Body, moves: Move[] = []): Piece[] {
    if (!body.length && !moves.length) return [];
    const statements = statementsIn(body);
    const defines = statements.flatMap((statement) => [
      ...('results' in statement ? statement.results : []),
      ...(statement.op === 'loop' ? statement.carried : []),
    ]);
    const own = new Set(defines);
    const varying = reachable([guard, ...usesIn(body), ...moves.map(([, value]) => value)], ({ level }) => level === 0);
    const foreign = varying.filter((expr) => expr.op === 'capture' && !own.has(expr));
    pieces.push({
      step: 'piece',
      index: pieces.length,
      guard,
      body,
      moves,
      imports: foreign.filter((capture) => !kept.has(capture)),
      hostImports: foreign.filter((capture) => kept.has(capture)),
      defines,
      accesses: statements.filter((statement) => 'memory' in statement),
      size: varying.length,
    });
    return pieces.slice(-1);
  }

  const steps = stepsOf(kernel.body, { guard: graph.true, exits: [] });
  const imported = new Set([...pieces.flatMap(({ imports }) => imports), ...loops.map(({ running }) => running)]);
  const touched = pieces.map(({ imports, defines, moves }) =>
    [...imports, ...defines, ...moves.map(([capture]) => capture)].filter((capture) => imported.has(capture)),
  );
  const lifetimes = lifetimesOf(touched, loops);
  const outline = { steps, pieces, loops, kept, lifetimes };
  if (!memoriesIn(kernel.body, 'local').length) return outline;
  const { arraysIn, CarriedArrays } = localArrays.code;
  const arrays = lifetimesOf(
    pieces.map((each) => arraysIn([each])),
    loops,
    ({ isInitialised }) => !isInitialised,
  );
  return { ...outline, arrays: new CarriedArrays(graph, arrays, lifetimes) };
}
