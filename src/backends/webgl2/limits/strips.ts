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
  private readonly iterationsPerPass: number;
  /** Of the strip that is being emitted. Its inner loops stay whole, and with `countsAll` they add to its count. */
  private strip?: { readonly count: Cell; readonly countsAll: boolean };

  constructor(
    kernel: FlatKernel,
    private readonly settings: Settings,
  ) {
    super(new Emitter(kernel.graph));
    const { abilities } = settings;
    this.iterationsPerPass = Math.min(LONGEST_STRIP, abilities.loopCap / 4, limits.code.budgetOf(settings) / 4);
  }

  protected override loop(loop: Loop): void {
    const { graph, settings, iterationsPerPass } = this;
    if (this.strip || !this.isLong(loop) || isCut(graph, loop)) return super.loop(loop);
    const { body } = loop.region;
    const inside = limits.code.mostIterations(graph, body);
    if (inside === Infinity && settings.stripped === 'outer') {
      // The other half of the allowance is for the iteration that is under way.
      const length = Math.min(iterationsPerPass, limits.code.allowanceFor(settings, Infinity) / 2);
      this.inStrips(loop, length, true);
    } else if (inside >= iterationsPerPass && statementsIn(body).some(this.isLong)) {
      // A loop inside gets the strips, and the host drives this one too.
      super.loop(loop);
    } else this.inStrips(loop, iterationsPerPass / (inside + 1), false);
  }

  protected override iteration(loop: Loop): void {
    if (this.strip?.countsAll) this.advance(this.strip.count);
    super.iteration(loop);
  }

  private inStrips(loop: Loop, room: number, countsAll: boolean): void {
    const { emitter, graph } = this;
    const length = Math.max(Math.floor(room), 1);
    const [paused, count]: Cell[] = [{}, {}];
    this.strip = { count, countsAll };
    super.loop(loop, (iterate) => {
      emitter.loop(
        () => {
          emitter.set(count, graph.u32(0));
          emitter.loop(() => {
            emitter.set(paused, graph.with('>=', emitter.get(count)!, length));
            emitter.leaveIf(emitter.get(paused)!);
            emitter.set(paused, graph.false);
            if (!countsAll) this.advance(count);
            iterate();
          });
          emitter.leaveIf(graph.not(emitter.get(paused)!));
        },
        { span: loop.span, strip: countsAll ? 1 : length },
      );
    });
    this.strip = undefined;
  }

  private advance(count: Cell): void {
    this.emitter.set(count, this.graph.with('+', this.emitter.get(count)!, 1));
  }

  private readonly isLong = (statement: Statement): boolean =>
    statement.op === 'loop' && limits.code.mostIterations(this.graph, [statement]) > SHORT;
}

export function stripLoops(kernel: FlatKernel, settings: Settings): FlatKernel {
  return new Stripper(kernel, settings).rewrite(kernel);
}
