// Makes the loops that are not proved finite count their iterations. It loads only for a kernel that has one.
import type { Span } from '../../../ir/errors.js';
import { walk, type Func, type Loop } from '../../../ir/nodes.js';
import { budgetLoops } from '../../../ir/passes/budget-loops.js';
import { VOID } from '../../../ir/types.js';
import { hasBarriers, type Extension } from '../wgsl/assemble.js';

function waitsAtBarrier(loop: Loop): boolean {
  const seen = new Set<Func>();
  let found = false;
  const visit: Parameters<typeof walk>[1] = (node) => {
    found ||= node.op === 'barrier' || node.op === 'uniformLoad';
    if (node.op === 'call' && !seen.has(node.callee)) walk((seen.add(node.callee), node.callee.body), visit);
  };
  walk([loop], visit);
  return found;
}

/** With `isCautious`, any loop of a kernel with barriers is taken to work out a value on which they depend. */
export function budgetExtension(loops: readonly Span[], iterations: number, isCautious: boolean): Extension {
  return {
    rewrite(program) {
      const report: Func = { name: 'report', parameters: [], result: VOID, body: [], span: program.entry.span };
      const mustStayUniform = isCautious && hasBarriers(program) ? () => true : waitsAtBarrier;
      return { program: budgetLoops(program, { iterations, loops, report, mustStayUniform }) };
    },
  };
}
