import type { Bindings, Buffer, Engine } from '../../index.js';
import { compilePass, type Pass } from '../passes.js';
import type { Scratch } from '../scratch.js';
import { readBins } from './bins.js';
import source from './histogram.wgsl';
import { createPrimitive, prefersLongRuns, readType } from './primitive.js';
import { bindInput, withShared } from './shared-wgsl.js';
import slicedSource from './sliced-histogram.wgsl';
import type { Histogram, HistogramOptions } from './types.js';

const MOST_ROWS = 64;
/** Some drivers stop an invocation after 65,535 loop iterations, each of which takes four elements. */
const LONGEST_RUN = 2 ** 17;
/** As in sliced-histogram.wgsl. */
const SLICED = { mostBins: 256, binsPerTally: 16, slicesPerBlock: 7, sliceLength: 32, sliceWords: 12 };

type Compile = (entryPoint: string) => Promise<Pass>;
/** Queues the counting, and gives the rows that are left to add up. */
type Counter = (bindings: Bindings, count: number, scratch: Scratch) => { counters: Buffer; rows: number };

/** A power of two, and few enough that adding the rows up costs less than filling them. */
function rowsFor(count: number, bins: number): number {
  return Math.min(2 ** Math.max(Math.floor(Math.log2(count / bins / 4)), 0), MOST_ROWS);
}

async function compileCounter(engine: Engine, compile: Compile, bins: number): Promise<Counter> {
  const { nativeScatter } = engine.abilities;
  const [countTogether, countAlone] = await Promise.all([
    compile('countTogether'),
    prefersLongRuns(engine) ? compile('countAlone') : undefined,
  ]);
  return (bindings, count, scratch) => {
    const rows = nativeScatter ? rowsFor(count, bins) : 1;
    const params = { count, rows, run: 4 * Math.ceil(count / rows / 4) };
    const counters = scratch.get('rows', rows * bins);
    counters.clear();
    if (countAlone && params.run <= LONGEST_RUN) countAlone(rows, { ...bindings, output: counters, params });
    else countTogether(count, { ...bindings, counters, params });
    return { counters, rows };
  };
}

async function compileSlicedCounter(compile: Compile, rowLength: number): Promise<Counter> {
  const [slice, tally, widen] = await Promise.all(['slice', 'tally', 'widen'].map(compile));
  const talliesPerBlock = rowLength / SLICED.binsPerTally;
  return (bindings, count, scratch) => {
    const blocks = Math.ceil(count / SLICED.sliceLength / SLICED.slicesPerBlock);
    const params = { count, rows: blocks, run: Math.ceil(Math.sqrt(blocks)) };
    const rows = Math.ceil(blocks / params.run);
    const slices = scratch.get('slices', blocks * SLICED.slicesPerBlock * SLICED.sliceWords);
    const tallies = scratch.get('tallies', (blocks * rowLength) / 4);
    const counters = scratch.get('rows', rows * rowLength);
    slice(blocks * SLICED.slicesPerBlock, { ...bindings, newSlices: slices, params });
    tally(blocks * talliesPerBlock, { slices, newTallies: tallies, params });
    widen((rows * rowLength) / 4, { tallies, newTallies: counters, params });
    return { counters, rows };
  };
}

/** Counts a buffer's elements into bins of equal width. */
export async function createHistogram(engine: Engine, options: HistogramOptions): Promise<Histogram> {
  const TYPE = readType('createHistogram', options, ['bins', 'min', 'max']);
  const { edges: edgeRanks, constants } = readBins(options);
  const { bins } = options;
  const isSliced = !engine.abilities.nativeScatter && bins <= SLICED.mostBins;
  const ROW = isSliced ? SLICED.binsPerTally * Math.ceil(bins / SLICED.binsPerTally) : bins;
  const compile: Compile = (name) =>
    compilePass(engine, withShared(`${source}\n${slicedSource}`), name, { TYPE, ROW, ...constants });
  const [addRows, countIntoRows] = await Promise.all([
    compile('addRows'),
    isSliced ? compileSlicedCounter(compile, ROW) : compileCounter(engine, compile, bins),
  ]);

  return createPrimitive(engine, { input: {}, output: { length: bins } }, ({ input, output }, count, scratch) => {
    if (!count) return output.clear(0, 4 * bins);
    const edges = scratch.get('edges', bins + 1);
    edges.write(edgeRanks);
    const { counters, rows } = countIntoRows({ ...bindInput(input, scratch), edges }, count, scratch);
    addRows(bins, { input: counters, output, params: { count, rows, run: 0 } });
  });
}
