// What a kernel's loops cost. Those of a few rounds, fixed in the source, as in a reduction or a blur, need no supervision.
import {
  childBlocks,
  type Block,
  type Func,
  type Instruction,
  type Loop,
  type Program,
  type Value,
} from '../../ir/nodes.js';
import { accessesAt, constantOf, findCounters, lengthOf, startOf } from '../../ir/passes/loop-counters.js';
import { findUnprovedLoops } from '../../ir/passes/unproved-loops.js';
import { typeName } from '../../ir/types.js';

/** A longer kernel would soon need its supervised shader as well, so it has only that. */
const MOST_OPERATIONS = 2000;

/** Counts the operations of one invocation. `roundsOf` says how a loop's rounds depend on what a dispatch is given. */
export function costModel<Given>(
  { functions, entry }: Program,
  roundsOf: (loop: Loop, previous: Instruction | undefined) => (given: Given) => number,
): (given: Given) => number {
  /** What each function costs in the dispatch in hand. Callees come first. */
  const costs = new Map<Func, number>();

  function modelOf(block: Block): (given: Given) => number {
    let fixed = 0;
    const terms: ((given: Given) => number)[] = [];
    const add = (node: Instruction, index: number, siblings: Block): void => {
      const children = childBlocks(node).flat();
      fixed++;
      if (node.op === 'call') terms.push(() => costs.get(node.callee)!);
      if (node.op !== 'loop') return children.forEach(add);
      const [rounds, each] = [roundsOf(node, siblings[index - 1]), modelOf(children)];
      terms.push((given) => rounds(given) * each(given));
    };
    block.forEach(add);
    return (given) => terms.reduce((sum, term) => sum + term(given), fixed);
  }

  const models = [...functions, entry].map((func) => [func, modelOf(func.body)] as const);
  return (given) => {
    for (const [func, model] of models) costs.set(func, model(given));
    return costs.get(entry)!;
  };
}

/** A constant that a u32 cannot pass, as in `min(n, 8)` or `i % 4`. */
function ceilingOf(value: Value): number | undefined {
  return value.op === 'compute' && ['min', '%', '&'].includes(value.operation) ? constantOf(value.args[1]) : undefined;
}

/** For a loop that is proved finite. Gives NaN unless constants bound how often it goes round. */
function fixedRounds(loop: Loop, previous: Instruction | undefined): number {
  // With a counter on each side of the test, neither limit is a constant.
  const [counter] = findCounters(loop);
  const { operation, args, type } = counter.update;
  // Supervision gives a loop along a buffer a copy without checks.
  if (accessesAt(loop, counter).some(({ args: [array] }) => lengthOf(array) === 0)) return NaN;
  const countsUp = operation === '+' && typeName(type) === 'u32';
  const start = startOf(counter, previous) ?? (countsUp ? 0 : NaN);
  const limit = constantOf(counter.limit) ?? (countsUp ? ceilingOf(counter.limit) : undefined);
  const distance = Math.abs((limit ?? NaN) - start);
  return 1 + (operation === '+' || operation === '-' ? distance / constantOf(args[1])! : Math.log2(distance + 1));
}

/** About the most operations that an invocation does, if its loops are all short. */
export function operationsWithShortLoops(program: Program): number | undefined {
  if (findUnprovedLoops(program).size) return undefined;
  const operations = costModel<void>(program, (loop, previous) => () => fixedRounds(loop, previous))();
  return operations <= MOST_OPERATIONS ? operations : undefined;
}
