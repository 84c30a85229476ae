import { Emitter } from './emitter.js';
import { isApply, type Expr } from './expr.js';
import type { Graph } from './graph.js';
import { Rewriter } from './rewriter.js';
import { exitCondition, type FlatKernel, type Loop, type Update } from './statements.js';

/** The one update that does all that the loop does, if the loop retries a compare-exchange until it has added a float. */
function asFloatAddition(graph: Graph, loop: Loop): Update | undefined {
  const { body, values: next } = loop.region;
  const [swap, ...otherUpdates] = body.filter((statement) => statement.op === 'update');
  const [test, ...otherTests] = body.filter((statement) => statement.op !== 'update' && statement.op !== 'load');
  const exit = test && exitCondition(test);
  if (swap?.operation !== 'CompareExchangeWeak' || !exit || otherUpdates.length || otherTests.length) return undefined;
  const steady = (expr: Expr): boolean => expr.level < loop.level;
  const [[replacement, expected], [old], [address]] = [swap.values, swap.results, swap.address];
  if (!old || loop.results.length || !steady(address) || !steady(swap.valid)) return undefined;

  const reloaded = body.some(
    (load) =>
      load.op === 'load' && load.memory === swap.memory && load.address[0] === address && load.results[0] === expected,
  );
  if (!reloaded && next[loop.carried.indexOf(expected)] !== old) return undefined;

  const matched = graph.apply('==', old, expected);
  const succeeded = (condition: Expr): boolean =>
    condition === matched || condition === graph.all([swap.valid, matched]);
  const flagged = loop.carried.some((flag, i) => {
    if (exit === flag) return loop.initial[i] === graph.false && succeeded(next[i]);
    return exit === graph.not(flag) && loop.initial[i] === graph.true && succeeded(graph.not(next[i]));
  });
  if (!(body.indexOf(test) > body.indexOf(swap) ? succeeded(exit) : flagged)) return undefined;

  const sum = graph.apply('asF32', replacement);
  const seen = graph.apply('asF32', expected);
  const added = isApply(sum, '+') && sum.args[1] === seen ? sum.args[0] : sum.args[0] === seen && sum.args[1];
  if (!added || !steady(added) || !(isApply(sum, '+') || isApply(sum, '-'))) return undefined;
  const amount = isApply(sum, '-') ? graph.apply('negate', added) : added;
  return { ...swap, operation: 'AddFloat', values: [amount], results: [] };
}

class FloatAdder extends Rewriter {
  protected override loop(loop: Loop): void {
    const addition = asFloatAddition(this.graph, loop);
    if (addition) this.statement(addition);
    else super.loop(loop);
  }
}

/** WGSL has no atomic float addition, so kernels retry. Taken literally, that needs a round for each contender. */
export function addFloats(kernel: FlatKernel): FlatKernel {
  return new FloatAdder(new Emitter(kernel.graph)).rewrite(kernel);
}
