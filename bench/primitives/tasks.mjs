// Each primitive on a million u32s: how to run it, and its answer in plain JavaScript.
import { createCompact, createHistogram, createReduce, createScan, createSort } from 'downlevel/primitives';

export const COUNT = 2 ** 20;
export const BINS = 256;
const type = 'u32';

function randomWords(mask, state = mask) {
  return Uint32Array.from({ length: COUNT }, () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state & mask;
  });
}

/** `start(engine, buffers)` gives a function that queues one run, which fills `buffers.output`. */
function simple(create, options) {
  return async (engine, buffers) => {
    const primitive = await create(engine, options);
    return () => primitive.dispatch(buffers);
  };
}

export const TASKS = {
  reduce: {
    inputs: () => ({ input: randomWords(-1) }),
    start: simple(createReduce, { type }),
    javascript: ({ input }) => Uint32Array.of(input.reduce((sum, value) => (sum + value) >>> 0)),
  },
  scan: {
    inputs: () => ({ input: randomWords(-1) }),
    start: simple(createScan, { type }),
    javascript({ input }) {
      const sums = new Uint32Array(COUNT);
      for (let at = 1; at < COUNT; at++) sums[at] = sums[at - 1] + input[at - 1];
      return sums;
    },
  },
  compact: {
    inputs: () => ({ input: randomWords(-1), flags: randomWords(1, 12345) }),
    start: simple(createCompact),
    javascript({ input, flags }) {
      const kept = new Uint32Array(COUNT);
      kept.set(input.filter((_, at) => flags[at]));
      return kept;
    },
  },
  histogram: {
    inputs: () => ({ input: randomWords(BINS - 1) }),
    start: simple(createHistogram, { type, bins: BINS }),
    javascript({ input }) {
      const counts = new Uint32Array(BINS);
      for (const value of input) counts[value]++;
      return counts;
    },
  },
  sort: {
    inputs: () => ({ input: randomWords(-1) }),
    async start(engine, { input, output }) {
      const sort = await createSort(engine, { type });
      return () => {
        output.copyFrom(input);
        sort.dispatch({ keys: output });
      };
    },
    javascript: ({ input }) => input.slice().sort(),
  },
};
