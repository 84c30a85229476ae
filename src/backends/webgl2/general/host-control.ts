// Decides which of a kernel's control flow the host must drive, and which values it can keep for itself.
import { HOST, type Expr } from '../../../ir/flat/expr.js';
import { breaksIn, regionsOf, type Body, type FlatKernel, type Statement } from '../../../ir/flat/statements.js';
import { isCut } from '../plan/cuts.js';

export interface HostControl {
  /** The statements that cannot run inside one pass, or that leave a loop that cannot. */
  readonly driven: ReadonlySet<Statement>;
  /** The captures that the host keeps, each with the leaf that stands for it there. */
  readonly kept: ReadonlyMap<Expr, Expr>;
  /** The expression with those leaves in place of their captures. */
  readonly translate: (expr: Expr) => Expr;
  /** Whether all the invocations that run a loop's body leave it together. */
  readonly leavesTogether: (body: Body) => boolean;
}

export function hostControlOf({ graph, body: whole }: FlatKernel): HostControl {
  const driven = new Set<Statement>();
  const kept = new Map<Expr, Expr>();
  let translated: Map<Expr, Expr>;
  const translate = (expr: Expr): Expr => graph.substitute(expr, translated);
  const isUniform = (expr: Expr): boolean => translate(expr).source === HOST;

  function leavesTogether(body: Body): boolean {
    return body.every(
      (statement) =>
        statement.op !== 'if' ||
        !breaksIn([statement]).length ||
        (isUniform(statement.condition) && regionsOf(statement).every((side) => leavesTogether(side.body))),
    );
  }

  /** Starts from the hope that the host keeps every capture of what it drives. */
  function mark(body: Body): boolean {
    for (const statement of body) {
      const { op } = statement;
      if (op === 'load' || op === 'store' || (op === 'loop' && !isCut(graph, statement))) continue;
      const inside = regionsOf(statement).filter((region) => mark(region.body));
      if (op === 'if' && !inside.length) continue;
      driven.add(statement);
      const captures =
        op === 'loop' ? [...statement.results, ...statement.carried] : op === 'if' ? statement.results : [];
      for (const capture of captures) {
        if (capture.kind !== 'f32') kept.set(capture, graph.leaf(`kept ${capture.id}`, HOST, capture.kind));
      }
    }
    return body.some((statement) => driven.has(statement));
  }

  function giveUpDivergent(
    captures: readonly Expr[],
    together: boolean,
    sources: readonly { values: readonly Expr[] }[],
  ): void {
    captures.forEach((capture, i) => {
      if (!together || !sources.every(({ values }) => isUniform(values[i]))) kept.delete(capture);
    });
  }

  mark(whole);
  for (let size = -1; size !== kept.size;) {
    size = kept.size;
    translated = new Map(kept);
    for (const statement of driven) {
      if (statement.op === 'if')
        giveUpDivergent(statement.results, isUniform(statement.condition), regionsOf(statement));
      if (statement.op !== 'loop') continue;
      const { carried, initial, region, results } = statement;
      // Those that have left no longer care about a carried value, so it need only be uniform among the rest.
      giveUpDivergent(carried, true, [{ values: initial }, region]);
      giveUpDivergent(results, leavesTogether(region.body), breaksIn(region.body));
    }
  }
  return { driven, kept, translate, leavesTogether };
}
