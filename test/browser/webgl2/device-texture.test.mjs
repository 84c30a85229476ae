import { expect } from 'chai';
import { HEADER } from '../../../src/backends/webgl2/glsl/header.js';
import { helpersFor } from '../../../src/backends/webgl2/glsl/math.js';
import { textureUniforms } from '../../../src/backends/webgl2/textures/binding.js';
import * as glsl from '../../../src/backends/webgl2/textures/glsl.js';
import { declareSampler, samplerUniforms } from '../../../src/backends/webgl2/textures/sampling.js';
import { GlTexture } from '../../../src/backends/webgl2/textures/texture.js';
import { fromHalfBits, toHalfBits } from '../../../src/ir/half.js';
import { STORAGE_FORMATS, formatInfo } from '../../../src/ir/texture-formats.js';
import { forEachBackend } from '../../support/backends.mjs';
import { expectSame, integers, useGpu } from './use-gpu.mjs';

const ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };
const VECTORS = { f32: 'vec4', i32: 'ivec4', u32: 'uvec4' };
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const regionOf = (texture, mipLevel = 0) => {
  const { width, height, depth } = texture.atlas.levels[mipLevel];
  return { mipLevel, origin: [0, 0, 0], size: [width, height, depth] };
};
const create = (gpu, format, size, dimension = '2d', mipLevelCount = 1) =>
  new GlTexture(gpu, { format, size, dimension, mipLevelCount });

function draw(gpu, declarations, output, expression, uniforms, target) {
  const code = `${declarations}out ${output} o;\nvoid main() { int i = int(gl_FragCoord.x); o = ${expression}; }`;
  gpu.draw({ fragment: HEADER + helpersFor(code) + code, uniforms, targets: [target] });
}

/** The four channels of `expression` for each `i` below `count`, with the texture bound as `t`. */
async function evaluate(gpu, binding, dimension, count, expression, declarations = '', uniforms = {}) {
  const { format } = binding.texture.shape;
  const { kind } = formatInfo(format);
  const target = gpu.acquire(count, 1, 'rgba32ui');
  const reader =
    glsl.textureReader('t', format, dimension) +
    glsl.textureSampling('t', format, dimension) +
    glsl.textureGathering('t', format);
  const bits = `${kind === 'f32' ? 'floatBitsToUint' : 'uvec4'}(${expression})`;
  const all = { ...textureUniforms('t', { baseMipLevel: 0, mipLevelCount: 1, ...binding }), ...uniforms };
  draw(gpu, reader + declarations, 'uvec4', bits, all, target);
  return new ARRAYS[kind]((await gpu.read(target)).buffer);
}

/** How a channel of a format is stored, and what it then reads as. */
function channelOf({ bits, encoding }) {
  const top = 2 ** bits - 1;
  const [Unsigned, Signed] = {
    8: [Uint8Array, Int8Array],
    16: [Uint16Array, Int16Array],
    32: [Uint32Array, Int32Array],
  }[bits];
  return {
    unorm: [Unsigned, (x) => Math.round(clamp(x, 0, 1) * 255), (x) => x / 255],
    snorm: [Signed, (x) => Math.round(clamp(x, -1, 1) * 127), (x) => x / 127],
    uint: [Unsigned, (x) => Math.min(x, top), (x) => x],
    sint: [Signed, (x) => clamp(x, -(top + 1) / 2, (top - 1) / 2), (x) => x],
    float: bits === 16 ? [Unsigned, toHalfBits, fromHalfBits] : [Float32Array, (x) => x, (x) => x],
  }[encoding];
}

/** An r32float texture whose every texel differs, and a function that gives each. */
function numbered(gpu, size, dimension, levels) {
  const texture = create(gpu, 'r32float', size, dimension, levels);
  const texel = (x, y, z, level) => 1 + x + 16 * y + 256 * z + 4096 * level;
  for (let level = 0; level < levels; level++) {
    const [w, h, d] = regionOf(texture, level).size;
    const value = (_, i) => texel(i % w, Math.floor(i / w) % h, Math.floor(i / w / h), level);
    texture.write(new Uint8Array(Float32Array.from({ length: w * h * d }, value).buffer), regionOf(texture, level));
  }
  return { texture, texel };
}

