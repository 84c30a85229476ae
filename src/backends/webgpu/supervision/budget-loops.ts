import type { Span } from '../../../ir/errors.js';
import {
  childBlocks,
  walk,
  type Block,
  type Func,
  type Global,
  type Instruction,
  type Loop,
  type Program,
  type Value,
  type Variable,
} from '../../../ir/nodes.js';
import { VOID } from '../../../ir/types.js';
import { BOOL, Builder, constant, rewriteProgram, U32 } from '../../../ir/passes/rewrite.js';

/** The count goes a little past the budget while nested loops end, and must not wrap. */
const LARGEST_BUDGET = 2 ** 32 - 256;

export interface LoopBudget {
  readonly iterations: number;
  /** The loops that draw on it. Spans name them, since those outlast other passes. */
  readonly loops: readonly Span[];
  /** Is called with a loop's position in `loops`, when that loop finds the budget spent. */
  readonly report: Func;
  /**
   * The shared count is a private variable, which WGSL never takes for uniform. So a loop on which a barrier depends
   * must be ended by a count of its own. It still adds to the shared one, and still reports.
   */
  mustStayUniform(loop: Loop): boolean;
}

/** Makes loops stop once an invocation has spent its budget in them. What it computes after that is garbage. */
export function budgetLoops(program: Program, { iterations, loops, report, mustStayUniform }: LoopBudget): Program {
  const budget = constant(U32, Math.min(iterations, LARGEST_BUDGET));
  const type = { form: 'pointer', space: 'private', access: 'read_write', target: U32 } as const;
  const spent: Global = { op: 'global', name: 'spent iterations', type, span: program.entry.span };
  const ownCounts: Variable[] = [];
  const isPast = (code: Builder, count: Value): Value =>
    code.compute('>', BOOL, code.add('load', U32, [count]), budget);

  const limited = rewriteProgram(program, (node, code) => {
    const { span } = node;
    if (node.op !== 'loop' || !loops.includes(span)) return;
    const counts: Value[] = [spent];
    if (mustStayUniform(node)) {
      ownCounts.push({ op: 'variable', name: 'iterations', type: { ...type, space: 'function' }, args: [], span });
      counts.push(ownCounts[ownCounts.length - 1]);
    }
    const [opening, closing] = [new Builder([], span), new Builder([], span)];
    opening.when(isPast(opening, spent), (past) => {
      past.add('call', VOID, [constant(U32, loops.indexOf(span))], { callee: report });
      if (!counts[1]) past.add('break', VOID, []);
    });
    if (counts[1]) opening.when(isPast(opening, counts[1]), (past) => past.add('break', VOID, []));
    for (const count of counts) {
      closing.add('store', VOID, [
        count,
        closing.compute('+', U32, closing.add('load', U32, [count]), constant(U32, 1)),
      ]);
    }
    const body = [...opening.block, ...node.body];
    return code.keep({ ...node, body, continuing: [...closing.block, ...node.continuing] });
  });

  // Calls refer to these functions by identity, so each is completed in place.
  for (const func of [...limited.functions, limited.entry]) {
    const { span, result } = func;
    const body = func.body as Instruction[];
    // Declared ahead of any enclosing loop, a count is not started afresh by it.
    body.unshift(...ownCounts.filter((count) => uses(func, count)));
    // A loop that could be left only by `return` now has a way out.
    if (result.form !== 'void' && mayRunOffEnd(body)) {
      new Builder(body, span).add('return', VOID, [constant(result)]);
    }
  }
  return { ...limited, globals: [...limited.globals, spent] };
}

/** A `return` that cannot be reached would put a warning in the page's console. */
function mayRunOffEnd(block: Block): boolean {
  const last: Instruction | undefined = block[block.length - 1];
  return last?.op === 'if' || last?.op === 'switch' ? childBlocks(last).some(mayRunOffEnd) : last?.op !== 'return';
}

function uses({ body }: Func, variable: Variable): boolean {
  let found = false;
  walk(body, ({ args }) => (found ||= args.includes(variable)));
  return found;
}
