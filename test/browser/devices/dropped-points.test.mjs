import { expect } from 'chai';
import { imitate } from '../../../src/verify/profiles/index.js';
import { forEachBackend } from '../../support/backends.mjs';
import { recordEvents, useSandbox } from '../../support/engine.mjs';
import { kernelOver, listOf, runOnce, wordsOf } from '../../support/small-kernels.mjs';

/** More than the profile lets through. */
const COUNT = 40_000;
const shuffled = (i) => (i * 7919 + 5) % COUNT;

function expectSame(actual, expected) {
  expect(expected.findIndex((value, i) => value !== actual[i])).to.equal(-1);
}

describe('a long draw of points', () => {
  const sandbox = useSandbox();

  forEachBackend(
    (backend) => {
      function engineUnder(profiles, options) {
        sandbox.later(imitate(profiles));
        return sandbox.engine({ backend, ...options });
      }

      it('is done again in slices when the driver drops a scatter', async () => {
        const engine = await engineUnder('vertex-watchdog');
        const inputs = { p: wordsOf(COUNT, shuffled), o: new Uint32Array(COUNT) };
        const { o } = await runOnce(engine, kernelOver('p, o', 'o[p[i]] = i + 1;'), inputs, { threads: COUNT });
        expectSame(
          listOf(COUNT, (i) => o[shuffled(i)]),
          listOf(COUNT, (i) => i + 1),
        );
      });

      it('is an error when it is dropped and there is no checkpoint', async () => {
        const engine = await engineUnder('vertex-watchdog', { recover: false });
        recordEvents(engine);
        const inputs = { p: wordsOf(COUNT, shuffled), o: new Uint32Array(COUNT) };
        const running = runOnce(engine, kernelOver('p, o', 'o[p[i]] = 1;'), inputs, { threads: COUNT });
        expect((await running.catch((error) => error)).message).to.match(/dropped/);
      });

      for (const [type, Type] of Object.entries({ u32: Uint32Array, f32: Float32Array })) {
        it(`changes no ${type}, and is not taken for dropped, when it has nothing to draw`, async () => {
          const engine = await engineUnder([], { recover: false });
          const inputs = { p: wordsOf(COUNT, () => 99), o: Type.of(5, 6, 7, 8, 9) };
          const wgsl = kernelOver(`p, o: array<${type}>`, 'o[p[i]] = 1;');
          expect((await runOnce(engine, wgsl, inputs, { threads: COUNT })).o).to.eql([5, 6, 7, 8, 9]);
        });
      }

      // With the least limits, points are drawn as triangles.
      for (const profiles of [['vertex-watchdog'], ['vertex-watchdog', 'least-limits']]) {
        for (const [blend, lit] of Object.entries({ add: [51, 102, 0, 255], none: [0, 102, 0, 255] })) {
          it(`reaches a view by '${blend}' under ${profiles.join(' and ')}, and spares its first pixel`, async () => {
            const engine = await engineUnder(profiles);
            const element = document.body.appendChild(document.createElement('div'));
            sandbox.later(() => element.remove());
            element.style.cssText = 'width: 2px; height: 1px';
            const view = engine.view(element, { maxPixelRatio: 1, fit: 'fill' });
            // Only the last point is in sight.
            const positions = new Float32Array(2 * COUNT).fill(9);
            positions.set([0.5, 0], 2 * COUNT - 2);
            view.draw(engine.texture({ width: 1, format: 'rgba8unorm', data: Uint8Array.of(51, 0, 0, 255) }));
            view.points(engine.buffer(positions), { color: [0, 0.4, 0], blend });
            expect([...(await view.read())]).to.eql([51, 0, 0, 255, ...lit]);
          });
        }
      }
    },
    ['webgl2'],
  );
});
