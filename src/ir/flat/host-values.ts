import { evaluate, fromBits } from '../primitives.js';
import { HOST, type Expr, type Memory } from './expr.js';

/** A value that was asked for or, with `isSet`, given. */
type Step = readonly [expr: Expr, value: number, isSet?: boolean];

/** A result, and all that it took from and gave to the host's values. */
export interface Recording<T> {
  readonly result: T;
  readonly steps: readonly Step[];
}

/** Evaluates the expressions that depend on nothing but what the host knows. */
export class HostValues {
  private readonly leaves = new Map<Expr, number>();
  private readonly results = new Map<Expr, number>();
  private steps?: Step[];

  /** `wordsOf` gives the contents of a memory that is on the host. */
  constructor(readonly wordsOf: (memory: Memory) => ArrayLike<number>) {}

  set(leaf: Expr, value: number): void {
    const old = this.leaves.get(leaf);
    if (old !== undefined && old !== value) this.results.clear();
    this.leaves.set(leaf, value);
    this.steps?.push([leaf, value, true]);
  }

  /** Undefined unless the host knows it. */
  find(expr: Expr): number | undefined {
    return expr.source === HOST ? this.get(expr) : undefined;
  }

  get(expr: Expr): number {
    const value = this.evaluate(expr);
    if (expr.op !== 'constant') this.steps?.push([expr, value]);
    return value;
  }

  record<T>(compute: () => T): Recording<T> {
    const steps = (this.steps = []);
    try {
      return { result: compute(), steps };
    } finally {
      this.steps = undefined;
    }
  }

  /** Whether a recording would come out the same now. If so, it has had its effects again. */
  replay({ steps }: Recording<unknown>): boolean {
    return steps.every(([expr, value, isSet]) => {
      if (isSet) this.set(expr, value);
      return Object.is(this.evaluate(expr), value);
    });
  }

  private evaluate(expr: Expr): number {
    if (expr.op === 'constant') return expr.value;
    if (expr.op === 'leaf') return this.leaves.get(expr)!;
    let result = this.results.get(expr);
    if (result === undefined) {
      const [a, b, c] = expr.args.map((arg) => this.evaluate(arg));
      if (expr.op === 'apply') result = evaluate(expr.primitive, expr.args[0].kind, a, b, c);
      else if (expr.op !== 'read') result = a;
      else
        result = expr.memory.table
          ? (expr.memory.table[a] ?? 0)
          : fromBits(this.wordsOf(expr.memory)[a] ?? 0, expr.kind);
      this.results.set(expr, result);
    }
    return result;
  }
}
