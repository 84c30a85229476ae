import { expect } from 'chai';
import fc from 'fast-check';
import * as primitives from '../../../src/kernels/primitives/index.js';
import { assertCrossCheck } from '../../../src/testing/index.js';
import { random as seededRandom } from '../../cases/data.mjs';
import { forEachBackend, useEngine } from '../../support/backends.mjs';

const { createCompact, createHistogram, createReduce, createScan, createSort } = primitives;

const ARRAYS = { u32: Uint32Array, i32: Int32Array, f32: Float32Array };
const EXTREMES = {
  u32: [0, 1, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1],
  i32: [0, 1, -1, 2 ** 31 - 1, -(2 ** 31)],
  f32: [0, -0, Infinity, -Infinity, 1e-45, -1e-45, 3.4e38, -3.4e38],
};
/** Around the size of a quad, a run, a mask, a tile, a workgroup and a block, and of their second levels. */
const EDGES = [0, 2, ...[4, 16, 32, 64, 256, 1024, 1040, 4096].flatMap((size) => [size - 1, size, size + 1]), 1];
/** Three levels of the longest runs. */
const LONG = 65_537;
const UNTOUCHED = 0x12345678;

/** A backend that takes over after a loss has to run the algorithms that were chosen for another. */
const ABILITIES = {
  'a CPU': { nativeScatter: true, gpuHardware: false },
  'a GPU': { nativeScatter: true, gpuHardware: true },
  WebGL2: { nativeScatter: false, gpuHardware: true },
};

/** Extreme values, many duplicates, and values of any size. */
function mixedValues(type, length, random = seededRandom(length)) {
  const any = () => (type === 'f32' ? (random() - 0.5) * 10 ** (60 * random() - 30) : random() * 2 ** 32);
  const extreme = () => EXTREMES[type][Math.floor(random() * EXTREMES[type].length)];
  const kinds = [any, any, extreme, () => Math.floor(8 * random()) - 2];
  return ARRAYS[type].from({ length }, () => kinds[Math.floor(4 * random())]());
}

/** Values whose sums do not depend on the order: integers wrap, and these floats add exactly. */
function addends(type, length, random = seededRandom(length)) {
  if (type !== 'f32') return mixedValues(type, length, random);
  return Float32Array.from({ length }, () => Math.floor(64 * random()) / 4 - 7);
}

function runningSums(values, inclusive) {
  const total = new values.constructor(1);
  return values.map((value) => {
    const before = total[0];
    total[0] += value;
    return inclusive ? total[0] : before;
  });
}

const ascending = (a, b) => (a < b ? -1 : a > b ? 1 : Object.is(b, -0) - Object.is(a, -0));

function expectSame(actual, expected, what) {
  expect(actual.length, what).to.equal(expected.length);
  const wrong = expected.findIndex((value, at) => !Object.is(value, actual[at]));
  if (wrong >= 0) expect(actual[wrong], `${what}, element ${wrong}`).to.equal(expected[wrong]);
}

