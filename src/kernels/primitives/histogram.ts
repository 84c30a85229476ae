import type { Engine } from '../../index.js';
import { compilePass } from '../passes.js';
import { readBins } from './bins.js';
import source from './histogram.wgsl';
import { createPrimitive, prefersLongRuns, readType } from './primitive.js';
import { bindInput, withShared } from './shared.js';
import type { Histogram, HistogramOptions } from './types.js';

const MOST_ROWS = 64;
/** Some drivers stop an invocation after 65,535 loop iterations, each of which takes four elements. */
const LONGEST_RUN = 2 ** 17;

/** A power of two, and few enough that adding the rows up costs less than filling them. */
function rowsFor(count: number, bins: number): number {
  return Math.min(2 ** Math.max(Math.floor(Math.log2(count / bins / 4)), 0), MOST_ROWS);
}

/** Counts a buffer's elements into bins of equal width. */
export async function createHistogram(engine: Engine, options: HistogramOptions): Promise<Histogram> {
  const TYPE = readType('createHistogram', options, ['bins', 'min', 'max']);
  const { edges: edgeRanks, constants } = readBins(options);
  const { bins } = options;
  const [mayWorkAlone, mayShareRows] = [prefersLongRuns(engine), engine.abilities.nativeScatter];
  const names = ['addRows', 'countTogether', ...(mayWorkAlone ? ['countAlone'] : [])];
  const [addRows, countTogether, countAlone] = await Promise.all(
    names.map((name) => compilePass(engine, withShared(source), name, { TYPE, ...constants })),
  );
  let hasEdges = false;

  return createPrimitive(engine, { input: {}, output: { length: bins } }, ({ input, output }, count, scratch) => {
    if (!count) return output.clear(0, 4 * bins);
    const edges = scratch.get('edges', bins + 1);
    if (!hasEdges) edges.write(edgeRanks);
    hasEdges = true;
    const rows = mayShareRows ? rowsFor(count, bins) : 1;
    const params = { count, rows, run: 4 * Math.ceil(count / rows / 4) };
    const counters = scratch.get('rows', rows * bins);
    counters.clear();
    const bindings = { ...bindInput(input, scratch), edges, params };
    if (mayWorkAlone && params.run <= LONGEST_RUN) countAlone(rows, { ...bindings, output: counters });
    else countTogether(count, { ...bindings, counters });
    addRows(bins, { input: counters, output, params });
  });
}
