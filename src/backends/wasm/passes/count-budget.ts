import type { Span } from '../../../ir/errors.js';
import { Emitter, type Cell } from '../../../ir/flat/emitter.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { Rewriter } from '../../../ir/flat/rewriter.js';
import type { FlatKernel, Loop } from '../../../ir/flat/statements.js';
import { STATUS } from '../inputs.js';

class BudgetCounter extends Rewriter {
  private readonly spent: Cell = {};

  constructor(
    graph: Graph,
    private readonly budgeted: readonly Span[],
    private readonly budget: number,
  ) {
    super(new Emitter(graph));
    this.emitter.set(this.spent, graph.u32(0));
  }

  protected override iteration(loop: Loop): void {
    const { emitter, graph } = this;
    super.iteration(loop);
    const number = this.budgeted.indexOf(loop.span!) + 1;
    if (!number || emitter.left) return;
    const spent = emitter.get(this.spent)!;
    const valid = graph.with('==', spent, this.budget);
    emitter.emit({ op: 'store', memory: STATUS, address: [graph.u32(0)], valid, values: [graph.u32(number)] });
    emitter.set(this.spent, graph.with('+', spent, 1));
  }
}

/**
 * An invocation that goes round `loops` more than `budget` times in all puts the loop's number, from 1, in the status
 * word. It need not stop: every long loop pauses, and the host then finds the word.
 */
export function countBudget(kernel: FlatKernel, loops: readonly Span[], budget: number): FlatKernel {
  return loops.length ? new BudgetCounter(kernel.graph, loops, budget).rewrite(kernel) : kernel;
}