function defineChecks(getEngine, lengths, types) {
  const made = [];
  const keep = (thing) => (made.push(thing), thing);
  const buffer = (data) => keep(getEngine().buffer(data));
  const create = async (factory, options) => keep(await factory(getEngine(), options));
  const marked = (length) => buffer(new Uint32Array(length).fill(UNTOUCHED));
  /** Queues every length before waiting for any. */
  const forEachLength = (check) => Promise.all(lengths.map((length) => check(length, `length ${length}`)));
  afterEach(() => made.splice(0).forEach((thing) => thing.destroy()));

  for (const type of types) {
    const as = ARRAYS[type];
    const [least, most] = { u32: [0, 2 ** 32 - 1], i32: [-(2 ** 31), 2 ** 31 - 1], f32: [-Infinity, Infinity] }[type];
    const reductions = {
      sum: [addends, (values) => runningSums(values, true)[values.length - 1] ?? 0],
      min: [mixedValues, (values) => values.reduce((a, b) => Math.min(a, b), most)],
      max: [mixedValues, (values) => values.reduce((a, b) => Math.max(a, b), least)],
    };
    for (const [operation, [makeValues, expected]] of Object.entries(reductions)) {
      it(`finds the ${operation} of ${type}s`, async () => {
        const reduce = await create(createReduce, { type, operation });
        await forEachLength(async (length, what) => {
          // Without the extremes, the answer is often one element, which can be anywhere.
          const values = makeValues(type, length).map((value) => (length % 2 || value % 7 > 1 ? value : 5));
          const output = marked(2);
          reduce.dispatch({ input: buffer(values), output });
          const result = await output.read();
          expectSame(new as(result.buffer, 0, 1), [expected(values)], what);
          expect(result[1]).to.equal(UNTOUCHED);
        });
      });
    }

    it(`scans ${type}s`, async () => {
      for (const inclusive of [false, true]) {
        const scan = await create(createScan, { type, inclusive });
        await forEachLength(async (length, what) => {
          const values = addends(type, length);
          const input = buffer(values);
          const output = length % 3 ? marked(length) : input;
          scan.dispatch({ input, output });
          expectSame(await output.read({ as }), runningSums(values, inclusive), what);
        });
      }
    });

    it(`sorts ${type}s, alone and stably with values`, async () => {
      const sort = await create(createSort, { type });
      await forEachLength(async (length, what) => {
        const data = mixedValues(type, length);
        const order = Uint32Array.from(data.keys());
        const [alone, keys, values] = [data, data, order].map(buffer);
        sort.dispatch({ keys: alone });
        sort.dispatch({ keys, values });
        const results = await Promise.all([alone, keys, values].map((each) => each.read()));
        const expected = [
          data.slice().sort(),
          data.slice().sort(),
          [...order].sort((a, b) => ascending(data[a], data[b])),
        ];
        results.forEach((result, at) => expectSame(result, expected[at], `${what}, list ${at}`));
      });
    });

    it(`counts ${type}s into bins`, async () => {
      const ranges = { u32: [1, 2 ** 32], i32: [-(2 ** 31), 2 ** 30], f32: [-1.5, 4.5] };
      for (const [bins, min, max] of [
        [5, 0, 5],
        [type === 'u32' ? 256 : 24, ...ranges[type]],
      ]) {
        const histogram = await create(createHistogram, { type, bins, min, max });
        await forEachLength(async (length, what) => {
          const values = mixedValues(type, length);
          const expected = [...Array(bins).fill(0), UNTOUCHED];
          for (const value of values) {
            if (value < min || value >= max) continue;
            let bin = Math.floor(((value - min) * bins) / (max - min));
            // The subtraction can round a tiny value up to an edge.
            if (value < min + ((max - min) * bin) / bins) bin--;
            expected[bin]++;
          }
          const output = marked(bins + 1);
          histogram.dispatch({ input: buffer(values), output });
          expectSame(await output.read(), expected, what);
        });
      }
    });
  }

  it(`compacts dense, sparse and empty selections of ${types[0]}s`, async () => {
    const compact = await create(createCompact);
    for (const share of [0, 0.01, 0.6, 1]) {
      await forEachLength(async (length, what) => {
        const random = seededRandom(length);
        const values = mixedValues(types[0], length);
        const flags = Uint32Array.from(values, () => (random() < share ? 2 ** Math.floor(32 * random()) : 0));
        const [output, outputCount] = [marked(length), marked(1)];
        compact.dispatch({ input: buffer(values), flags: buffer(flags), output, outputCount });
        const [words, [count]] = await Promise.all([output.read(), outputCount.read()]);
        const kept = new Uint32Array(values.buffer).filter((_, at) => flags[at]);
        expect(count, what).to.equal(kept.length);
        expectSame(words, [...kept, ...Array(length - count).fill(UNTOUCHED)], what);
      });
    }
  });
  return { buffer, create };
}

