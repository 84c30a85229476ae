import { expect } from 'chai';
import { GlBuffer } from '../../../src/backends/webgl2/device/buffer.js';
import { GlTexture } from '../../../src/backends/webgl2/textures/texture.js';
import { createSurface } from '../../../src/backends/webgl2/view/surface.js';
import { forEachBackend } from '../../support/backends.mjs';
import { expectSame, useGpu } from './use-gpu.mjs';

const IDENTITY = Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
const [RED, GREEN, BLACK] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 0, 255],
];

function surfaceOf(gpu, width, height, alpha = false) {
  const surface = createSurface(gpu, document.createElement('canvas'), alpha);
  surface.clear(width, height);
  return surface;
}

function textureOf(gpu, format, size, data) {
  const texture = new GlTexture(gpu, { format, size, dimension: '2d', mipLevelCount: 1 });
  texture.write(new Uint8Array(data.buffer), { mipLevel: 0, origin: [0, 0, 0], size });
  return texture;
}

function drawPoints(gpu, surface, floats, style) {
  const buffer = new GlBuffer(gpu, 4 * floats.length);
  buffer.write(new Uint8Array(Float32Array.from(floats).buffer), 0);
  const defaults = { count: 1, stride: 8, offset: 0, components: 2, matrix: IDENTITY, size: 1, blend: 'alpha' };
  surface.drawPoints(buffer, { ...defaults, color: [1, 0, 0, 1], ...style });
}

/** Checks both the picture and what its canvas shows. */
async function expectPicture(surface, pixels) {
  const { canvas } = surface;
  expectSame(await surface.read(), pixels.flat(), 'picture');
  expectSame(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data, pixels.flat(), 'canvas');
}

forEachBackend(() => {
  describe('a surface', () => {
    const context = useGpu();

    it('shows textures top row first, on views of different sizes at once', async () => {
      const { gpu } = context;
      const [tall, wide] = [surfaceOf(gpu, 2, 4), surfaceOf(gpu, 3, 1, true)];
      const column = textureOf(gpu, 'rgba32float', [1, 2, 1], Float32Array.of(2, -1, 0, 0, 0, 1, 0, 0.5));
      tall.drawTexture(column, { x: 1, y: -1, width: 5, height: 4 });
      const row = textureOf(gpu, 'rgba8uint', [2, 1, 1], Uint8Array.of(255, 0, 0, 255, 0, 255, 255, 51));
      wide.drawTexture(row, { x: 0, y: 0, width: 2, height: 1 });
      await expectPicture(tall, [BLACK, RED, BLACK, GREEN, BLACK, GREEN, BLACK, BLACK]);
      await expectPicture(wide, [RED, [0, 255, 255, 51], [0, 0, 0, 0]]);
      wide.destroy();
      tall.clear(2, 4);
      await expectPicture(tall, Array(8).fill(BLACK));
    });

    it('reads positions and colours across texels, and clips by depth', async () => {
      const surface = surfaceOf(context.gpu, 2, 2);
      const points = [
        [9, -0.5, 0.5, 0, 1, 0, 0, 1],
        [9, 0.5, -0.5, 1, 0, 1, 0, 1],
        [9, 0.5, 0.5, -0.1, 1, 1, 1, 1],
        [9, -0.5, -0.5, 1.1, 1, 1, 1, 1],
      ];
      const floats = points.flatMap((point) => [...point, NaN]);
      drawPoints(context.gpu, surface, floats, {
        count: 4,
        stride: 36,
        offset: 4,
        components: 3,
        color: 16,
        size: 0.1,
      });
      await expectPicture(surface, [RED, BLACK, BLACK, GREEN]);
    });

    for (const size of [7, 5000]) {
      it(`draws the part that shows of a round point ${size} across`, async () => {
        const surface = surfaceOf(context.gpu, 8, 8);
        const [x, y] = [2.75 - size / 2, 3.25];
        drawPoints(context.gpu, surface, [x / 4 - 1, 1 - y / 4], { size });
        const inside = (i) => Math.hypot((i % 8) + 0.5 - x, (i >> 3) + 0.5 - y) <= size / 2;
        const pixels = Array.from({ length: 64 }, (_, i) => (inside(i) ? RED : BLACK));
        expect(pixels).to.include(RED);
        await expectPicture(surface, pixels);
      });
    }

    for (const [blend, expected] of Object.entries({ alpha: [204, 51], add: [255, 51], none: [0, 255] })) {
      it(`blends points by '${blend}'`, async () => {
        const surface = surfaceOf(context.gpu, 1, 1);
        drawPoints(context.gpu, surface, [0, 0], {});
        drawPoints(context.gpu, surface, [0, 0], { blend, color: [0, 1, 0, 0.2] });
        await expectPicture(surface, [[...expected, 0, 255]]);
        expect(context.gpu.gl.isEnabled(context.gpu.gl.BLEND)).to.equal(false);
      });
    }
  });
}, ['webgl2']);
