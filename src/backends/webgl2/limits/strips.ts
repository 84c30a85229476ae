// A loop that is too long for one pass runs in strips: the host repeats a pass that does a bounded part of it.
import { Emitter, type Cell } from '../../../ir/flat/emitter.js';
import { Rewriter } from '../../../ir/flat/rewriter.js';
import { statementsIn, type FlatKernel, type Loop, type Statement } from '../../../ir/flat/statements.js';
import { limits } from '../parts.js';
import type { Settings } from '../plan/context.js';
import { isCut } from '../plan/cuts.js';

export { inStrips, interrupt } from './too-long.js';

/** Loops that plainly run fewer iterations than this, those inside them included, are left whole. */
const SHORT = 256;
/** One invocation's iterations. */
const LONGEST_STRIP = 2 ** 14;

class Stripper extends Rewriter {
  /** The loops inside a strip stay whole. */
  private isInStrip = false;

  constructor(
    kernel: FlatKernel,
    private readonly iterationsPerPass: number,
  ) {
    super(new Emitter(kernel.graph));
  }

  protected override loop(loop: Loop): void {
    const { emitter, graph } = this;
    if (this.isInStrip || !this.isLong(loop) || isCut(graph, loop)) return super.loop(loop);
    const { body } = loop.region;
    const inside = limits.code.mostIterations(graph, body);
    // Where one iteration may be too long for a pass, a loop inside gets the strips, and the host drives this one too.
    if (inside >= this.iterationsPerPass && statementsIn(body).some(this.isLong)) return super.loop(loop);
    const length = Math.max(Math.floor(this.iterationsPerPass / (inside + 1)), 1);
    const [paused, count]: Cell[] = [{}, {}];
    this.isInStrip = true;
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
    this.isInStrip = false;
  }

  private readonly isLong = (statement: Statement): boolean =>
    statement.op === 'loop' && limits.code.mostIterations(this.graph, [statement]) > SHORT;
}

export function stripLoops(kernel: FlatKernel, settings: Settings): FlatKernel {
  const length = Math.min(LONGEST_STRIP, settings.abilities.loopCap / 4, limits.code.budgetOf(settings) / 4);
  return new Stripper(kernel, length).rewrite(kernel);
}
