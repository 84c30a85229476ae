import { conjunctsOf } from './emitter.js';
import { isApply, type Expr } from './expr.js';
import type { Graph } from './graph.js';
import { makeDomain, Ranges } from './ranges.js';

/**
 * Whether some facts prove a condition. Beyond ranges, it knows the guard of a ragged last tile: `base + x < limit`
 * follows from `base < limit` and `x < limit - base`, or `x < min(size, limit - base)`, since then nothing wraps.
 */
export function isImplied(graph: Graph, facts: readonly Expr[], condition: Expr): boolean {
  const ranges = new Ranges(makeDomain(graph, new Map()));
  facts.forEach((fact) => ranges.assume(fact));
  const isBelow = (expr: Expr): boolean => isApply(expr, '<') && expr.args[0].kind === 'u32';
  const isWithinRest = ({ args: [sum, limit] }: Expr): boolean =>
    facts.filter(isBelow).some(({ args: [x, bound] }) =>
      (isApply(bound, 'min') ? bound.args : [bound]).some((rest) => {
        if (!isApply(rest, '-') || rest.args[0] !== limit) return false;
        const [, base] = rest.args;
        const gap = ranges.valuesOf(graph.apply('-', sum, graph.apply('+', base, x)));
        return gap.every((end) => end === 0) && ranges.truthOf(graph.apply('<', base, limit));
      }),
    );
  return conjunctsOf(graph, condition).every((part) => ranges.truthOf(part) ?? (isBelow(part) && isWithinRest(part)));
}
