// The sort for a GPU, and for any backend on which scattered stores are costly.
import type { Bindings, Engine } from '../../index.js';
import { compilePass } from '../passes.js';
import source from './merge-sort.wgsl';
import type { Sorter } from './sort.js';
import { bindInput, withShared } from './shared-wgsl.js';

/** As in merge-sort.wgsl. */
const TILE = 16;
const ENTRY_POINTS = ['beginKeys', 'beginPairs', 'split', 'mergeKeys', 'mergePairs', 'finish'];

export async function compileMergeSort(engine: Engine, TYPE: number): Promise<Sorter> {
  const [beginKeys, beginPairs, split, mergeKeys, mergePairs, finish] = await Promise.all(
    ENTRY_POINTS.map((name) => compilePass(engine, withShared(source), name, { TYPE })),
  );

  return ({ keys, values }, count, scratch) => {
    const quads = Math.ceil(count / 4);
    const tiles = Math.ceil(quads / TILE);
    const splits = scratch.get('splits', tiles);
    const keyLists = [0, 1].map((side) => scratch.get(`keys ${side}`, count));
    const valueLists = values && [0, 1].map((side) => scratch.get(`values ${side}`, count));
    const whole = { byteLength: 4 * count };

    /** Binds the lists for one pass, which reads the first of each and writes the second. Then they change places. */
    function turn(run: number): Bindings {
      const bindings = { keys: keyLists[0], mergedKeys: keyLists[1], splits, params: { count, run } };
      keyLists.reverse();
      valueLists?.reverse();
      return valueLists ? { ...bindings, values: valueLists[1], mergedValues: valueLists[0] } : bindings;
    }

    valueLists?.[0].copyFrom(values!, whole);
    (values ? beginPairs : beginKeys)(quads, { ...turn(0), ...bindInput(keys, scratch) });
    for (let run = 1; run < quads; run *= 2) {
      if (2 * run > TILE) split(tiles, { keys: keyLists[0], output: splits, params: { count, run } });
      (values ? mergePairs : mergeKeys)(quads, turn(run));
    }
    finish(quads, { keys: keyLists[0], output: keys, params: { count, run: 0 } });
    values?.copyFrom(valueLists![0], whole);
  };
}