function wrap(i, size, mode) {
  if (mode === 'clamp-to-edge') return clamp(i, 0, size - 1);
  const lap = Math.floor(i / size);
  return mode === 'mirror-repeat' && lap % 2 ? size - 1 - (i - lap * size) : i - lap * size;
}

forEachBackend(() => {
  describe('a texture', () => {
    const context = useGpu();

    for (const format of STORAGE_FORMATS) {
      it(`stores and loads ${format}`, async () => {
        const { gpu } = context;
        const info = formatInfo(format);
        const { kind, channels, blueFirst } = info;
        const [Stored, encode, decode] = channelOf(info);
        const given =
          kind === 'f32' ? [0.2, -0.7, 1.5, 0.003, -3, 1, 0, 1000.3] : [1, -2, 300, 70000, -200, 127, 0, -70000];
        const values = ARRAYS[kind].from(given);
        const texture = create(gpu, format, [2, 1, 1]);
        const declarations = `${glsl.texelCodec('t', format)}uniform ${VECTORS[kind]} values[2];\n`;
        const output = format === 'rgba8unorm' ? 'vec4' : 'uvec4';
        draw(gpu, declarations, output, 't_encode(values[i])', { values }, texture.sheet);
        const order = (blueFirst ? [2, 1, 0, 3] : [0, 1, 2, 3]).slice(0, channels);
        const stored = [0, 4].flatMap((first) => order.map((channel) => encode(values[first + channel])));
        expectSame(new Stored((await texture.read(regionOf(texture))).buffer), stored);
        const loaded = await evaluate(gpu, { texture }, '2d', 3, 't_load(ivec3(i, 0, 0), 0)');
        loaded.forEach((value, i) => {
          const expected = i >= 8 ? 0 : i % 4 < channels ? decode(encode(values[i])) : +(i % 4 === 3);
          expect(value, `channel ${i}`).to.be.closeTo(expected, /norm/.test(format) ? 2 ** -22 : 0);
        });
      });
    }

    for (const [dimension, size, levels] of [
      ['1d', [9, 1, 1], 1],
      ['2d', [13, 3, 1], 4],
      ['2d', [2, 13, 1], 4],
      ['2d_array', [5, 7, 6], 3],
      ['3d', [4, 3, 11], 4],
    ]) {
      it(`loads every texel of a ${size.join(' x ')} ${dimension} texture, and zero around them`, async () => {
        const { texture, texel } = numbered(context.gpu, size, dimension.slice(0, 2), levels);
        const sliced = size[2] > 1;
        for (let baseMipLevel = 0; baseMipLevel < Math.min(levels, 2); baseMipLevel++) {
          const mipLevelCount = levels - 2 * baseMipLevel;
          for (let level = -1; level <= mipLevelCount; level++) {
            const call = `t_load(ivec3((i & 15) - 1, (i >> 4 & 15) - 1, ${sliced ? '(i >> 8) - 1' : 0}), level)`;
            const binding = { texture, baseMipLevel, mipLevelCount };
            const loaded = await evaluate(context.gpu, binding, dimension, 4096, call, 'uniform int level;\n', {
              level,
            });
            const mip = baseMipLevel + level;
            const extent = size.map((n, axis) => (axis === 2 && dimension !== '3d' ? n : Math.max(1, n >> mip)));
            const expected = Array.from({ length: 4096 }, (_, i) => {
              const at = [(i & 15) - 1, ((i >> 4) & 15) - 1, sliced ? (i >> 8) - 1 : 0];
              const inside = level >= 0 && level < mipLevelCount && at.every((n, axis) => n >= 0 && n < extent[axis]);
              return inside ? [texel(...at, mip), 0, 0, 1] : [0, 0, 0, 0];
            });
            expectSame(loaded, expected.flat(), `level ${level} from ${baseMipLevel}`);
          }
        }
      });
    }

    it('reads a box that spans slices', async () => {
      const { texture, texel } = numbered(context.gpu, [8, 8, 5], '2d', 2);
      const bytes = await texture.read({ mipLevel: 1, origin: [1, 2, 1], size: [2, 1, 4] });
      const expected = [1, 2, 3, 4].flatMap((z) => [texel(1, 2, z, 1), texel(2, 2, z, 1)]);
      expectSame(new Float32Array(bytes.buffer), expected);
    });

    for (const dimension of ['2d_array', '3d']) {
      it(`filters a ${dimension} texture`, async () => {
        const { texture, texel } = numbered(context.gpu, [8, 6, 4], dimension.slice(0, 2), 3);
        const next = integers(3);
        const mode = () => ['clamp-to-edge', 'repeat', 'mirror-repeat'][next(3)];
        const filter = () => ['nearest', 'linear'][next(2)];
        const declarations = `${declareSampler('s')}uniform vec4 at; uniform int layer;\n`;
        const call = `i == 0 ? t_sample(s_modes, s_filters, at.xyz, layer, at.w, ivec3(1, -2, 0))
          : t_gather(s_modes, 0, at.xy, layer, ivec2(1, -2))`;
        for (let round = 0; round < 60; round++) {
          const modes = [mode(), mode(), mode()];
          const [addressModeU, addressModeV, addressModeW] = modes;
          const filters = { magFilter: filter(), minFilter: filter(), mipmapFilter: filter() };
          const state = {
            addressModeU,
            addressModeV,
            addressModeW,
            ...filters,
            lodMinClamp: 0,
            lodMaxClamp: 1 + next(3),
          };
          const at = [0, 1, 2].map(() => (2 * next(256) - 255) / 128);
          const [lod, layer] = [(2 * next(16) - 7) / 8, next(6) - 1];
          const tap = (place, level) => {
            const [x, y, z] = place.map((n, axis) => wrap(n, regionOf(texture, level).size[axis], modes[axis]));
            return texel(x, y, dimension === '3d' ? z : clamp(layer, 0, 3), level);
          };
          const placeIn = (level) => at.map((u, axis) => u * regionOf(texture, level).size[axis] + [1, -2, 0][axis]);
          const filtered = (level) => {
            if ((lod > 0 ? state.minFilter : state.magFilter) === 'nearest')
              return tap(placeIn(level).map(Math.floor), level);
            const place = placeIn(level).map((u) => u - 0.5);
            const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((k) =>
              place.map((u, axis) => Math.floor(u) + ((k >> axis) & 1)),
            );
            const weight = (corner) => corner.reduce((w, n, axis) => w * (1 - Math.abs(n - place[axis])), 1);
            return corners.reduce((sum, corner) => sum + weight(corner) * tap(corner, level), 0);
          };
          const detail = clamp(lod, 0, Math.min(2, state.lodMaxClamp));
          const blend = state.mipmapFilter === 'linear' ? detail % 1 : Math.round(detail % 1);
          const expected = (1 - blend) * filtered(Math.floor(detail)) + blend * filtered(Math.ceil(detail));
          const uniforms = { ...samplerUniforms('s', state), at: [...at, lod], layer };
          const got = await evaluate(
            context.gpu,
            { texture, mipLevelCount: 3 },
            dimension,
            2,
            call,
            declarations,
            uniforms,
          );
          expect(got[0], `round ${round}`).to.be.closeTo(expected, expected * 2 ** -20);
          if (dimension === '3d') continue;
          const [x, y] = placeIn(0).map((u) => Math.floor(u - 0.5));
          const gathered = [tap([x, y + 1, 0], 0), tap([x + 1, y + 1, 0], 0), tap([x + 1, y, 0], 0), tap([x, y, 0], 0)];
          expectSame(got.subarray(4), gathered, `gather of round ${round}`);
        }
      });
    }

    it('takes a canvas or a bitmap, top row first and not premultiplied', async () => {
      const pixels = [255, 0, 0, 255, 0, 255, 255, 51];
      const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 2 });
      canvas.getContext('2d').putImageData(new ImageData(Uint8ClampedArray.from(pixels), 1), 0, 0);
      for (const image of [canvas, await createImageBitmap(canvas)]) {
        const texture = create(context.gpu, 'rgba8unorm', [1, 2, 2]);
        texture.writeImage(image, { mipLevel: 0, origin: [0, 0, 1], size: [1, 2, 1] });
        expectSame(await texture.read(regionOf(texture)), [...Array(8).fill(0), ...pixels]);
      }
    });

    it('refuses a size that would take the device down', () => {
      expect(() => create(context.gpu, 'rgba32float', [8192, 8192, 1])).to.throw('too large');
    });
  });
}, ['webgl2']);
