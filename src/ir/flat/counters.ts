import { isApply, splitOffset, type Expr } from './expr.js';
import type { Graph } from './graph.js';
import { exitCondition, type Loop } from './statements.js';

/** An integer that each iteration of a loop raises by the same step. */
export interface Counter {
  readonly capture: Expr;
  readonly initial: Expr;
  readonly step: Expr;
}

function unbound(expr: Expr): Expr {
  return expr.op === 'bounded' ? unbound(expr.args[0]) : expr;
}

export function countersOf(graph: Graph, loop: Loop): Counter[] {
  return loop.carried.flatMap((capture, i) => {
    const [base, offset] = splitOffset(loop.region.values[i]);
    if (!base || (capture.kind !== 'u32' && capture.kind !== 'i32')) return [];
    const terms = isApply(base, '+') ? base.args : [base];
    const [rest = graph.constant(0, capture), ...more] = terms.filter((term) => unbound(term) !== capture);
    const steady = terms.some((term) => unbound(term) === capture) && !more.length && rest.level < loop.level;
    return steady ? [{ capture, initial: loop.initial[i], step: graph.with('+', rest, offset) }] : [];
  });
}

/** For a loop that opens by leaving unless `counter < limit`, the counter and a bound on it past that test. */
export function boundedCounter(
  graph: Graph,
  loop: Loop,
): { capture: Expr; max: number; advances: boolean } | undefined {
  const exit = loop.region.body.length ? exitCondition(loop.region.body[0]) : undefined;
  const stays = exit && graph.not(exit);
  if (!stays || !isApply(stays, '<') || stays.args[1].max >= 2 ** 30) return undefined;
  const counter = countersOf(graph, loop).find(({ capture }) => capture === stays.args[0]);
  // A signed counter must never be negative.
  const natural = counter && (counter.capture.kind === 'u32' || counter.initial.max + counter.step.max < 2 ** 30);
  if (!natural) return undefined;
  const advances = counter.step.op === 'constant' && counter.step.value > 0 && counter.step.max < 2 ** 30;
  return { capture: counter.capture, max: Math.max(stays.args[1].max - 1, 0), advances };
}
