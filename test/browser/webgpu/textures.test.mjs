import { expect } from 'chai';
import { toHalfBits } from '../../../src/ir/half.js';
import { formatInfo, STORAGE_FORMATS } from '../../../src/ir/texture-formats.js';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { leastDevice, rejection, withEngine } from './support.mjs';

/** What memory holds for the texel (1, 1, 0, 1). */
function storedTexel(format) {
  const { channels, bits, encoding, blueFirst } = formatInfo(format);
  const one = { unorm: 255, snorm: 127, float: bits === 16 ? toHalfBits(1) : 1 }[encoding] ?? 1;
  return (blueFirst ? [0, one, one, one] : [one, one, 0, one]).slice(0, channels);
}

const SAMPLERS = [
  {},
  { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' },
  { magFilter: 'linear', addressModeU: 'repeat', addressModeV: 'mirror-repeat', addressModeW: 'repeat' },
  { minFilter: 'linear', addressModeU: 'mirror-repeat', addressModeV: 'repeat', lodMinClamp: 0.25, lodMaxClamp: 0.375 },
];

const SAMPLINGS = [
  ['2d', 'textureSampleLevel(t, s, at.xy, level)'],
  ['2d', 'textureGather(1, t, s, at.xy)'],
  ['2d_array', 'textureSampleLevel(t, s, at.xy, i32(id.x % 4) - 1, level)'],
  ['3d', 'textureSampleLevel(t, s, at, level)'],
];

/** Samples a two-level float texture with each sampler, at points that 8-bit weights reach exactly. */
async function sample(engine, dimension, call) {
  const depth = dimension === '2d' ? 1 : 2;
  const shape = { width: 4, height: 4, depthOrArrayLayers: depth, dimension: dimension.slice(0, 2), mipLevelCount: 2 };
  const t = engine.texture({ ...shape, format: 'rg32float' });
  const texels = (count) => Float32Array.from({ length: 2 * count }, (_, i) => ((i * 37 + count) % 23) / 23);
  t.write(texels(16 * depth));
  t.write(texels(dimension === '2d_array' ? 8 : 4), { mipLevel: 1 });
  const kernel = await engine.kernel(`
    @group(0) @binding(0) var image: texture_${dimension}<f32>;
    @group(0) @binding(1) var how: sampler;
    @group(0) @binding(2) var<storage, read_write> out: array<vec4f>;
    fn look(t: texture_${dimension}<f32>, s: sampler, id: vec3u) -> vec4f {
      let at = vec3f(id.x * vec3u(5, 11, 7) % 48) / 16 - 1 + 1.0 / 32;
      let level = array(0.0, 0.25, 0.75, 3.0, -1.0)[id.x % 5];
      return ${call};
    }
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { out[id.x] = look(image, how, id); }`);
  const results = [];
  for (const state of SAMPLERS) {
    const out = engine.buffer(new Float32Array(256));
    kernel.dispatch({ image: t, how: engine.sampler(state), out }, { threads: 64 });
    results.push(...(await out.read()));
  }
  return { results, notes: kernel.explain().notes.join() };
}

describe('WebGPU textures', () => {
  forEachBackend(
    (backend) => {
      const context = useEngine({ backend });
      const reference = useEngine({ backend: 'cpu' });

      it('stores to and loads from every format on a device with no optional feature', () =>
        withEngine(async (engine) => {
          for (const format of STORAGE_FORMATS) {
            const { kind, channels } = formatInfo(format);
            const kernel = await engine.kernel(`
              @group(0) @binding(0) var source: texture_2d<${kind}>;
              @group(0) @binding(1) var image: texture_storage_2d<${format}, write>;
              @compute @workgroup_size(1) fn main() {
                textureStore(image, vec2(0), vec4<${kind}>(1, 1, 0, 1));
                textureStore(image, vec2(1, 0), vec4(1, textureLoad(source, vec2(0), 0).rbr));
                textureStore(image, vec2(2, 0), vec4<${kind}>());
              }`);
            const [source, image] = [1, 2].map((width) => engine.texture({ width, height: 1, format }));
            const data = await source.read();
            data.set(storedTexel(format));
            source.write(data);
            kernel.dispatch({ source, image }, { threads: 1 });
            const texels = [...(await image.read())];
            expect([texels.slice(0, channels), texels.slice(channels)], format).to.deep.equal(
              Array(2).fill(storedTexel(format)),
            );
          }
        }, leastDevice));

      it('reads and writes in place where the device can, and otherwise says why not', () =>
        withEngine(async (engine) => {
          const double = (format) => `
            @group(0) @binding(0) var image: texture_storage_3d<${format}, read_write>;
            @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
              textureStore(image, id, textureLoad(image, id) * 2);
            }`;
          const data = new Uint32Array([1, 2, 3]);
          const image = engine.texture({
            width: 1,
            height: 1,
            depthOrArrayLayers: 3,
            dimension: '3d',
            format: 'r32uint',
            data,
          });
          (await engine.kernel(double('r32uint'))).dispatch({ image }, { threads: [1, 1, 4] });
          expect([...(await image.read())]).to.deep.equal([2, 4, 6]);
          const error = await rejection(engine.kernel(double('rgba8uint')));
          expect(error).to.include({ code: 'unsupported', line: 2 });
          expect(error.message).to.include('read_write access to rgba8uint');
        }, leastDevice));

      it('either runs read_write access to each format or calls it unsupported', async () => {
        for (const format of STORAGE_FORMATS) {
          const kernel = await context.engine
            .kernel(
              `@group(0) @binding(0) var row: texture_storage_1d<${format}, read_write>;
              @compute @workgroup_size(1) fn main() { textureStore(row, 1, textureLoad(row, 0)); }`,
            )
            .catch((error) => error);
          if (kernel instanceof Error) {
            expect(kernel.code, format).to.equal('unsupported');
            expect(kernel.message).to.include(`read_write access to ${format}`);
            continue;
          }
          const row = context.engine.texture({ width: 2, dimension: '1d', format });
          const data = await row.read();
          data.set(storedTexel(format));
          row.write(data);
          kernel.dispatch({ row }, { threads: 1 });
          expect([...(await row.read())], format).to.deep.equal([...storedTexel(format), ...storedTexel(format)]);
        }
      });

      it('counts levels from the start of a view', async () => {
        const { engine } = context;
        const kernel = await engine.kernel(`
          @group(0) @binding(0) var image: texture_2d<u32>;
          @group(0) @binding(1) var<storage, read_write> out: array<u32>;
          @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) level: u32) {
            out[level] = textureLoad(image, vec2(0), level).x;
          }`);
        const image = engine.texture({ width: 8, height: 2, mipLevelCount: 4, format: 'r32uint' });
        for (const mipLevel of [1, 2, 3]) image.write(new Uint32Array(8 >> mipLevel).fill(mipLevel), { mipLevel });
        const out = engine.buffer(new Uint32Array(4));
        kernel.dispatch({ image: image.view({ baseMipLevel: 1 }), out }, { threads: 4 });
        expect([...(await out.read())]).to.deep.equal([1, 2, 3, 0]);
      });

      it('makes one mip level from another', async () => {
        const kernel = await context.engine.kernel(`
          @group(0) @binding(0) var fine: texture_2d<f32>;
          @group(0) @binding(1) var coarse: texture_storage_2d<r32float, write>;
          @compute @workgroup_size(1) fn main() { textureStore(coarse, vec2(0), textureLoad(fine, vec2(1), 0)); }`);
        const data = new Float32Array([1, 2, 3, 4]);
        const image = context.engine.texture({ width: 2, height: 2, mipLevelCount: 2, format: 'r32float', data });
        kernel.dispatch(
          { fine: image.view({ mipLevelCount: 1 }), coarse: image.view({ baseMipLevel: 1 }) },
          { threads: 1 },
        );
        expect([...(await image.read({ mipLevel: 1 }))]).to.deep.equal([4]);
      });

      for (const [dimension, call] of SAMPLINGS) {
        it(`filters in the shader as the device does: ${dimension} ${call}`, async () => {
          const native = await sample(context.engine, dimension, call);
          const emulated = await withEngine((engine) => sample(engine, dimension, call), leastDevice);
          const canFilter = await withEngine((_, device) => device.features.has('float32-filterable'));
          expect(native.notes.includes('filters them')).to.equal(!canFilter);
          expect(emulated.notes).to.include('filters them');
          native.results.forEach((value, i) => expect(emulated.results[i], `value ${i}`).to.be.closeTo(value, 1e-4));
        });
      }

      // SwiftShader's own sampling misplaces an offset between levels, so the CPU backend is the judge here.
      it('adds an offset once at each level', async () => {
        const call = 'textureSampleLevel(t, s, at.xy, level, vec2(1, -2))';
        const { results } = await sample(reference.engine, '2d', call);
        const actual = await sample(context.engine, '2d', call);
        results.forEach((value, i) => expect(actual.results[i], `value ${i}`).to.be.closeTo(value, 1e-4));
      });

      it('gathers integers through a filtering sampler', async () => {
        const { engine } = context;
        const kernel = await engine.kernel(`
          @group(0) @binding(0) var image: texture_2d<i32>;
          @group(0) @binding(1) var how: sampler;
          @group(0) @binding(2) var<storage, read_write> out: vec4i;
          @compute @workgroup_size(1) fn main() { out = textureGather(0, image, how, vec2(0.5)); }`);
        const image = engine.texture({ width: 2, height: 2, format: 'r32sint', data: new Int32Array([1, -2, 3, 4]) });
        const out = engine.buffer(new Int32Array(4));
        kernel.dispatch({ image, how: engine.sampler({ magFilter: 'linear' }), out }, { threads: 1 });
        expect([...(await out.read())]).to.deep.equal([3, 4, -2, 1]);
      });

      it('copies a canvas as it is at the call, not premultiplied', async () => {
        const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 2 });
        const pen = canvas.getContext('2d');
        const pixels = [255, 0, 0, 51, 0, 10, 200, 255];
        pen.putImageData(new ImageData(new Uint8ClampedArray(pixels), 1), 0, 0);
        const image = context.engine.texture(canvas);
        pen.clearRect(0, 0, 1, 2);
        expect([...(await image.read())]).to.deep.equal(pixels);
      });

      it('refuses a texture that would take the device down', () => {
        expect(() =>
          context.engine.texture({ width: 8192, height: 8192, depthOrArrayLayers: 200, format: 'rgba32float' }),
        )
          .to.throw()
          .with.property('code', 'limit');
      });
    },
    ['webgpu'],
  );
});
