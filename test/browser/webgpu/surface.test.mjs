import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { callsOf } from './support.mjs';

describe('the WebGPU surface', () => {
  forEachBackend(
    (backend) => {
      const context = useEngine({ backend });
      const reference = useEngine({ backend: 'cpu' });

      async function picture(engine, alpha, draw) {
        const element = document.body.appendChild(document.createElement('div'));
        element.style.cssText = 'width: 24px; height: 16px';
        const view = engine.view(element, { alpha });
        try {
          draw(engine, view);
          return await view.read();
        } finally {
          view.destroy();
          element.remove();
        }
      }

      /** The CPU backend draws in plain JavaScript. Each blend may round to a neighbouring byte. */
      async function expectSameAsReference(alpha, draw) {
        const [actual, expected] = [
          await picture(context.engine, alpha, draw),
          await picture(reference.engine, alpha, draw),
        ];
        expect(new Set(expected).size).to.be.above(2);
        expect(actual).to.have.length(expected.length);
        expected.forEach((byte, i) => expect(actual[i], `byte ${i}`).to.be.closeTo(byte, 2));
      }

      for (const alpha of [false, true]) {
        it(`draws textures of each kind, ${alpha ? 'with alpha' : 'opaque'}`, async () => {
          const bytes = Uint8Array.from({ length: 16 }, (_, i) => (i % 4 === 3 ? 200 : i * 16));
          for (const [format, data, shape] of [
            ['bgra8unorm', bytes, { width: 2, height: 2 }],
            ['rgba8uint', bytes, { width: 2, height: 1, depthOrArrayLayers: 2 }],
            ['rgba32float', Float32Array.from(bytes, (byte) => byte / 220), { width: 4, dimension: '1d' }],
            [
              'rgba32sint',
              Int32Array.from(bytes, (byte, i) => (i ? byte * 3 : -5)),
              { width: 2, height: 1, depthOrArrayLayers: 2, dimension: '3d' },
            ],
          ]) {
            await expectSameAsReference(alpha, (engine, view) => view.draw(engine.texture({ ...shape, format, data })));
          }
        });

        it(`draws points with each blend, ${alpha ? 'with alpha' : 'opaque'}`, async () => {
          const points = [
            [-0.31, 0.13, 0.5, 1, 0.5, 0, 0.8],
            [-0.12, 0.02, 0.5, 0, 0.4, 1, 0.7],
            [0.98, -0.97, 0, 0.2, 1, 0.3, 1],
            [0.5, 0.5, 1.5, 1, 1, 1, 1],
          ];
          for (const [blend, size, color, stride] of [
            ['alpha', 7, 12, 28],
            ['add', 7, 12, 4096],
            ['none', 0.2, [0.2, 0.4, 0.6, 0.8], 28],
          ]) {
            const floats = new Float32Array(stride);
            points.forEach((point, i) => floats.set(point, (i * stride) / 4));
            await expectSameAsReference(alpha, (engine, view) =>
              view.points(engine.buffer(floats), { count: 4, components: 3, stride, size, color, blend }),
            );
          }
        });
      }

      it('draws the last of more than a million points', async () => {
        const positions = new Float32Array(2 * (2 ** 20 + 1)).fill(9);
        positions.set([0.3, 0.3], 2 * 2 ** 20);
        await expectSameAsReference(false, (engine, view) =>
          view.points(engine.buffer(positions), { color: [1, 0.5, 0] }),
        );
      });

      it('reads nothing back to draw', async () => {
        const { engine } = context;
        const view = engine.view(document.body);
        const maps = await callsOf(GPUBuffer.prototype, 'mapAsync', () => {
          view.points(engine.buffer(new Float32Array(2)));
          view.draw(engine.texture({ width: 1, height: 1, format: 'rgba8unorm' }));
          return engine.finish();
        });
        view.destroy();
        expect(maps).to.have.length(0);
      });
    },
    ['webgpu'],
  );
});
