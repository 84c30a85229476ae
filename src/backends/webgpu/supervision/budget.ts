// Makes the loops that are not proved finite count their iterations. It loads only for a kernel that has one.
import type { Span } from '../../../ir/errors.js';
import { roundUp, sizeOf } from '../../../ir/layout.js';
import { walk, type Func, type Loop, type Program } from '../../../ir/nodes.js';
import { budgetLoops } from '../../../ir/passes/budget-loops.js';
import { VOID } from '../../../ir/types.js';
import { hasBarriers, type Extension } from '../wgsl/assemble.js';
import { FAULT } from './launchers.js';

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
/** Once one invocation has spent its budget, the others need not each spend theirs. */
export function skipAfterFault(program: Program, { limits }: GPUDevice): Extension | undefined {
  const around = (wrap: (body: string) => string, helpers?: string): Extension => ({
    rewrite: (rewritten) => ({ program: rewritten, helpers }),
    wrap: (launcher) => ({ ...launcher, body: wrap(launcher.body) }),
  });
  if (!hasBarriers(program)) return around((body) => `if atomicLoad(&${FAULT}) == 0 { ${body} }`);
  let room = limits.maxComputeWorkgroupStorageSize;
  for (const { type } of program.globals) {
    if (type.form === 'pointer' && type.space === 'workgroup') room -= roundUp(sizeOf(type.target), 16);
  }
  if (room < 16) return undefined;
  const share = `if local_invocation_index == 0 { seen = atomicLoad(&${FAULT}); }`;
  return around((body) => `${share}\n  if workgroupUniformLoad(&seen) == 0 { ${body} }`, 'var<workgroup> seen: u32;');
}
