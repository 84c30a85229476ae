// Which control flow a workgroup takes as one, and which values it then has in common.
import { HOST, reachable, type Expr } from '../../../ir/flat/expr.js';
import {
  breaksIn,
  regionsOf,
  statementsIn,
  type Body,
  type FlatKernel,
  type Loop,
  type Statement,
} from '../../../ir/flat/statements.js';

export class Collectives {
  /** Barriers, and what has one inside. WGSL's uniformity rules make a whole workgroup reach these together. */
  private readonly synchronising = new Set<Statement>();
  /** Loops with barriers whose exits depend on values that are not known to be common. Invocations leave one by one. */
  private readonly ragged = new Set<Loop>();
  private readonly common = new Set<Expr>();
  private readonly derived = new Map<Expr, boolean>();
  private changed = false;

  constructor(private readonly kernel: FlatKernel) {
    for (const statement of statementsIn(kernel.body).reverse()) {
      const inside = regionsOf(statement).some(({ body }) => body.some((inner) => this.synchronising.has(inner)));
      if (!inside && statement.op !== 'barrier') continue;
      this.synchronising.add(statement);
      if (statement.op === 'loop') for (const capture of statement.carried) this.common.add(capture);
      if ('results' in statement) for (const capture of statement.results) this.common.add(capture);
    }
    do {
      this.changed = false;
      this.derived.clear();
      this.visit(kernel.body);
    } while (this.changed);
  }

  /** Whether a statement directly within `loop`, or within none, runs once for the workgroup. */
  isCollective(statement: Statement, loop?: Loop): boolean {
    return this.synchronising.has(statement) || (!!loop && !this.isRagged(loop) && breaksIn([statement]).length > 0);
  }

  isRagged(loop: Loop): boolean {
    return this.ragged.has(loop);
  }

  readonly isCommon = (root: Expr): boolean => {
    const { derived } = this;
    const { group } = this.kernel.ids;
    for (const expr of reachable([root], (part) => derived.has(part))) {
      const given = expr.source === HOST || group.includes(expr) || this.common.has(expr);
      derived.set(expr, given || (expr.args.length > 0 && expr.args.every((arg) => derived.get(arg))));
    }
    return derived.get(root)!;
  };

  private restrict(captures: readonly Expr[], ways: readonly (readonly Expr[])[], possible = true): void {
    captures.forEach((capture, i) => {
      if (possible && ways.every((values) => this.isCommon(values[i]))) return;
      if (this.common.delete(capture)) this.changed = true;
    });
  }

  private visit(body: Body, loop?: Loop): void {
    for (const statement of body) {
      if (!this.isCollective(statement, loop)) continue;
      if (statement.op === 'loop') {
        const { carried, initial, region, results } = statement;
        this.visit(region.body, statement);
        this.restrict(carried, [initial, region.values]);
        const exits = breaksIn(region.body).map(({ values }) => values);
        this.restrict(results, exits, !this.isRagged(statement));
      } else if (statement.op === 'if') {
        if (!this.synchronising.has(statement) && !this.isCommon(statement.condition)) {
          this.ragged.add(loop!);
          this.changed = true;
        }
        for (const side of regionsOf(statement)) this.visit(side.body, loop);
        this.restrict(statement.results, [statement.accept.values, statement.reject.values]);
      }
    }
  }
}
