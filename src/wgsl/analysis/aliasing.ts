// WGSL's alias analysis: a function may not reach one variable by two names if it writes through either.
import { rootOf, walk, type Call, type Func, type Value } from '../../ir/nodes.js';
import { fail } from '../fault.js';
import type { Spend } from '../limits.js';

const READ = 1;
const WRITE = 2;

/** How a function and its callees use each variable and pointer parameter. */
type Uses = Map<Value, number>;

function conflict(first = 0, second = 0): boolean {
  return first > 0 && second > 0 && ((first | second) & WRITE) > 0;
}

/** The roots that a call's pointer arguments lead into, with what the callee does to each. */
function passedUses({ args, callee, span }: Call, calleeUses: Uses): Uses {
  const passed: Uses = new Map();
  args.forEach((arg, i) => {
    if (arg.type.form !== 'pointer') return;
    const root = rootOf(arg);
    const use = calleeUses.get(callee.parameters[i]) ?? 0;
    if (conflict(use, passed.get(root)) || conflict(use, calleeUses.get(root))) {
      fail(`argument ${i + 1} of '${callee.name}' aliases memory that the call also uses, and one use writes`, span);
    }
    passed.set(root, use | (passed.get(root) ?? 0));
  });
  return passed;
}

/** Callees must come first. */
export function checkAliasing(functions: readonly Func[], spend: Spend): void {
  // Only a variable that is passed by pointer somewhere can have two names.
  const passedRoots = new Set<Value>();
  for (const { body } of functions) {
    walk(body, ({ op, args }) => {
      if (op === 'call') for (const arg of args) if (arg.type.form === 'pointer') passedRoots.add(rootOf(arg));
    });
  }

  const summaries = new Map<Func, Uses>();
  for (const func of functions) {
    const uses: Uses = new Map();
    const note = (use: number, root: Value): void => {
      if (root.op === 'parameter' || (root.op === 'global' && passedRoots.has(root)))
        uses.set(root, use | (uses.get(root) ?? 0));
    };
    walk(func.body, (instruction) => {
      const { op, args } = instruction;
      if (op === 'load' || op === 'uniformLoad') note(READ, rootOf(args[0]));
      else if (op === 'store') note(WRITE, rootOf(args[0]));
      else if (op === 'atomic') note(instruction.operation === 'Load' ? READ : WRITE, rootOf(args[0]));
      else if (op === 'call') {
        const calleeUses = summaries.get(instruction.callee)!;
        spend(calleeUses.size, instruction.span);
        passedUses(instruction, calleeUses).forEach(note);
        calleeUses.forEach((use, root) => root.op === 'global' && note(use, root));
      }
    });
    summaries.set(func, uses);
  }
}
