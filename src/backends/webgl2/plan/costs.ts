// Estimates how long flat code runs, from what the host knows of one dispatch.
import { reachable, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import type { HostValues } from '../../../ir/flat/host-values.js';
import type { Domain } from '../../../ir/flat/ranges.js';
import { operandsOf, regionsOf, type Body, type Loop } from '../../../ir/flat/statements.js';
import type { LoopModel } from '../loops/loop-model.js';
import { loops } from '../parts.js';

/** A fetch, in arithmetic operations. */
const TEXEL_COST = 16;

export interface Cost {
  /** A bound on the iterations of all loops together. Infinity where there is none. */
  readonly iterations: number;
  /** A rough count, for one invocation. */
  readonly operations: number;
}

export type Axes = Domain['axes'];

/** The iterations, and roughly the operations, that zero these local arrays. The code itself does not show them. */
export function zeroingOf(arrays: readonly Memory[]): number {
  return arrays.reduce((sum, { size }) => sum + size, 0);
}

/** Code with loops in it. What does not depend on the dispatch is worked out once. */
export class CostModel {
  readonly loops: readonly LoopModel[];
  private readonly operations: number;

  /** Expressions below `level` are computed outside the code. */
  constructor(graph: Graph, body: Body, outputs: readonly Expr[], level = 0) {
    const outermost: Loop[] = [];
    const uses = [...outputs];
    const visit = (statements: Body): void => {
      for (const statement of statements) {
        uses.push(...operandsOf(statement));
        if (statement.op === 'loop') outermost.push(statement);
        for (const side of statement.op === 'if' ? regionsOf(statement) : []) {
          uses.push(...side.values);
          visit(side.body);
        }
      }
    };
    visit(body);
    this.loops = outermost.map((loop) => new loops.code.LoopModel(graph, loop));
    const costOf = ({ op }: Expr): number => (op === 'texel' ? TEXEL_COST : op === 'read' ? TEXEL_COST / 4 : 1);
    this.operations = reachable(uses, (expr) => expr.level < level).reduce((sum, expr) => sum + costOf(expr), 1);
  }

  /** Its loops at any depth. */
  get allLoops(): LoopModel[] {
    return this.loops.flatMap((loop) => [loop, ...loop.inside.allLoops]);
  }

  cost(axes: Axes, host: HostValues): Cost {
    return this.loops.reduce((cost, loop) => loop.addTo(cost, axes, host), {
      iterations: 0,
      operations: this.operations,
    });
  }
}
