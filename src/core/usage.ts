import { rootOf, walkProgram, type Program, type Value } from '../ir/nodes.js';

/** What a kernel's code does, which may be less than its declarations allow. */
export interface Usage {
  /** The variables whose contents it may depend on. */
  readonly read: ReadonlySet<Value>;
  /** The variables that it may change, if their declarations allow. */
  readonly written: ReadonlySet<Value>;
  readonly hasBarrier: boolean;
}

export function usageOf(program: Program): Usage {
  const usage = { read: new Set<Value>(), written: new Set<Value>(), hasBarrier: false };
  walkProgram(program, (instruction) => {
    const { op, args } = instruction;
    usage.hasBarrier ||= op === 'barrier' || op === 'uniformLoad';
    if (op === 'access' || op === 'arrayLength') return;
    const operation = op === 'texture' || op === 'atomic' ? instruction.operation : '';
    const stores = op === 'store' || operation === 'Store';
    const measures = /^(Dimensions|Num)/.test(operation);
    for (const root of args.map(rootOf)) {
      if (root.op !== 'global' || measures) continue;
      if (!stores) usage.read.add(root);
      // What a called function does through its parameters is not followed, so it may do either.
      if (stores || (op === 'atomic' && operation !== 'Load') || op === 'call') usage.written.add(root);
    }
  });
  return usage;
}
