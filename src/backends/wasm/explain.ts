import type { Explanation } from '../../core/backend.js';
import { locate } from '../../ir/source-errors.js';
import type { Program } from '../../ir/nodes.js';
import type { Compiled, Prepared } from './compile.js';
import type { Machine } from './machine.js';

export function explain(machine: Machine, { source }: Program, prepared: Prepared, compiled: Compiled): Explanation {
  const { abilities, pool, description } = machine;
  const { cooperates, contended } = prepared;
  const { gangSize, threaded, bytes } = compiled;
  const gang = gangSize > 1 ? `${gangSize} invocations at a time, in SIMD vectors` : 'one invocation at a time';
  const threads = threaded && !pool?.failure ? `up to ${abilities.workers + 1} threads` : 'one thread';
  const order = cooperates ? 'each workgroup from barrier to barrier' : 'along each row';
  const notes = [...prepared.notes];
  if (!abilities.simd || !pool) notes.push(`This is ${description}.`);
  if (pool?.failure) notes.push(`Workers have stopped: ${pool.failure}.`);
  if (pool && !threaded) {
    const { line } = locate(source, contended!.start);
    notes.push(
      `It keeps to one thread, since more would spend longer contending for the atomic on line ${line} than they save.`,
    );
  }
  return { passes: [{ name: `run ${order}, ${gang}, on ${threads} (${bytes.length} bytes of WebAssembly)` }], notes };
}
