import { expect } from 'chai';
import { createCompact, createReduce, createScan, createSort } from '../../../src/kernels/primitives/index.js';
import { useEngine } from '../../support/backends.mjs';
import { kernelOver, wordsOf } from '../../support/small-kernels.mjs';

const COUNT = 5000;

/** How to make each, its operands, and the first word of its result for the numbers from `COUNT` down. */
const PRIMITIVES = {
  sort: [(engine) => createSort(engine, { type: 'u32' }), (input) => ({ keys: input }), 1],
  reduce: [(engine) => createReduce(engine, { type: 'u32' }), (input, output) => ({ input, output }), 12502500],
  scan: [
    (engine) => createScan(engine, { type: 'u32', inclusive: true }),
    (input, output) => ({ input, output }),
    COUNT,
  ],
  compact: [createCompact, (input, output) => ({ input, flags: input, output }), COUNT],
};

describe('a primitive that was once given spoilt data', () => {
  const context = useEngine({ backend: 'wasm', loopBudget: 100 });

  for (const [name, [create, operandsOf, first]] of Object.entries(PRIMITIVES)) {
    it(`works again on good data: ${name}`, async () => {
      const { engine } = context;
      const stop = engine.on('error', () => {});
      const [endless, primitive] = await Promise.all([
        engine.kernel(kernelOver('o', 'while (o[0] != 7) { o[1] += 1; }')),
        create(engine),
      ]);
      const fresh = () => engine.buffer(wordsOf(COUNT, (i) => COUNT - i));
      const run = (input) => {
        const operands = operandsOf(input, fresh());
        primitive.dispatch(operands);
        return (operands.output ?? input).read();
      };
      const spoilt = fresh();
      endless.dispatch({ o: spoilt }, { threads: 1 });
      expect((await run(spoilt).catch((error) => error)).code).to.equal('limit');
      expect((await run(fresh()))[0]).to.equal(first);
      stop();
    });
  }
});
