// The flat form's code: one function with no calls, in single assignment, whose only control flow is `if`, `loop` and
// `break`. A statement gives values to its captures, which are visible in the rest of its block.
import type { Span } from '../errors.js';
import type { AtomicOperation, Barrier, Triple } from '../nodes.js';
import type { Expr, Memory } from './expr.js';
import type { Graph } from './graph.js';

/** A scalar, a vector (which never crosses 16 bytes) or a texel. Unless `valid`, nothing is touched. */
export interface Location {
  readonly memory: Memory;
  readonly address: readonly Expr[];
  readonly valid: Expr;
  /** Atomic words are never accessed in any other way. */
  readonly atomic?: boolean;
}

export interface Load extends Location {
  readonly op: 'load';
  readonly results: readonly Expr[];
}

export interface Store extends Location {
  readonly op: 'store';
  readonly values: readonly Expr[];
  readonly span?: Span;
}

/** `values` are the operand and, for a compare-exchange, the comparand. `results` is the old value, if it is used. */
export interface Update extends Location {
  readonly op: 'update';
  readonly operation: Exclude<AtomicOperation, 'Load' | 'Store'> | 'AddFloat';
  readonly values: readonly Expr[];
  readonly results: readonly Expr[];
  readonly span: Span;
}

export interface Fence {
  readonly op: 'barrier';
  readonly orders: Barrier['memory'];
}

/** Statements, and the values that they hand to the construct around them on reaching their end. */
export interface Region {
  readonly body: readonly Statement[];
  readonly values: readonly Expr[];
}

export interface If {
  readonly op: 'if';
  readonly condition: Expr;
  readonly accept: Region;
  readonly reject: Region;
  readonly results: readonly Expr[];
}

/** `carried` start as `initial`, and take the region's values for each next iteration. A `break` gives `results`. */
export interface Loop {
  readonly op: 'loop';
  readonly carried: readonly Expr[];
  readonly initial: readonly Expr[];
  readonly region: Region;
  readonly results: readonly Expr[];
  /** An expression of a lower level is the same in every iteration. */
  readonly level: number;
  readonly span?: Span;
  /** Set where each iteration stands for up to this many of the source's loop. */
  readonly strip?: number;
}

export interface Break {
  readonly op: 'break';
  readonly values: readonly Expr[];
}

export type Statement = Load | Store | Update | Fence | If | Loop | Break;
export type Body = readonly Statement[];

export interface Ids {
  /** Leaves. The other ids are worked out from them. */
  readonly global: readonly Expr[];
  readonly local: readonly Expr[];
  readonly group: readonly Expr[];
  readonly localIndex: Expr;
  /** Host leaves. */
  readonly groupCount: readonly Expr[];
}

export interface FlatKernel {
  readonly graph: Graph;
  readonly body: Body;
  readonly ids: Ids;
  readonly workgroupSize: Triple;
  /** One for each bound or workgroup variable. */
  readonly memories: readonly Memory[];
}

export function regionsOf(statement: Statement): Region[] {
  if (statement.op === 'if') return [statement.accept, statement.reject];
  return statement.op === 'loop' ? [statement.region] : [];
}

/** The expressions that a statement uses before it enters any region. */
export function operandsOf(statement: Statement): readonly Expr[] {
  switch (statement.op) {
    case 'if':
      return [statement.condition];
    case 'loop':
      return statement.initial;
    case 'break':
      return statement.values;
    case 'barrier':
      return [];
    default:
      return [...statement.address, statement.valid, ...(statement.op === 'load' ? [] : statement.values)];
  }
}

/** Every statement, nested ones included, in program order. */
export function statementsIn(body: Body, found: Statement[] = []): Statement[] {
  for (const statement of body) {
    found.push(statement);
    for (const region of regionsOf(statement)) statementsIn(region.body, found);
  }
  return found;
}

/** Whether there is such a statement, at any depth. */
export function contains(body: Body, op: Statement['op']): boolean {
  return statementsIn(body).some((statement) => statement.op === op);
}

/** The memories of one space that statements access. */
export function memoriesIn(body: Body, space: Memory['space']): Memory[] {
  const accessed = statementsIn(body).flatMap((statement) => ('memory' in statement ? [statement.memory] : []));
  return [...new Set(accessed)].filter((memory) => memory.space === space);
}

/** Every expression that the code uses directly. */
export function usesIn(body: Body): Expr[] {
  return statementsIn(body).flatMap((statement) => [
    ...operandsOf(statement),
    ...regionsOf(statement).flatMap(({ values }) => values),
  ]);
}

/** The `break`s that leave the loop around `body`. */
export function breaksIn(body: Body): Break[] {
  return body.flatMap((statement) => {
    if (statement.op === 'if') return [...breaksIn(statement.accept.body), ...breaksIn(statement.reject.body)];
    return statement.op === 'break' ? [statement] : [];
  });
}

/** For `if (c) { break; }`, the condition under which it leaves. */
export function exitCondition(statement: Statement): Expr | undefined {
  const exits = statement.op === 'if' && statement.accept.body[0]?.op === 'break' && statement.reject.body.length === 0;
  return exits ? statement.condition : undefined;
}

/** Whether a statement changes memory that other invocations, or the host, can see. */
export function isSharedWrite(statement: Statement): statement is Store | Update {
  return statement.op === 'update' || (statement.op === 'store' && statement.memory.space !== 'local');
}
