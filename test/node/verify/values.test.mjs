import { expect } from 'chai';
import { floats, uints } from '../../cases/data.mjs';
import { doctored, judgeOf, verdictsOf } from './support.mjs';

/** A kernel that maps each element of `input` to `output`. */
function mapping(type, expression, input, Output = input.constructor) {
  const inputType = input instanceof Float32Array ? 'f32' : 'u32';
  return judgeOf({
    declarations: [`var<storage, read> input: array<${inputType}>`, `var<storage, read_write> output: array<${type}>`],
    body: `let x = input[id.x]; output[id.x] = ${expression};`,
    before: { input, output: new Output(input.length) },
    threads: input.length,
  });
}

describe('test mode', () => {
  describe('on integers', () => {
    const input = uints(320, 1);
    const right = input.map((x) => Math.imul(x, 3));
    const judge = mapping('u32', 'x * 3u', input);

    it('passes the right answer, and names the value and line of one that is off by one', async () => {
      expect(await judge({ output: right })).to.equal(undefined);
      const mismatch = await judge({ output: doctored(right, 77, (x) => x + 1) });
      const fields = {
        code: 'mismatch',
        binding: 'output',
        index: 77,
        expected: right[77],
        actual: right[77] + 1,
        line: 5,
        path: 'output[77]',
        others: 0,
      };
      expect(mismatch).to.include(fields);
      expect(mismatch.invocation).to.eql([77, 0, 0]);
      expect(mismatch.message).to.contain(`output[77] is ${right[77] + 1} on the device`);
    });

    it('gives integers no tolerance', async () => {
      expect(await judge({ output: doctored(right, 5, (x) => x + 1) }, { tolerance: 10 })).to.include({ index: 5 });
    });

    it('allows a fraction of outliers, and no more', async () => {
      const output = right.map((x, i) => (i % 100 === 0 ? x + 1 : x));
      expect(await judge({ output }, { outliers: 4 / 320 })).to.equal(undefined);
      expect(await judge({ output }, { outliers: 3 / 320 })).to.include({ index: 0, others: 3 });
    });

    it('samples other workgroups at each dispatch, and passes over the rest', async () => {
      const output = doctored(right, 200, (x) => x + 1);
      const verdicts = await Promise.all(Array.from({ length: 40 }, () => judge({ output }, { sample: 0.25 })));
      expect(verdicts.filter(Boolean).length).to.be.within(3, 20);
      expect(verdicts.find(Boolean)).to.include({ index: 200 });
      expect(await judge({ output: right }, { sample: 0.25 })).to.equal(undefined);
      expect(await judge({ output: new Uint32Array(320) }, { sample: 0 })).to.include({ code: 'mismatch' });
    });
  });

  describe('on structs', () => {
    const judge = judgeOf({
      prelude: 'struct Particle { age: i32, velocity: vec3f } struct World { count: u32, particles: array<Particle> }',
      declarations: ['var<storage, read_write> world: World'],
      body: 'world.particles[id.x] = Particle(-1, vec3f(0));',
      before: { world: new Int32Array(4 + 8 * 3) },
      threads: 2,
    });
    const right = new Int32Array(4 + 8 * 3).map((_, word) => (word === 4 || word === 12 ? -1 : 0));

    for (const [word, bits, text] of [
      [12, -2, 'world.particles[1].age is -2'],
      [17, 0x3f800000, 'world.particles[1].velocity.y is 1 '],
      [13, 7, 'world.particles[1].age (padding) is 7'],
      [20, 7, 'world.particles[2].age is 7 on the device, but the reference leaves it as 0'],
    ]) {
      it(`reports that ${text}`, async () => {
        expect((await judge({ world: doctored(right, word, () => bits) })).message).to.contain(text);
      });
    }

    it('takes the two zeros as equal', async () => {
      expect(await judge({ world: doctored(right, 17, () => 1 << 31) })).to.equal(undefined);
    });
  });

  describe('on floats', () => {
    const count = 256;
    const bodies = floats(count, 2);
    const judge = judgeOf({
      declarations: ['var<storage, read> bodies: array<f32>', 'var<storage, read_write> forces: array<f32>'],
      body: `
        var sum = 0.0;
        for (var j = 0u; j < ${count}u; j++) {
          let offset = bodies[j] - bodies[id.x];
          let nearness = inverseSqrt(offset * offset + 0.015625);
          sum += offset * nearness * nearness * nearness;
        }
        forces[id.x] = sum;`,
      before: { bodies, forces: new Float32Array(count) },
      threads: count,
    });
    const forcesWith = (round, order = bodies) =>
      bodies.map((here) =>
        order.reduce((sum, there) => round(sum + round((there - here) / ((there - here) ** 2 + 0.015625) ** 1.5)), 0),
      );
    const exact = forcesWith((x) => x);

    it('is quiet on sums that cancel, worked out in doubles or backwards', async () => {
      expect(await judge({ forces: exact })).to.equal(undefined);
      expect(await judge({ forces: forcesWith(Math.fround, bodies.slice().reverse()) })).to.equal(undefined);
    });

    it('catches an error of 0.4% in any one sum that is not tiny', async () => {
      for (const index of [0, 100, 255]) {
        expect(await judge({ forces: doctored(exact, index, (x) => x * 1.004) })).to.include({ index });
      }
    });

    it('catches sums kept to 11 bits, a missing body and a NaN', async () => {
      const toHalf = (x) =>
        x &&
        Math.round(x / 2 ** (Math.floor(Math.log2(Math.abs(x))) - 10)) * 2 ** (Math.floor(Math.log2(Math.abs(x))) - 10);
      for (const forces of [forcesWith(toHalf), forcesWith((x) => x, bodies.slice(1)), doctored(exact, 9, () => NaN)]) {
        expect(await judge({ forces })).to.include({ code: 'mismatch' });
      }
    });

    it('takes a tolerance in place of its own judgement', async () => {
      const forces = doctored(exact, 3, (x) => x + 0.5);
      expect(await judge({ forces }, { tolerance: 0.6 })).to.equal(undefined);
      expect(await judge({ forces }, { tolerance: 0.4 })).to.include({ index: 3 });
      expect(await judge({ forces: exact }, { tolerance: 0 })).to.include({ code: 'mismatch' });
    });

    it('judges a small value apart from a large neighbour', async () => {
      const input = Float32Array.of(1e6, 0.001);
      const output = input.map((x, i) => x * (i ? 1.1 * 1.004 : 1.1));
      expect(await mapping('f32', 'x * 1.1', input)({ output })).to.include({ index: 1 });
    });

    it('allows exact arithmetic no error at all', async () => {
      const output = Float32Array.of(4, 7 + 2 ** -21);
      expect(await mapping('f32', 'x * 3 + 1', Float32Array.of(1, 2))({ output })).to.include({ index: 1 });
    });

    it('lets a comparison within rounding error go either way, and no other', async () => {
      const judgeEdge = mapping('u32', 'u32(x / 3 < 2)', Float32Array.of(6, 6.001), Uint32Array);
      for (const first of [0, 1]) expect(await judgeEdge({ output: Uint32Array.of(first, 0) })).to.equal(undefined);
      expect(await judgeEdge({ output: Uint32Array.of(0, 1) })).to.include({ index: 1 });
    });

    it("allows a sine WGSL's error, and not ten times that", async () => {
      const input = floats(64, 3, -3, 3);
      const judgeSine = mapping('f32', 'sin(x)', input);
      expect(await judgeSine({ output: input.map((x) => Math.sin(x) + 2 ** -11) })).to.equal(undefined);
      expect(await judgeSine({ output: input.map((x) => Math.sin(x) + 10 * 2 ** -11) })).to.include({ index: 0 });
    });

    for (const [what, expression, x, value] of [
      ['a flushed denormal', 'x * 1e-20 * 1e30', 1e-20, 0],
      ['anything for a division by zero', '1 / x', 0, 3e38],
      ['two constants added first', 'x - 0.5 - 0.1', 0.6114410161972046, 0.01144099235534668],
      ['a tiny power of zero', 'pow(x, 0.25)', 0, 2 ** (-127 / 4)],
      ['any integer for a NaN', 'f32(i32(sqrt(x)))', -1, -(2 ** 31)],
      ['an overflow within tanh', 'tanh(x)', 100, NaN],
      ['a factor rounded the other way', 'degrees(x)', 1, 57.2957763671875],
      ['a NaN for a power of a negative number', 'pow(x, 2)', -3, NaN],
      ['the other formula for mix', 'mix(x, 0.001, 1)', 1000, Math.fround(1000 + Math.fround(0.001 - 1000))],
    ]) {
      it(`allows ${what}`, async () => {
        expect(await mapping('f32', expression, Float32Array.of(x))({ output: Float32Array.of(value) })).to.equal(
          undefined,
        );
      });
    }

    it('allows a zero either sign, even as bits', async () => {
      const judgeBits = mapping('u32', 'bitcast<u32>(x - trunc(x))', Float32Array.of(-3), Uint32Array);
      expect(await judgeBits({ output: Uint32Array.of(2 ** 31) })).to.equal(undefined);
    });

    it('allows a constant to be multiplied into a sum that cancels, through a variable too', async () => {
      const judgeScaled = judgeOf({
        declarations: ['var<storage, read_write> output: array<f32>'],
        body: 'var x = f32(id.x) - 1000; x *= 0.1; output[id.x] = x;',
        before: { output: new Float32Array(1024) },
        threads: 1024,
      });
      const tenth = Math.fround(0.1);
      const output = new Float32Array(1024).map((_, i) => i * tenth - Math.fround(1000 * tenth));
      expect(await judgeScaled({ output })).to.equal(undefined);
      expect(await judgeScaled({ output: doctored(output, 1001, (x) => x * 1.004) })).to.include({ index: 1001 });
    });

    it('catches 0.4% in an exact difference of large numbers', async () => {
      const judgeDifference = mapping('f32', 'x - 1e6', Float32Array.of(1e6 + 1));
      expect(await judgeDifference({ output: Float32Array.of(1.004) })).to.include({ bound: 0 });
    });

    it('catches a constant that is slightly wrong in a long loop', async () => {
      const input = floats(32, 5, 1, 2);
      const judgeLong = judgeOf({
        declarations: ['var<storage, read_write> values: array<f32>'],
        body: 'var x = values[id.x]; for (var i = 0; i < 2000; i++) { x = x * 0.999 + sqrt(x) * 0.01; } values[id.x] = x;',
        before: { values: input },
        threads: 32,
      });
      const run = (rate) => (x) =>
        Array.from({ length: 2000 }).reduce((y) => y * Math.fround(0.999) + Math.sqrt(y) * rate, x);
      expect(await judgeLong({ values: input.map(run(0.01)) })).to.equal(undefined);
      expect(await judgeLong({ values: input.map(run(0.01002)) })).to.include({ others: 31 });
    });

    it('counts a value as inconclusive once chaos has left it no digits', async () => {
      const verdictOn = verdictsOf({
        declarations: ['var<storage, read_write> x: f32'],
        body: 'for (var i = 0; i < 100; i++) { x = 3.9 * x * (1 - x); }',
        before: { x: Float32Array.of(0.3) },
        threads: 1,
      });
      expect(await verdictOn({ x: Float32Array.of(0.9) })).to.include({
        failure: undefined,
        checked: 0,
        inconclusive: 1,
      });
    });

    it('judges the bits of a float as that float', async () => {
      const judgeBits = mapping('u32', 'bitcast<u32>(x / 3)', Float32Array.of(1), Uint32Array);
      const bits = new Uint32Array(Float32Array.of(1 / 3).buffer);
      expect(await judgeBits({ output: bits.map((x) => x + 2) })).to.equal(undefined);
      expect(await judgeBits({ output: bits.map((x) => x + 200) })).to.include({ index: 0 });
    });

    for (const [expression, meaning] of [
      ['exp(x)', Math.exp],
      ['log(x * 3.3)', (x) => Math.log(x * 3.3)],
      ['pow(x, 2.2)', (x) => x ** 2.2],
      ['atan2(x, 0.7)', (x) => Math.atan2(x, 0.7)],
      ['tanh(x * 0.3)', (x) => Math.tanh(x * 0.3)],
      ['length(vec3(x, 0.3, x * x))', (x) => Math.hypot(x, 0.3, x * x)],
      ['smoothstep(0.1, 5, x)', (x) => ((t) => t * t * (3 - 2 * t))((x - 0.1) / 4.9)],
      ['(x * 1.1 + 0.2) % 7.3', (x) => x * 1.1 + 0.2],
      ['quantizeToF16(x)', (x) => x],
    ]) {
      it(`holds ${expression} to better than 0.4%`, async () => {
        const input = floats(64, 7, 1, 3);
        const judgeEach = mapping('f32', expression, input);
        expect(await judgeEach({ output: input.map(meaning) })).to.equal(undefined);
        expect(await judgeEach({ output: input.map((x) => meaning(x) * 1.004) })).to.include({ others: 63 });
      });
    }
  });

  describe('on textures', () => {
    const judgeImage = (format, data, texel) => {
      const image = { format, width: 2, height: 2, data: data.map(() => 0) };
      const kind = format.endsWith('uint') ? 'u' : 'f';
      const judge = judgeOf({
        declarations: [`var image: texture_storage_2d<${format}, write>`],
        body: `textureStore(image, vec2(id.x % 2, id.x / 2), vec4${kind}(${texel}));`,
        before: { image },
        threads: 4,
      });
      return (change) => judge({ image: { ...image, data: doctored(data, 14, (x) => x + change) } });
    };

    it('allows a normalised or half channel one step, and an integer none', async () => {
      for (const [format, data, texel, steps] of [
        ['rgba8unorm', new Uint8Array(16).fill(51), 0.2, 1],
        ['rgba16float', new Uint16Array(16).fill(0x3e00), 1.5, 1],
        ['rgba8uint', new Uint8Array(16).fill(51), 51, 0],
      ]) {
        const judge = judgeImage(format, data, texel);
        expect(await judge(-steps), format).to.equal(undefined);
        const mismatch = await judge(steps + 1);
        expect(mismatch, format).to.include({ binding: 'image', index: 14 });
        expect(mismatch.message).to.contain('image[1, 1].b');
      }
    });

    const sampleAt = (filter, u) => {
      const modes = { addressModeU: 'repeat', addressModeV: 'repeat', addressModeW: 'repeat' };
      const sampler = {
        ...modes,
        magFilter: filter,
        minFilter: filter,
        mipmapFilter: filter,
        lodMinClamp: 0,
        lodMaxClamp: 32,
      };
      const verdictOn = verdictsOf({
        declarations: ['var image: texture_2d<f32>', 'var how: sampler', 'var<storage, read_write> x: f32'],
        body: `x = textureSampleLevel(image, how, vec2(${u}, 0.5), 0).r;`,
        before: {
          image: { format: 'r32float', width: 2, height: 1, data: Float32Array.of(10, 11) },
          how: { sampler },
          x: new Float32Array(1),
        },
        threads: 1,
      });
      return (x) => verdictOn({ x: Float32Array.of(x) });
    };

    it('allows a filter 8-bit weights, and no worse', async () => {
      expect(await sampleAt('linear', 0.5)(10.5 + 1 / 256)).to.include({ failure: undefined, checked: 1 });
      expect((await sampleAt('linear', 0.5)(10.5 + 1 / 32)).failure).to.include({ expected: 10.5 });
    });

    it('leaves the nearest texel open only on the edge between two', async () => {
      expect(await sampleAt('nearest', 0.5)(10)).to.include({ failure: undefined, inconclusive: 1 });
      expect((await sampleAt('nearest', 0.6)(10)).failure).to.include({ expected: 11 });
    });
  });
});
