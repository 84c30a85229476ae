// A loop that is too long for one pass runs in strips: the host repeats a pass that does a bounded part of it.
import { boundedCounter } from '../../../ir/flat/counters.js';
import { Emitter, type Cell } from '../../../ir/flat/emitter.js';
import { Rewriter } from '../../../ir/flat/rewriter.js';
import { regionsOf, type Body, type FlatKernel, type Loop } from '../../../ir/flat/statements.js';
import { limits } from '../parts.js';
import type { Settings } from '../plan/context.js';
import { isCut } from '../plan/cuts.js';

export { inStrips, interrupt } from './too-long.js';

/** Loops that plainly run fewer iterations than this, those inside them included, are left whole. */
const SHORT = 256;
/** One invocation's iterations. */
const LONGEST_STRIP = 2 ** 14;

class Stripper extends Rewriter {
  constructor(
    kernel: FlatKernel,
    private readonly iterationsPerPass: number,
  ) {
    super(new Emitter(kernel.graph));
  }

  protected override loop(loop: Loop): void {
    const { emitter, graph } = this;
    if (this.iterationsIn([loop]) <= SHORT || isCut(graph, loop)) return super.loop(loop);
    const inside = this.iterationsIn(loop.region.body);
    // A long loop inside makes the host drive this one too.
    if (inside > SHORT) return super.loop(loop);
    const length = Math.max(Math.floor(this.iterationsPerPass / (inside + 1)), 1);
    const [paused, count]: Cell[] = [{}, {}];
    super.loop(loop, (iterate) => {
      emitter.loop(
        () => {
          emitter.set(count, graph.u32(0));
          emitter.loop(() => {
            emitter.set(paused, graph.with('>=', emitter.get(count)!, length));
            emitter.leaveIf(emitter.get(paused)!);
            emitter.set(paused, graph.false);
            emitter.set(count, graph.with('+', emitter.get(count)!, 1));
            iterate();
          });
          emitter.leaveIf(graph.not(emitter.get(paused)!));
        },
        { span: loop.span, strip: length },
      );
    });
  }

  private iterationsIn(body: Body): number {
    return body.reduce((sum, statement) => {
      const inside = regionsOf(statement).reduce((total, region) => total + this.iterationsIn(region.body), 0);
      if (statement.op !== 'loop') return sum + inside;
      const counter = boundedCounter(this.graph, statement);
      return sum + (counter?.advances ? (counter.max + 2) * (inside + 1) : Infinity);
    }, 0);
  }
}

export function stripLoops(kernel: FlatKernel, settings: Settings): FlatKernel {
  const length = Math.min(LONGEST_STRIP, settings.abilities.loopCap / 4, limits.code.budgetOf(settings) / 4);
  return new Stripper(kernel, length).rewrite(kernel);
}
