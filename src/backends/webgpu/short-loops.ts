// Loops of a few rounds, fixed in the source, as in a reduction or a blur, need no supervision. This loads for any kernel
// with loops, to tell them from the rest.
import { childBlocks, walk, type Block, type Func, type Instruction, type Loop, type Program } from '../../ir/nodes.js';
import { constantOf, findCounters } from '../../ir/passes/loop-counters.js';
import { findUnprovedLoops } from '../../ir/passes/unproved-loops.js';

export { isCounter } from './wgsl/for-loops.js';

/** A longer kernel would soon need its supervised shader as well, so it has only that. */
const MOST_OPERATIONS = 2000;

/** For a loop that is proved finite. Gives NaN unless constants say how often it goes round. */
function roundsOf(loop: Loop, previous: Instruction | undefined): number {
  // With a counter on each side of the test, neither limit is a constant.
  const [{ variable, limit, update }] = findCounters(loop);
  const [start, end, step] = [variable.args[0], limit, update.args[1]].map((value) => constantOf(value) ?? NaN);
  // Supervision gives a loop along a buffer a copy without checks.
  let walksBuffer = false;
  walk([loop], ({ op, args: [array, index] }) => {
    if (op !== 'access' || index.op !== 'load' || index.args[0] !== variable || array.type.form !== 'pointer') return;
    walksBuffer ||= array.type.target.form === 'array' && !array.type.target.count;
  });
  if (walksBuffer || variable !== previous) return NaN;
  const divides = update.operation === '/' || update.operation === '>>';
  return 1 + (divides ? Math.log2(Math.abs(start) + 1) : Math.abs((end - start) / step));
}

/** About the most operations that an invocation does, if its loops are all short. */
export function operationsWithShortLoops(program: Program): number | undefined {
  if (findUnprovedLoops(program).size) return undefined;
  const costs = new Map<Func, number>();
  const costOf = (block: Block): number =>
    block.reduce((sum, node, index) => {
      const inner = node.op === 'call' ? costs.get(node.callee)! : costOf(childBlocks(node).flat());
      return sum + 1 + (node.op === 'loop' ? roundsOf(node, block[index - 1]) * inner : inner);
    }, 0);
  // Callees come first.
  for (const func of program.functions) costs.set(func, costOf(func.body));
  const operations = costOf(program.entry.body);
  return operations <= MOST_OPERATIONS ? operations : undefined;
}
