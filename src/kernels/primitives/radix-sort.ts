// The sort for a CPU: four passes, each of which counts a byte's digits, scans the counts and moves every key once.
import type { Engine } from '../../index.js';
import { compilePass } from '../passes.js';
import source from './radix-sort.wgsl';
import { compileScanner } from './scan.js';
import type { Sorter } from './sort.js';
import { bindInput, withShared } from './shared-wgsl.js';

const DIGITS = 256;
/** Enough blocks to share among threads. A block's counters cost as much as 256 keys, so it has several times that. */
const BLOCKS = 64;
const SHORTEST_BLOCK = 1040;
/** Some drivers stop an invocation after 65,535 loop iterations. */
const LONGEST_BLOCK = 32_784;
/** In a column this tall, `wasm` runs invocations one at a time. Those with no block end at once. */
const FEWEST_ROWS = 256;

/** An odd number of cache lines, so that neighbouring invocations do not compete for the same place in the cache. */
function blockLengthFor(count: number): number {
  return Math.min(Math.max(16 * (Math.ceil(count / BLOCKS / 16) | 1), SHORTEST_BLOCK), LONGEST_BLOCK);
}

export async function compileRadixSort(engine: Engine, TYPE: number): Promise<Sorter> {
  const [scan, tally, moveKeys, movePairs] = await Promise.all([
    compileScanner(engine),
    compilePass(engine, withShared(source), 'tally', { TYPE }),
    compilePass(engine, withShared(source), 'moveAll', { TYPE }),
    compilePass(engine, withShared(source), 'moveAll', { TYPE, HAS_VALUES: true }),
  ]);

  return (lists, count, scratch) => {
    const blockLength = blockLengthFor(count);
    const blocks = Math.ceil(count / blockLength);
    const rows = Math.max(blocks, FEWEST_ROWS);
    const [tallies, starts] = ['tallies', 'starts'].map((name) => scratch.get(name, DIGITS * blocks));
    const spare = { keys: scratch.get('keys', count), values: lists.values && scratch.get('values', count) };
    for (let byte = 0; byte < 4; byte++) {
      const [from, to] = byte % 2 ? [spare, lists] : [lists, spare];
      const params = { count, blockLength, blocks, shift: 8 * byte };
      const bindings = { ...bindInput(from.keys, scratch), params };
      tally(rows, { ...bindings, tallies });
      scan(tallies, starts, DIGITS * blocks, scratch);
      // Without values, their variables are bound to anything that fits.
      const pairs = { values: from.values ?? starts, movedValues: to.values ?? tallies };
      (from.values ? movePairs : moveKeys)(rows, { ...bindings, ...pairs, starts, output: to.keys });
    }
  };
}
