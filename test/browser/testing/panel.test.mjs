import { expect } from 'chai';
import { paintDifference } from '../../../src/verify/panel/pictures.js';
import { forEachBackend } from '../../support/backends.mjs';
import { floats, interceptedKernel, PAINT, until, useSandbox } from '../../support/engine.mjs';
import { DOUBLE } from '../../support/faulty-kernels.mjs';

describe('the panel of ?crosscheck=1', () => {
  forEachBackend(
    (backend) => {
      const sandbox = useSandbox();
      const { href } = location;
      const panel = () => document.querySelector('downlevel-panel')?.shadowRoot;
      after(() => history.replaceState(null, '', href));

      it("lists each kernel's verdict, pictures a texture that differs, and can be closed", async () => {
        history.replaceState(null, '', '?crosscheck=1');
        sandbox.console('error');
        const engine = await sandbox.engine({ backend });
        const doubling = await engine.kernel(DOUBLE.replace('main', 'twice'));
        doubling.dispatch({ data: engine.buffer(floats(1, 2, 3)) }, { threads: 3 });
        const idle = await interceptedKernel(engine, PAINT, () => {});
        const image = engine.texture({ width: 1, format: 'rgba8unorm' });
        idle.dispatch({ color: [1, 0, 1, 1], image }, { threads: 1 });
        await until(() => panel()?.textContent.includes('image[0, 0]'));

        expect(panel().textContent).to.include(`passedtwice(data)${backend}: 1 dispatch, 3 values checked`);
        const pixels = [...panel().querySelectorAll('canvas')].map((canvas) => [
          ...canvas.getContext('2d').getImageData(0, 0, 1, 1).data,
        ]);
        expect(pixels).to.eql([
          [255, 0, 255, 255],
          [0, 0, 0, 255],
          [255, 0, 0, 255],
        ]);
        panel().querySelector('[aria-label^=Close]').click();
        expect(panel()).to.equal(undefined);
      });
    },
    ['webgl2'],
  );

  it('keeps one wrong texel of a large texture in sight', () => {
    const [expected, actual] = [0, 1].map(() => new Float32Array(960 * 480).fill(1));
    actual[333 * 960 + 777] = 1.001;
    const bytes = { expected: new Uint8Array(expected.buffer), actual: new Uint8Array(actual.buffer) };
    const { width, pictures } = paintDifference({ format: 'r32float', width: 960, height: 480, ...bytes });
    const reds = [...pictures[2]].flatMap((value, index) => (index % 4 === 0 && value ? [index / 4] : []));
    expect([width, reds]).to.eql([96, [33 * 96 + 77]]);
  });
});
