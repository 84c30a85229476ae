import { expect } from 'chai';
import { DownlevelError } from '../../../src/index.js';
import * as primitives from '../../../src/kernels/primitives/index.js';
import { useEngine } from '../../support/backends.mjs';

const { createCompact, createHistogram, createReduce, createScan, createSort } = primitives;

describe("the primitives' arguments", () => {
  const context = useEngine({ backend: 'cpu' });
  const buffer = (...values) => context.engine.buffer(Uint32Array.from(values));

  it('exports only what is documented', () => {
    const names = ['Compact', 'Histogram', 'Reduce', 'Scan', 'Sort'].map((name) => `create${name}`);
    expect(Object.keys(primitives)).to.have.members(names);
  });

  const faults = [
    [createSort, undefined, /options of createSort must be an object/],
    [createSort, { type: 'float' }, /type must be 'u32', 'i32' or 'f32', not 'float'/],
    [createReduce, { type: 'u32', op: 'min' }, /'op' is not among.*type, operation/],
    [createReduce, { type: 'u32', operation: 'mean' }, /'sum', 'min' or 'max'/],
    [createScan, { type: 'u32', inclusive: 1 }, /inclusive must be true or false/],
    [createHistogram, { type: 'u32' }, /bins must be a whole number/],
    [createHistogram, { type: 'u32', bins: 4, min: -1 }, /min must be a finite number from 0/],
    [createHistogram, { type: 'f32', bins: 4, min: 1, max: 1 }, /max must be above min/],
    [createHistogram, { type: 'i32', bins: 4, min: 0.2, max: 0.8 }, /no i32 lies from 0.2 up to 0.8/],
  ];
  for (const [create, options, message] of faults) {
    it(`${create.name} refuses with ${message}`, async () => {
      const error = await create(context.engine, options).catch((thrown) => thrown);
      expect(error.code).to.equal('argument');
      expect(error.message).to.match(message);
    });
  }

  it('refuses bad operands at the call, and changes nothing', async () => {
    const sort = await createSort(context.engine, { type: 'u32' });
    const [keys, gone] = [buffer(3, 1, 2), buffer(1, 2, 3)];
    gone.destroy();
    for (const [operands, message] of [
      [{ keys: Uint32Array.of(1) }, /keys must be from engine.buffer/],
      [{ keys, value: buffer(1, 2, 3) }, /'value' is not among the operands/],
      [{ keys, values: buffer(1, 2) }, /values holds 2 elements of 4 bytes, and needs 3/],
      [{ keys, values: keys }, /keys and values must be different/],
      [{ keys, values: gone }, /destroyed/],
      [{ keys, count: 4 }, /keys holds 3 elements/],
      [{ keys, count: -1 }, /count must be a whole number/],
    ]) {
      expect(() => sort.dispatch(operands)).to.throw(DownlevelError, message);
    }
    expect([...(await keys.read())]).to.deep.equal([3, 1, 2]);
  });

  it('finishes its queued work when destroyed, and then refuses more', async () => {
    const compact = await createCompact(context.engine);
    const [input, output] = [buffer(0, 7, 0, 9), buffer(1, 1, 1, 1)];
    compact.dispatch({ input, flags: input, output });
    compact.destroy();
    expect([...(await output.read())]).to.deep.equal([7, 9, 1, 1]);
    expect(() => compact.dispatch({ input, flags: input, output })).to.throw(DownlevelError, /destroyed/);
  });
});
