import type { Expr } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { CONVERSIONS, type Primitive } from '../../../ir/primitives.js';
import type { ScalarKind } from '../../../ir/types.js';

/** A number takes the kind of the scalar that it meets. */
export type Operand = Scalar | number;

/** An expression with methods, so that a formula reads from left to right. */
export class Scalar {
  constructor(
    readonly graph: Graph,
    readonly expr: Expr,
  ) {}

  /** The operand as a scalar of this one's kind. */
  like(operand: Operand): Scalar {
    return typeof operand === 'number' ? new Scalar(this.graph, this.graph.constant(operand, this.expr)) : operand;
  }

  apply(primitive: Primitive, ...others: Operand[]): Scalar {
    const { graph, expr } = this;
    return new Scalar(graph, graph.apply(primitive, expr, ...others.map((other) => this.like(other).expr)));
  }

  plus(other: Operand): Scalar {
    return this.apply('+', other);
  }

  minus(other: Operand): Scalar {
    return this.apply('-', other);
  }

  times(other: Operand): Scalar {
    return this.apply('*', other);
  }

  over(other: Operand): Scalar {
    return this.apply('/', other);
  }

  below(other: Operand): Scalar {
    return this.apply('<', other);
  }

  above(other: Operand): Scalar {
    return this.apply('>', other);
  }

  equals(other: Operand): Scalar {
    return this.apply('==', other);
  }

  and(other: Operand): Scalar {
    return this.apply('&', other);
  }

  or(other: Operand): Scalar {
    return this.apply('|', other);
  }

  not(): Scalar {
    return this.apply('!');
  }

  clamp(low: Operand, high: Operand): Scalar {
    return this.apply('max', low).apply('min', high);
  }

  /** This value, or `other` where the condition holds. */
  unless(condition: Scalar, other: Operand): Scalar {
    return this.apply('select', other, condition);
  }

  /** The same value as another kind. */
  to(kind: ScalarKind): Scalar {
    return this.apply(CONVERSIONS[kind]);
  }

  /** The same bits as another kind. */
  as(kind: ScalarKind): Scalar {
    return new Scalar(this.graph, this.graph.reinterpret(this.expr, kind));
  }

  /** Promises that an integer is at most `max`. */
  atMost(max: number): Scalar {
    return new Scalar(this.graph, this.graph.bounded(this.expr, max));
  }
}
