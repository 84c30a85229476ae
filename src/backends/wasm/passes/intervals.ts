// Bounds, to be worked out at run time, on the values that an integer takes across lanes and iterations.
import { constantOf, MAX_ANALYSED_HEIGHT, type Expr } from '../../../ir/flat/expr.js';
import type { Lanes } from '../../../ir/flat/lanes.js';
import type { Gang } from './gang.js';
import type { Scalar } from './scalar.js';

/** No width may reach this, so that two can be added. */
export const WIDEST = 2 ** 30;

/** From `low` to `low + width`, modulo 2^32, provided that `sound` holds. All are the same in every lane. */
export interface Interval {
  readonly low: Scalar;
  readonly width: Scalar;
  readonly sound: Scalar;
}

export function isPoint({ width }: Interval): boolean {
  return width.expr.max === 0;
}

export class Intervals {
  /** The captures of the code that the intervals are to cover. Each has an interval if it is a counter. */
  readonly inner = new Map<Expr, Interval | undefined>();
  private readonly intervals = new Map<Expr, Interval | undefined>();
  private readonly settled = new Map<Expr, boolean>();

  constructor(
    private readonly gang: Gang,
    private readonly lanes: Lanes,
  ) {}

  /** Whether a value is known before the code runs. */
  isSettled(expr: Expr): boolean {
    if (!expr.level) return true;
    if (this.inner.has(expr) || expr.height > MAX_ANALYSED_HEIGHT) return false;
    if (!this.settled.has(expr))
      this.settled.set(
        expr,
        expr.args.every((arg) => this.isSettled(arg)),
      );
    return this.settled.get(expr)!;
  }

  of(expr: Expr): Interval | undefined {
    if (expr.kind === 'f32' || expr.kind === 'bool' || expr.height > MAX_ANALYSED_HEIGHT) return undefined;
    if (!this.intervals.has(expr))
      this.intervals.set(expr, this.isSettled(expr) ? this.acrossLanes(expr) : this.combine(expr));
    return this.intervals.get(expr);
  }

  private acrossLanes(expr: Expr): Interval | undefined {
    const { gang } = this;
    const stride = this.lanes.spreadOf(expr)?.stride;
    if (stride === undefined || Math.abs(stride) * gang.size >= WIDEST) return undefined;
    const first = gang.scalar(expr).as('u32').minus(gang.lane.times(stride));
    const reach = stride * (gang.size - 1);
    return {
      low: first.plus(Math.min(reach, 0)),
      width: first.like(Math.abs(reach)),
      sound: gang.scalar(gang.graph.true),
    };
  }

  private combine(expr: Expr): Interval | undefined {
    if (expr.op === 'capture') return this.inner.get(expr);
    if (expr.op === 'bounded') return this.of(expr.args[0]);
    if (expr.op !== 'apply') return undefined;
    const { primitive } = expr;
    if (primitive === 'asI32' || primitive === 'asU32') return this.of(expr.args[0]);
    if (!['+', '-', '*'].includes(primitive)) return undefined;
    const [a, b] = expr.args.map((arg) => this.of(arg));
    if (!a || !b) return undefined;
    if (primitive === '*') return isPoint(b) ? this.scale(a, b.low) : isPoint(a) ? this.scale(b, a.low) : undefined;
    const width = a.width.plus(b.width);
    const fits = isPoint(a) || isPoint(b) ? a.sound : a.sound.and(width.below(WIDEST));
    return {
      low: primitive === '+' ? a.low.plus(b.low) : a.low.minus(b.low).minus(b.width),
      width,
      sound: fits.and(b.sound),
    };
  }

  private scale({ low, width, sound }: Interval, factor: Scalar): Interval {
    const constant = constantOf(factor.expr);
    if (constant === undefined) {
      const fits = width.to('f32').times(factor.to('f32')).below(WIDEST);
      return { low: low.times(factor), width: width.times(factor), sound: sound.and(fits) };
    }
    const size = Math.abs(constant | 0);
    const least = (constant | 0) < 0 ? low.plus(width) : low;
    return {
      low: least.times(factor),
      width: width.times(size),
      sound: sound.and(width.below(Math.floor(WIDEST / (size + 1)))),
    };
  }
}
