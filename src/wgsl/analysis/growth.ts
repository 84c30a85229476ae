import { childBlocks, type Block, type Func } from '../../ir/nodes.js';
import { checkLimit, MAX_CALL_DEPTH, MAX_INLINED_INSTRUCTIONS } from '../limits.js';

interface Growth {
  depth: number;
  size: number;
}

/** Rejects a program that would be too deep or too large with every call inlined. Callees must come first. */
export function checkGrowth(functions: readonly Func[]): void {
  const inlined = new Map<Func, Growth>();

  function measure(block: Block): Growth {
    const total = { depth: 1, size: block.length };
    for (const instruction of block) {
      const inner =
        instruction.op === 'call' ? [inlined.get(instruction.callee)!] : childBlocks(instruction).map(measure);
      for (const { depth, size } of inner) {
        total.depth = Math.max(total.depth, depth + 1);
        total.size += size;
      }
    }
    return total;
  }

  for (const func of functions) {
    const growth = measure(func.body);
    checkLimit(growth.depth, MAX_CALL_DEPTH, `the nesting of calls and blocks in '${func.name}'`, func.span);
    checkLimit(
      growth.size,
      MAX_INLINED_INSTRUCTIONS,
      `the number of instructions in '${func.name}' once inlined`,
      func.span,
    );
    inlined.set(func, growth);
  }
}
