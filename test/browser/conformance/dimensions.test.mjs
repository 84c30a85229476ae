import { expect } from 'chai';
import { uints } from '../../cases/data.mjs';
import { forEachMode, useEngine } from '../../support/backends.mjs';

// `place` is how a load or store names the texel at `p`, and `extent` gives the size as a vec3u.
const SHAPES = [
  { type: '1d', dimension: '1d', size: [11, 1, 1], levels: 1, place: 'p.x', extent: 'vec3u(DIMENSIONS, 1, 1)' },
  { type: '2d', dimension: '2d', size: [11, 6, 1], levels: 3, place: 'p.xy', extent: 'vec3u(DIMENSIONS, 1)' },
  {
    type: '2d_array',
    dimension: '2d',
    size: [9, 5, 3],
    levels: 3,
    place: 'p.xy, p.z',
    extent: 'vec3u(DIMENSIONS, textureNumLayers(image))',
  },
  { type: '3d', dimension: '3d', size: [7, 4, 5], levels: 3, place: 'p', extent: 'DIMENSIONS' },
];

const product = ([x, y, z]) => x * y * z;
const sizeAt = ({ size, dimension }, level) =>
  size.map((length, axis) => (axis < 2 || dimension === '3d' ? Math.max(1, length >> level) : length));

/** Every `[x, y, z]` of a box, x first. */
function placesIn([width, height, depth]) {
  return Array.from({ length: width * height * depth }, (_, i) => [
    i % width,
    Math.floor(i / width) % height,
    Math.floor(i / width / height),
  ]);
}

function filledTexture(engine, shape) {
  const [width, height, depthOrArrayLayers] = shape.size;
  const { dimension, levels: mipLevelCount } = shape;
  const image = engine.texture({ width, height, depthOrArrayLayers, dimension, mipLevelCount, format: 'r32uint' });
  const levels = Array.from({ length: mipLevelCount }, (_, level) => uints(product(sizeAt(shape, level)), level + 1));
  levels.forEach((data, mipLevel) => image.write(data, { mipLevel }));
  return { image, levels };
}

describe('texture dimensions', () => {
  forEachMode((backend) => {
    const context = useEngine({ backend });

    for (const shape of SHAPES) {
      const { type, size, place, extent } = shape;
      // One texel more on every side, along the axes that the type has.
      const margins = size.map((length) => Number(length > 1));
      const threads = size.map((length, axis) => length + 2 * margins[axis]);
      const start = `
        @compute @workgroup_size(4, 2, 2)
        fn main(@builtin(global_invocation_id) id: vec3u) {
          let p = vec3i(id) - vec3i(${margins});
          let at = (id.z * ${threads[1]}u + id.y) * ${threads[0]}u + id.x;`;

      it(`loads each level of a ${type} texture, and zero outside it`, async () => {
        const { engine } = context;
        const { image, levels } = filledTexture(engine, shape);
        const kernel = await engine.kernel(`
          @group(0) @binding(0) var image: texture_${type}<u32>;
          @group(0) @binding(1) var<uniform> level: u32;
          @group(0) @binding(2) var<storage, read_write> texels: array<u32>;
          @group(0) @binding(3) var<storage, read_write> facts: vec4u;
          ${start}
            texels[at] = textureLoad(image, ${place}, level).x;
            let last = textureNumLevels(image) - 1u;
            if (at == 0u) { facts = vec4u(${extent.replace('DIMENSIONS', 'textureDimensions(image, min(level, last))')}, last); }
          }`);
        const [texels, facts] = [product(threads), 4].map((length) => engine.buffer(new Uint32Array(length)));
        // SwiftShader loads from the wrong level of a view that skips some levels and holds several.
        const views = [
          [0, levels.length],
          [0, 1],
          [Math.min(1, levels.length - 1), 1],
        ];
        for (const [baseMipLevel, mipLevelCount] of views) {
          for (let level = 0; level <= mipLevelCount; level++) {
            kernel.dispatch({ image: image.view({ baseMipLevel, mipLevelCount }), level, texels, facts }, { threads });
            const bounds = sizeAt(shape, baseMipLevel + Math.min(level, mipLevelCount - 1));
            const expected = placesIn(threads).map((id) => {
              const [x, y, z] = id.map((value, axis) => value - margins[axis]);
              const inside =
                level < mipLevelCount && [x, y, z].every((value, axis) => value >= 0 && value < bounds[axis]);
              return inside ? levels[baseMipLevel + level][(z * bounds[1] + y) * bounds[0] + x] : 0;
            });
            const where = `level ${level} of ${mipLevelCount} from ${baseMipLevel}`;
            expect([...(await texels.read())], where).to.deep.equal(expected);
            expect([...(await facts.read())], where).to.deep.equal([...bounds, mipLevelCount - 1]);
          }
        }
      });

      it(`stores to one level of a ${type} texture, and nowhere else`, async () => {
        const { engine } = context;
        const { image, levels } = filledTexture(engine, shape);
        const kernel = await engine.kernel(`
          @group(0) @binding(0) var image: texture_storage_${type}<r32uint, write>;
          ${start}
            let size = ${extent.replace('DIMENSIONS', 'textureDimensions(image)')};
            if (p.x != 1) { textureStore(image, ${place}, vec4u(dot(vec3u(p) + size, vec3u(1, 100, 10000)))); }
          }`);
        const target = Math.min(1, levels.length - 1);
        kernel.dispatch({ image: image.view({ baseMipLevel: target, mipLevelCount: 1 }) }, { threads });
        const bounds = sizeAt(shape, target);
        placesIn(bounds).forEach(([x, y, z], at) => {
          if (x !== 1) levels[target][at] = x + bounds[0] + 100 * (y + bounds[1]) + 10000 * (z + bounds[2]);
        });
        expect(await Promise.all(levels.map((_, mipLevel) => image.read({ mipLevel })))).to.deep.equal(levels);
      });
    }
  });
});
