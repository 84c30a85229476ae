import { Emitter, type Cell } from './emitter.js';
import type { Expr } from './expr.js';
import type { Graph } from './graph.js';
import { Rewriter } from './rewriter.js';
import type { Body, Loop } from './statements.js';

class Limiter extends Rewriter {
  readonly spent: Cell = {};

  constructor(
    graph: Graph,
    private readonly allowance: Expr,
  ) {
    super(new Emitter(graph));
    this.emitter.set(this.spent, graph.u32(0));
  }

  get exhausted(): Expr {
    return this.graph.apply('<', this.allowance, this.emitter.get(this.spent)!);
  }

  protected override iteration(loop: Loop): void {
    const { emitter } = this;
    emitter.set(this.spent, this.graph.with('+', emitter.get(this.spent)!, 1));
    emitter.leaveIf(this.exhausted);
    super.iteration(loop);
  }
}

/**
 * Makes all loops stop once they have together run `allowance` iterations. Gives the new code, what stands in it for
 * each old expression, and whether they were stopped, in which case every other result is garbage.
 */
export function limitLoops(
  graph: Graph,
  body: Body,
  allowance: Expr,
): { body: Body; map: (expr: Expr) => Expr; exhausted: Expr } {
  const limiter = new Limiter(graph, allowance);
  limiter.copy(body);
  return { body: limiter.emitter.body, map: limiter.map, exhausted: limiter.exhausted };
}
