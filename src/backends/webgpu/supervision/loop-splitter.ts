// Takes the bounds checks out of counted loops. It loads only for a kernel that checks a loop's counter against an array.
import type { Bindings } from '../../../core/backend.js';
import type { Program, Value } from '../../../ir/nodes.js';
import { splitCountedLoops } from '../../../ir/passes/split-counted-loops.js';
import { VOUCHED } from '../needs.js';
import { formulaFor, locate } from './estimate-work.js';

/**
 * Gives a test of whether a u32 is at most each of some array lengths, if it comes straight from a binding. The test
 * fails wherever the host cannot be sure.
 */
export function testWithin(limit: Value, lengths: readonly Value[]): ((bindings: Bindings) => boolean) | undefined {
  if (locate(limit)[0].op !== 'global') return undefined;
  const [wanted, ...available] = [limit, ...lengths].map((value) => formulaFor(value, 0));
  return (bindings) => available.every((length) => wanted(bindings) <= length(bindings));
}

export class LoopSplitter {
  /** One for each loop whose limit the host may be able to read. */
  private readonly tests: ((bindings: Bindings) => boolean)[] = [];

  constructor(private readonly program: Program) {
    splitCountedLoops(program, (limit, lengths) => {
      const test = testWithin(limit, lengths);
      if (test) this.tests.push(test);
      return !!test;
    });
  }

  /** Whether there are loops whose limits the host can read, and they all stay within their arrays. */
  staysWithin(bindings: Bindings): boolean {
    return this.tests.length > 0 && this.tests.every((test) => test(bindings));
  }

  split(needs: number): Program {
    return splitCountedLoops(this.program, (limit, lengths) => !!(needs & VOUCHED && testWithin(limit, lengths)));
  }
}