forEachBackend((backend) => {
  describe('primitives', () => {
    const context = useEngine({ backend });
    const { buffer, create } = defineChecks(() => context.engine, EDGES, ['f32']);
    defineChecks(() => context.engine, [0, 7, 1025], ['u32', 'i32']);

    describe('on a long list', () => defineChecks(() => context.engine, [LONG], ['i32']));

    for (const [device, abilities] of Object.entries(ABILITIES)) {
      // The reference runs the other two, and WebGPU what it would on real hardware.
      if (backend !== 'cpu' && (backend !== 'webgpu' || device !== 'a GPU')) continue;
      if (backend === 'cpu' && device === 'a CPU') continue;
      describe(`as for ${device}`, () => {
        const lengths = [3, 15, 17, 65, 257, 4097];
        defineChecks(() => Object.create(context.engine, { abilities: { value: abilities } }), lengths, ['f32']);
      });
    }

    it('sorts any floats, and leaves alone what is past the count', async () => {
      const sort = await create(createSort, { type: 'f32' });
      const property = fc.asyncProperty(
        fc.float32Array({ maxLength: 150, size: 'max' }),
        fc.nat(5),
        async (data, rest) => {
          const count = Math.max(data.length - rest, 0);
          const keys = buffer(data);
          sort.dispatch({ keys, count });
          expectSame(await keys.read(), [...data.slice(0, count).sort(), ...data.slice(count)], 'keys');
        },
      );
      await fc.assert(property, { seed: 7, numRuns: 25 });
    });

    it('puts every NaN last, and passes one on through min and max', async () => {
      const bits = Uint32Array.of(0xffc00001, 0x7f800000, 0x7fc00000, 0xff800000, 0);
      const [keys, output] = [buffer(bits), buffer(new Float32Array(1))];
      for (const operation of ['min', 'max']) {
        const reduce = await create(createReduce, { type: 'f32', operation });
        for (const input of [bits.subarray(0, 2), bits.subarray(2)]) {
          reduce.dispatch({ input: buffer(input), output });
          expect((await output.read())[0]).to.be.NaN;
        }
      }
      (await create(createSort, { type: 'f32' })).dispatch({ keys });
      expect([...(await keys.read())]).to.deep.equal([0xff800000, 0, 0x7f800000, 0x7fc00000, 0xffc00001]);
    });

    it('keeps an infinity out of the sums before it', async () => {
      const [input, output] = [buffer(Float32Array.of(1, -0, 2, 3, 4, Infinity, 5)), buffer(new Float32Array(7))];
      (await create(createScan, { type: 'f32' })).dispatch({ input, output });
      expect([...(await output.read())]).to.deep.equal([0, 1, 1, 3, 6, 10, Infinity]);
    });

    it('puts a float on the right side of an edge that no float equals', async () => {
      const values = Float32Array.from({ length: 1001 }, (_, at) => at / 1000);
      const expected = new Uint32Array(1000);
      for (const value of values) expected[Math.floor(value * 1000)]++;
      const output = buffer(new Uint32Array(1000));
      (await create(createHistogram, { type: 'f32', bins: 1000, max: 1 })).dispatch({ input: buffer(values), output });
      expectSame(await output.read(), expected, 'bins');
    });

    it('raises no alarm in test mode', async () => {
      const hazards = [];
      async function useAll(engine) {
        engine.on('hazard', ({ message }) => hazards.push(message));
        const type = 'f32';
        const [input, output, flags] = [0, 1, 2].map(() => engine.buffer(addends(type, 301)));
        (await createReduce(engine, { type })).dispatch({ input, output });
        (await createScan(engine, { type })).dispatch({ input, output });
        (await createHistogram(engine, { type, bins: 7, max: 3 })).dispatch({ input, output });
        (await createCompact(engine)).dispatch({ input, flags, output });
        (await createSort(engine, { type })).dispatch({ keys: input, values: flags });
      }
      await assertCrossCheck(useAll, { backends: [backend] });
      expect(hazards).to.deep.equal([]);
    });
  });
});
