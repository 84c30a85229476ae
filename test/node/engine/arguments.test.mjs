import { expect } from 'chai';
import { createEngine } from '../../../src/index.js';
import { useEngine } from '../../support/backends.mjs';
import { ADD_ONE, contents, floats, rejects, SCALE, throws, useSandbox } from '../../support/engine.mjs';

const kernelUsing = (declaration, use) =>
  `@group(0) @binding(0) ${declaration}; @compute @workgroup_size(1) fn main() { ${use}; }`;

describe('engine: bad arguments', () => {
  const context = useEngine({ backend: 'cpu' });
  const sandbox = useSandbox();

  it('reports an unknown option beside the valid ones', async () => {
    const { engine } = context;
    const buffer = engine.buffer(16);
    const texture = engine.texture({ width: 1, format: 'r32float' });
    await rejects(createEngine({ backends: 'cpu' }), 'argument', /'backends'.*backend, verify, recover/);
    await rejects(engine.kernel(ADD_ONE, { entry: 'main' }), 'argument', /'entry'.*entryPoint/);
    await rejects(engine.kernel(ADD_ONE, { verify: { epsilon: 1 } }), 'argument', /'epsilon'.*tolerance/);
    await rejects(buffer.read({ offset: 4 }), 'argument', /'offset'.*byteOffset/);
    await rejects(texture.read({ level: 0 }), 'argument', /'level'.*mipLevel/);
    throws(() => buffer.copyFrom(engine.buffer(4), { size: 4 }), 'argument', /'size'.*byteLength/);
    throws(() => engine.texture({ size: [1, 1], format: 'r32float' }), 'argument', /'size'.*width/);
    throws(() => texture.write(floats(1), { left: 0 }), 'argument', /'left'.*x, y/);
    throws(() => texture.view({ level: 0 }), 'argument', /'level'.*baseMipLevel/);
    throws(() => engine.sampler({ filter: 'linear' }), 'argument', /'filter'.*magFilter/);
    throws(() => engine.on('eror', () => {}), 'argument', /'error'.*'eror'/);
  });

  it('refuses options of the wrong kind', async () => {
    const { engine } = context;
    for (const options of ['cpu', null, { backend: 'gpu' }, { backend: [] }, { backend: ['auto'] }, { verify: 1 }]) {
      await rejects(createEngine(options), 'argument');
    }
    await rejects(createEngine({ signal: {} }), 'argument', /AbortSignal/);
    await rejects(engine.kernel(undefined), 'argument', /string/);
    for (const options of [
      { entryPoint: 1 },
      { constants: [] },
      { constants: { n: '1' } },
      { constants: { n: NaN } },
      { unchecked: 'yes' },
      { verify: { tolerance: -1 } },
      { verify: { outliers: 2 } },
      { verify: { unordered: 'data' } },
    ]) {
      await rejects(engine.kernel(ADD_ONE, options), 'argument');
    }
    throws(() => engine.on('error'), 'argument', /function/);
    throws(() => engine.loop(), 'argument', /function/);
    throws(() => engine.view({}), 'argument', /element/);
    throws(() => engine.view(null), 'argument', /element/);
  });

  it('refuses bad buffers and ranges', async () => {
    const { engine } = context;
    for (const bad of [-4, 1.5, NaN, '16', [1, 2], undefined, null]) throws(() => engine.buffer(bad), 'argument');
    const buffer = engine.buffer(16);
    throws(() => buffer.write([1]), 'argument', /typed array/);
    throws(() => buffer.write(floats(1), -4), 'argument');
    throws(() => buffer.clear(2), 'argument', /multiple of 4/);
    throws(() => buffer.range(20), 'argument', /past the end/);
    throws(() => buffer.copyFrom(buffer), 'argument', /itself/);
    throws(() => buffer.copyFrom(floats(1)), 'argument', /a buffer/);
    throws(() => buffer.copyFrom(engine.buffer(20)), 'argument', /past the end/);
    await rejects(buffer.read(new Float32Array(4)), 'argument', /into/);
    await rejects(buffer.read({ into: new Float32Array(3) }), 'argument', /at least 16 bytes/);
    await rejects(buffer.read({ into: new Float32Array(4), as: Uint32Array }), 'argument', /Uint32Array/);
    await rejects(buffer.read({ as: Array }), 'argument', /typed array class/);
    await rejects(buffer.read({ as: Float64Array, byteLength: 12 }), 'argument', /whole Float64Array/);
  });

  it('refuses an array whose memory has been transferred', async () => {
    const { engine } = context;
    const buffer = engine.buffer(floats(7));
    const texture = engine.texture({ width: 1, format: 'r32float' });
    const layout = (await engine.kernel(ADD_ONE)).layout('data');
    const memory = new ArrayBuffer(4);
    const kinds = [new Float32Array(memory), new DataView(memory), memory];
    structuredClone(memory, { transfer: [memory] });
    for (const data of kinds) {
      throws(() => engine.buffer(data), 'argument', /detached/);
      throws(() => buffer.write(data), 'argument', /detached/);
      throws(() => texture.write(data), 'argument', /detached/);
      throws(() => engine.texture({ width: 1, format: 'r32float', data }), 'argument', /detached/);
      throws(() => layout.unpack(data), 'argument', /detached/);
      throws(() => layout.pack(data), 'argument');
      await rejects(buffer.read({ into: data }), 'argument');
    }
    expect(await contents(buffer)).to.eql([7]);
  });

  for (const [kind, largest, tooLarge] of [
    ['f32', (2 - 2 ** -23) * 2 ** 127, (2 - 2 ** -24) * 2 ** 127],
    ['f16', 65504, 65520],
  ]) {
    it(`refuses a finite number that would become an infinite ${kind}`, async () => {
      const declaration = `var<uniform> u: U; struct U { one: ${kind}, two: vec2<${kind}> }`;
      const kernel = await context.engine.kernel(`enable f16; ${kernelUsing(declaration, '_ = u')}`);
      const dispatch = (u) => () => kernel.dispatch({ u }, { threads: 1 });
      const { pack, unpack } = kernel.layout('u');
      for (const bad of [tooLarge, -tooLarge, 1e40]) {
        throws(dispatch({ one: bad, two: [0, 0] }), 'argument', new RegExp(`u.one must be in the range of ${kind}`));
        throws(dispatch({ one: 0, two: [0, bad] }), 'argument', /u.two\[1]/);
        throws(() => pack({ one: bad, two: [0, 0] }), 'argument');
      }
      const edge = { one: tooLarge * (1 - 2 ** -40), two: [-Infinity, NaN] };
      expect(unpack(pack(edge))).to.eql({ ...edge, one: largest });
    });
  }

  it('refuses bad textures and regions', async () => {
    const { engine } = context;
    const good = { width: 4, height: 2, format: 'r32float' };
    for (const change of [
      { width: 0 },
      { width: undefined },
      { height: 1.5 },
      { format: 'rgb8' },
      { format: undefined },
      { dimension: '1d' },
      { dimension: 'cube' },
      { mipLevelCount: 4 },
      { data: new Float32Array(7) },
      { data: new Uint32Array(8) },
      { data: [1, 2, 3, 4, 5, 6, 7, 8] },
      { source: new Float32Array(8) },
    ]) {
      throws(() => engine.texture({ ...good, ...change }), 'argument');
    }
    const texture = engine.texture(good);
    throws(() => texture.write(floats(1, 2), { x: 3, width: 2, height: 1 }), 'argument', /width/);
    throws(() => texture.write(floats(1), 2), 'argument', /multiple of 4/);
    throws(() => texture.write(floats(1, 2), 28), 'argument', /past the end/);
    throws(() => texture.view({ baseMipLevel: 1 }), 'argument', /baseMipLevel/);
    await rejects(texture.read({ mipLevel: 1 }), 'argument', /mipLevel/);
    throws(() => engine.sampler({ magFilter: 'cubic' }), 'argument', /'nearest', 'linear'/);
    throws(() => engine.sampler({ lodMinClamp: 2, lodMaxClamp: 1 }), 'argument', /lodMaxClamp/);
  });

  it('refuses bad sizes', async () => {
    const { engine } = context;
    const kernel = await engine.kernel(ADD_ONE);
    const data = engine.buffer(16);
    for (const size of [
      undefined,
      4,
      [4],
      {},
      { thread: 4 },
      { threads: 4, workgroups: 1 },
      { threads: -1 },
      { threads: 1.5 },
      { threads: '4' },
      { threads: [] },
      { threads: [undefined, 2] },
      { workgroups: [1, 1, 1, 1] },
      { workgroups: NaN },
      { indirect: Uint32Array.of(1, 1, 1) },
      { indirect: engine.buffer(8) },
      { indirect: data },
    ]) {
      throws(() => kernel.dispatch({ data }, size), 'argument');
    }
    throws(() => kernel.dispatch({ data }, { workgroups: 2 ** 26 }), 'limit');
    expect(await contents(data)).to.eql(Array(16).fill(0));
  });

  it('refuses a binding of the wrong kind, or from another engine', async () => {
    const { engine } = context;
    const kernel = await engine.kernel(SCALE);
    const good = { params: { factor: 1 }, input: engine.buffer(512), output: engine.buffer(16) };
    const texture = engine.texture({ width: 1, format: 'r32float' });
    const other = await sandbox.engine({ backend: 'cpu' });
    const refuses = (change, pattern) =>
      throws(() => kernel.dispatch({ ...good, ...change }, { threads: 1 }), 'argument', pattern);
    refuses({ input: floats(1) }, /'input' must be a buffer/);
    refuses({ input: texture }, /'input' must be a buffer/);
    refuses({ params: texture }, /'params' must be a buffer/);
    refuses({ input: other.buffer(4) }, /another engine/);
    refuses({ input: good.input.range(16) }, /multiple of 256/);
    refuses({ output: good.input.range(256) }, /one resource/);
    throws(() => kernel.dispatch(undefined, { threads: 1 }), 'argument', /params,input,output/);
    const sampling = await engine.kernel(kernelUsing('var s: sampler', '_ = s'));
    throws(() => sampling.dispatch({ s: { ...engine.sampler() } }, { threads: 1 }), 'argument', /engine.sampler/);
  });

  for (const [type, descriptor, pattern] of [
    ['texture_2d<f32>', { format: 'r32uint' }, /format .*not r32uint/],
    ['texture_2d<i32>', { format: 'rgba8unorm' }, /format .*not rgba8unorm/],
    ['texture_storage_2d<rgba8unorm, write>', { format: 'bgra8unorm' }, /rgba8unorm, not bgra8unorm/],
    ['texture_2d<f32>', { dimension: '3d' }, /dimension 2d, not 3d/],
    ['texture_1d<f32>', {}, /dimension 1d, not 2d/],
    ['texture_3d<f32>', { depthOrArrayLayers: 2 }, /dimension 3d, not 2d/],
    ['texture_2d<f32>', { depthOrArrayLayers: 2 }, /one layer/],
    ['texture_storage_2d<r32float, write>', { mipLevelCount: 2 }, /one mip level/],
  ]) {
    it(`refuses ${JSON.stringify(descriptor)} for ${type}`, async () => {
      const kernel = await context.engine.kernel(kernelUsing(`var t: ${type}`, '_ = textureDimensions(t)'));
      const t = context.engine.texture({ width: 2, format: 'r32float', ...descriptor });
      throws(() => kernel.dispatch({ t }, { threads: 1 }), 'argument', pattern);
      throws(() => kernel.dispatch({ t: context.engine.buffer(4) }, { threads: 1 }), 'argument', /a texture/);
    });
  }
});
