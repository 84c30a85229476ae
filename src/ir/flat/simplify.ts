import { boundedCounter } from './counters.js';
import { Emitter } from './emitter.js';
import { prune } from './prune.js';
import { Rewriter } from './rewriter.js';
import type { FlatKernel, Loop } from './statements.js';

class Simplifier extends Rewriter {
  /** Past a loop's test, its counter is in a range that settles many bounds checks. */
  protected override iteration(loop: Loop): void {
    const counter = boundedCounter(this.graph, loop);
    const [test, ...rest] = loop.region.body;
    if (!counter) return super.iteration(loop);
    this.copy([test]);
    this.bind([counter.capture], [this.graph.bounded(this.map(counter.capture), counter.max)]);
    this.copy(rest);
  }
}

/** Propagates what earlier steps have learnt, and drops what is dead. */
export function simplify(kernel: FlatKernel): FlatKernel {
  const { body } = new Simplifier(new Emitter(kernel.graph)).rewrite({ ...kernel, body: prune(kernel.body) });
  return { ...kernel, body: prune(body) };
}
