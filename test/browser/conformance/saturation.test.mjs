// WGSL lets a device's own `tanh` overflow, and some give NaN. Layers of neural networks feed it such numbers.
import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { kernelOver, runOnce } from '../../support/small-kernels.mjs';

const LARGE = [10, -12, 45, 89, -100, 60000];
const FORMS = {
  'an f32': ['', 'tanh(x[i])'],
  'a vector': ['', 'tanh(vec3(0, x[i], 1)).y'],
  'an f16': ['enable f16;', 'f32(tanh(f16(x[i])))'],
};

describe('tanh of a large number', () => {
  forEachBackend((backend) => {
    const context = useEngine({ backend });
    for (const [what, [directive, call]] of Object.entries(FORMS)) {
      it(`is ±1 for ${what}`, async () => {
        const source = directive + kernelOver('x: array<f32>', `x[i] = ${call};`);
        const { x } = await runOnce(context.engine, source, { x: Float32Array.from(LARGE) }, { threads: LARGE.length });
        LARGE.forEach((given, i) => expect(x[i], `of ${given}`).to.be.closeTo(Math.tanh(given), 1e-5));
      });
    }
  });
});
