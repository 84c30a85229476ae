import { reachable, type Expr } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import type { Body, Region, Statement } from '../../../ir/flat/statements.js';

/** Copies flat code with its control flow as it is, which costs far less than a `Rewriter`. A pass overrides a hook. */
export class Copier {
  constructor(
    protected readonly graph: Graph,
    protected readonly done = new Map<Expr, Expr>(),
  ) {}

  readonly map = (root: Expr): Expr => {
    const { done } = this;
    if (done.has(root)) return done.get(root)!;
    for (const expr of reachable([root], (part) => done.has(part) || this.settle(part))) {
      const args = expr.args.map((arg) => done.get(arg)!);
      done.set(
        expr,
        this.rewrite(args.every((arg, i) => arg === expr.args[i]) ? expr : this.rebuild(expr, args), expr),
      );
    }
    return done.get(root)!;
  };

  copy(body: Body): Statement[] {
    return body.flatMap((statement) => this.statement(statement));
  }

  /** May put in `done` what stands for an expression, without looking into it, and then gives true. */
  protected settle(_expr: Expr): boolean {
    return false;
  }

  /** Sees each expression once its arguments have been mapped. */
  protected rewrite(expr: Expr, _original: Expr): Expr {
    return expr;
  }

  /** Gives what the copy of a statement captures. */
  protected define(captures: readonly Expr[]): readonly Expr[] {
    return captures;
  }

  protected region({ body, values }: Region): Region {
    return { body: this.copy(body), values: values.map(this.map) };
  }

  protected statement(statement: Statement): Statement | Statement[] {
    const { map } = this;
    switch (statement.op) {
      case 'barrier':
        return statement;
      case 'break':
        return { op: 'break', values: statement.values.map(map) };
      case 'if':
        return {
          op: 'if',
          condition: map(statement.condition),
          accept: this.region(statement.accept),
          reject: this.region(statement.reject),
          results: this.define(statement.results),
        };
      case 'loop':
        return {
          ...statement,
          initial: statement.initial.map(map),
          carried: this.define(statement.carried),
          region: this.region(statement.region),
          results: this.define(statement.results),
        };
      default:
        return {
          ...statement,
          address: statement.address.map(map),
          valid: map(statement.valid),
          ...('values' in statement && { values: statement.values.map(map) }),
          ...('results' in statement && { results: this.define(statement.results) }),
        };
    }
  }

  private rebuild(expr: Expr, args: Expr[]): Expr {
    return expr.op === 'apply' ? this.graph.apply(expr.primitive, ...args) : this.graph.substitute(expr, this.done);
  }
}
