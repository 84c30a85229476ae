// Decides which of a kernel's control flow the host must drive, and which values it can keep for itself.
import { HOST, type Expr } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { breaksIn, regionsOf, type Body, type If, type Loop, type Statement } from '../../../ir/flat/statements.js';
import { heavy } from '../parts.js';

export class HostControl {
  private readonly driven = new Set<Statement>();
  /** The captures that the host keeps, each with the leaf that stands for it there. */
  readonly kept = new Map<Expr, Expr>();
  private translated = new Map<Expr, Expr>();

  constructor(
    private readonly graph: Graph,
    body: Body,
  ) {
    this.mark(body);
    const constructs = [...this.driven].filter(
      (statement): statement is If | Loop => statement.op === 'if' || statement.op === 'loop',
    );
    for (const construct of constructs) {
      for (const capture of [...construct.results, ...(construct.op === 'loop' ? construct.carried : [])]) {
        if (capture.kind !== 'f32') this.kept.set(capture, graph.leaf(`kept ${capture.id}`, HOST, capture.kind));
      }
    }
    // Start from the hope that it keeps them all, and give up each that depends on something else.
    for (let size = -1; size !== this.kept.size;) {
      size = this.kept.size;
      this.translated = new Map(this.kept);
      for (const construct of constructs) this.giveUpDivergent(construct);
    }
  }

  /** Whether a statement cannot run inside one pass, or leaves a loop that cannot. */
  drives(statement: Statement): boolean {
    return this.driven.has(statement);
  }

  /** The expression with the host's leaves in place of the captures that it keeps. */
  translate(expr: Expr): Expr {
    return this.graph.substitute(expr, this.translated);
  }

  isUniform(expr: Expr): boolean {
    return this.translate(expr).source === HOST;
  }

  /** Whether all the invocations that run a loop's body leave it together. */
  leavesTogether(body: Body): boolean {
    return body.every(
      (statement) =>
        statement.op !== 'if' ||
        !breaksIn([statement]).length ||
        (this.isUniform(statement.condition) && regionsOf(statement).every((side) => this.leavesTogether(side.body))),
    );
  }

  private mark(body: Body): boolean {
    for (const statement of body) {
      const { op } = statement;
      if (op === 'loop' && heavy.code.fitsOnePass(this.graph, statement)) continue;
      const inside = regionsOf(statement).map((region) => this.mark(region.body));
      if (inside.includes(true) || (op !== 'if' && op !== 'load' && op !== 'store')) this.driven.add(statement);
    }
    return body.some((statement) => this.driven.has(statement));
  }

  private giveUpDivergent(construct: If | Loop): void {
    const require = (captures: readonly Expr[], together: boolean, sources: (readonly Expr[])[]): void =>
      captures.forEach((capture, i) => {
        if (!together || !sources.every((values) => this.isUniform(values[i]))) this.kept.delete(capture);
      });
    if (construct.op === 'if')
      return require(construct.results, this.isUniform(construct.condition), regionsOf(construct).map(
        ({ values }) => values,
      ));
    const { body, values } = construct.region;
    // Those that have left no longer care about a carried value, so it need only be uniform among the rest.
    require(construct.carried, true, [construct.initial, values]);
    require(construct.results, this.leavesTogether(body), breaksIn(body).map((exit) => exit.values));
  }
}
