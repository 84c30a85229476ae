import { rootOf, walk, type Program, type Value } from '../nodes.js';

/** What a program does with its variables, through any pointer. */
export interface Usage {
  readonly written: ReadonlySet<Value>;
  /** Those indexed by a value that is not a constant. */
  readonly indexed: ReadonlySet<Value>;
}

export function findUsage(program: Program): Usage {
  const written = new Set<Value>();
  const indexed = new Set<Value>();
  // Callees come first, so a call can pass on what its callee does with each parameter.
  for (const { body } of [...program.functions, program.entry]) {
    walk(body, (instruction) => {
      const { op, args } = instruction;
      const writes = op === 'store' || (op === 'atomic' && instruction.operation !== 'Load');
      if (writes || (op === 'texture' && instruction.operation === 'Store')) written.add(rootOf(args[0]));
      if (op === 'access' && args[1].op !== 'constant') indexed.add(rootOf(args[0]));
      if (op !== 'call') return;
      instruction.callee.parameters.forEach((parameter, i) => {
        for (const set of [written, indexed]) if (set.has(parameter)) set.add(rootOf(args[i]));
      });
    });
  }
  return { written, indexed };
}
