import { countersOf } from './counters.js';
import { Emitter, type Cell } from './emitter.js';
import { HOST } from './expr.js';
import { Rewriter } from './rewriter.js';
import { isSharedWrite, statementsIn, type FlatKernel, type Loop } from './statements.js';

class IterationCounter extends Rewriter {
  private readonly counts = new Map<Loop, Cell>();

  protected override loop(loop: Loop): void {
    if (statementsIn(loop.region.body).some((statement) => isSharedWrite(statement) || statement.op === 'barrier')) {
      this.counts.set(loop, {});
      this.emitter.set(this.counts.get(loop)!, this.graph.u32(0));
    }
    super.loop(loop);
  }

  protected override iteration(loop: Loop): void {
    const { emitter, graph } = this;
    const cell = this.counts.get(loop);
    if (!cell) return super.iteration(loop);
    const count = emitter.get(cell)!;
    for (const { capture, initial, step } of countersOf(graph, loop)) {
      if (initial.source === HOST && step.source === HOST) continue;
      const travelled = graph.apply('*', graph.reinterpret(count, capture.kind), this.map(step));
      this.bind([capture], [graph.apply('+', this.map(initial), travelled)]);
    }
    super.iteration(loop);
    emitter.set(cell, graph.with('+', count, 1));
  }
}

/**
 * In loops that write, restates counters like `for (var k = lane; ...; k += 64)` as `lane + 64 * n`. All invocations
 * share `n`, so the host can keep it, and addresses and exits become plain functions of the ids.
 */
export function countIterations(kernel: FlatKernel): FlatKernel {
  return new IterationCounter(new Emitter(kernel.graph)).rewrite(kernel);
}
