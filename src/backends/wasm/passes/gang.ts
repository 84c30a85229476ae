// A gang is the invocations that run in step, one to a SIMD lane. This builds the loops that take it through a dispatch.
import { HOST, IDS, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import type { Spread } from '../../../ir/flat/lanes.js';
import type { Body, If, Loop, Store } from '../../../ir/flat/statements.js';
import { Scalar, type Operand } from './scalar.js';

/** Each of its iterations runs one gang. */
export interface GangLoop extends Loop {
  readonly overGangs: true;
}

/** `if` with no `else` and no results. */
export function when(condition: Expr, body: Body): If {
  return { op: 'if', condition, accept: { body, values: [] }, reject: { body: [], values: [] }, results: [] };
}

export class Gang {
  readonly lane: Scalar;
  /** A dispatch is cut into units, which any thread may run in any order. These bound the units of one call. */
  readonly firstUnit: Scalar;
  readonly endUnit: Scalar;
  /** For `Lanes`. */
  readonly leaves: ReadonlyMap<Expr, Spread>;
  private scratchCount = 0;

  constructor(
    readonly graph: Graph,
    readonly size: number,
  ) {
    const lane = graph.leaf('lane', IDS);
    this.lane = this.scalar(size > 1 ? lane : graph.u32(0));
    this.firstUnit = this.scalar(graph.leaf('first unit', HOST));
    this.endUnit = this.scalar(graph.leaf('end unit', HOST));
    this.leaves = new Map([[lane, { stride: 1, alignment: 2 ** 16 }]]);
  }

  readonly scalar = (expr: Expr): Scalar => new Scalar(this.graph, expr);

  counter(): Scalar {
    return this.scalar(this.graph.capture('u32', 1));
  }

  loop(counter: Scalar, from: Operand, to: Operand, step: number, body: Body): Loop {
    const exit = when(counter.below(to).not().expr, [{ op: 'break', values: [] }]);
    return {
      op: 'loop',
      carried: [counter.expr],
      initial: [counter.like(from).expr],
      region: { body: [exit, ...body], values: [counter.plus(step).expr] },
      results: [],
      level: 1,
    };
  }

  /** The counter is the index of the gang's first invocation. */
  gangLoop(counter: Scalar, count: Operand, body: Body): GangLoop {
    return { ...this.loop(counter, 0, count, this.size, body), overGangs: true };
  }

  /** Memory in the frame of the thread that runs the code. */
  scratch(size: number): Memory {
    const name = `scratch${this.scratchCount++}`;
    return {
      name,
      space: 'workgroup',
      written: true,
      onHost: false,
      size: this.roundUp(size),
      extent: [],
      kind: 'u32',
    };
  }

  roundUp(count: number): number {
    return Math.ceil(count / this.size) * this.size;
  }

  store(memory: Memory, address: Scalar, value: Operand): Store {
    return { op: 'store', memory, address: [address.expr], valid: this.graph.true, values: [address.like(value).expr] };
  }

  clear(memory: Memory): Loop {
    const word = this.counter();
    return this.loop(word, 0, memory.size, this.size, [this.store(memory, word.plus(this.lane), 0)]);
  }
}
