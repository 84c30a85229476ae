import { expect } from 'chai';
import { useEngine } from '../../support/backends.mjs';
import { contents, SCALE, throws } from '../../support/engine.mjs';

// The offsets below are worked out from the WGSL specification's rules of alignment and size.
const WGSL = `
  struct Particle { position: vec3f, age: u32, spin: vec2f, color: vec4f }
  struct World { gravity: vec4f, count: atomic<i32>, particles: array<Particle> }
  struct Params { dt: f32, turn: mat3x3f, steps: i32, seed: u32, taps: array<vec3f, 2> }
  struct Short { head: vec4f, tail: array<f32> }
  @group(0) @binding(0) var<storage, read_write> world: World;
  @group(0) @binding(1) var<storage> particles: array<Particle>;
  @group(0) @binding(2) var<storage> short: Short;
  @group(1) @binding(3) var<uniform> params: Params;
  @compute @workgroup_size(2, 3) fn main() { world.gravity.x = particles[0].spin.x + short.tail[0] + params.dt; }`;

const PARTICLE = { position: [1, 2, 3], age: 4, spin: [5, 6], color: [7, 8, 9, 10] };
const PARAMS = {
  dt: 0.5,
  turn: [1, 2, 3, 4, 5, 6, 7, 8, 9],
  steps: -3,
  seed: 0xffffffff,
  taps: [
    [10, 11, 12],
    [13, 14, 15],
  ],
};

describe('engine: layouts and plain values', () => {
  const context = useEngine({ backend: 'cpu' });
  let kernel;
  before(async () => (kernel = await context.engine.kernel(WGSL)));

  it('lists the variables that the kernel uses', async () => {
    expect(kernel.workgroupSize).to.eql([2, 3, 1]);
    expect(kernel.bindings[0]).to.include({ name: 'world', kind: 'storage', access: 'read_write' });
    expect(kernel.bindings[1].type).to.equal('array<Particle>');
    expect(kernel.bindings[3]).to.include({ name: 'params', group: 1, binding: 3, kind: 'uniform', access: 'read' });
    const scale = await context.engine.kernel(SCALE);
    expect(scale.bindings.map(({ name }) => name)).to.eql(['params', 'input', 'output']);
    throws(() => scale.layout('nothing'), 'argument', /params, input, output/);
  });

  it('gives strides and lengths', () => {
    const [world, particles, params] = ['world', 'particles', 'params'].map((name) => kernel.layout(name));
    expect([world.stride, particles.stride, params.stride]).to.eql([48, 48, 112]);
    expect([world.byteLength(0), world.byteLength(), world.byteLength(10)]).to.eql([32, 80, 512]);
    expect([particles.byteLength(3), params.byteLength()]).to.eql([144, 112]);
    expect([1, 5].map((count) => kernel.layout('short').byteLength(count))).to.eql([32, 36]);
    throws(() => world.byteLength(1.5), 'argument');
  });

  it('finds the offset of a path, with or without the name of the variable', () => {
    expect(kernel.layout('world').offsetOf('particles[0].color')).to.equal(64);
    expect(kernel.layout('world').offsetOf('world.particles[2].spin.y')).to.equal(32 + 96 + 20);
    expect(kernel.layout('particles').offsetOf('particles[1].color')).to.equal(80);
    expect(kernel.layout('particles').offsetOf('[1].color.b')).to.equal(88);
    expect(kernel.layout('params').offsetOf('turn[2][1]')).to.equal(52);
    for (const path of ['nothing', 'taps[2]', 'taps[0].w', 'dt.x', 'turn[', 'taps[-1]', 7]) {
      throws(() => kernel.layout('params').offsetOf(path), 'argument', /path/);
    }
  });

  it('packs with padding, and unpacks without it', () => {
    const layout = kernel.layout('params');
    const words = new Float32Array(28);
    words.set([0.5, 0, 0, 0, 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9]);
    words.set([10, 11, 12, 0, 13, 14, 15], 20);
    new Int32Array(words.buffer).set([-3, -1], 16);
    expect(layout.pack(PARAMS)).to.eql(new Uint8Array(words.buffer));
    expect(layout.unpack(words)).to.eql(PARAMS);
    const typed = { ...PARAMS, turn: Float64Array.from(PARAMS.turn), taps: Int32Array.from(PARAMS.taps.flat()) };
    expect(layout.pack(typed)).to.eql(layout.pack(PARAMS));
    throws(() => layout.unpack(words.subarray(1)), 'argument', /112/);
  });

  it('takes the length of a runtime-sized array from the value, or from the bytes', () => {
    const layout = kernel.layout('world');
    const world = { gravity: [0, -1, 0, 0], count: 2, particles: [PARTICLE, { ...PARTICLE, age: 9 }] };
    const bytes = layout.pack(world);
    expect(bytes).to.have.length(128);
    expect(layout.unpack(bytes)).to.eql(world);
    expect(kernel.layout('particles').unpack(bytes.subarray(32))).to.eql(world.particles);
  });

  it('names the member that is missing or wrong', () => {
    const refuses = (change, pattern) =>
      throws(() => kernel.layout('params').pack({ ...PARAMS, ...change }), 'argument', pattern);
    refuses({ dt: undefined }, /params\.dt must be a number/);
    refuses({ dt: '1' }, /params\.dt/);
    refuses({ steps: 1.5 }, /params\.steps must be an integer/);
    refuses({ steps: 2 ** 31 }, /params\.steps/);
    refuses({ seed: -1 }, /params\.seed/);
    refuses({ turn: Array(12).fill(0) }, /params\.turn must be a flat array of 9/);
    refuses({ taps: [[1, 2, 3]] }, /params\.taps/);
    refuses({ taps: [[1, 2, 3], Array.of(1, null, 3)] }, /params\.taps\[1]\[1]/);
    throws(() => kernel.layout('params').pack(3), 'argument', /object/);
  });

  it('ignores extra members, and throws at the dispatch for a missing one', async () => {
    const { engine } = context;
    const scale = await engine.kernel(SCALE);
    const buffers = { input: engine.buffer(Float32Array.of(2)), output: engine.buffer(new Float32Array(1)) };
    scale.dispatch({ ...buffers, params: { factor: 3, other: 'anything' } }, { threads: 1 });
    throws(() => scale.dispatch({ ...buffers, params: {} }, { threads: 1 }), 'argument', /params\.factor/);
    expect(await contents(buffers.output)).to.eql([6]);
  });
});
