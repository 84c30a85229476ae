import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { kernelOver, runOnce } from '../../support/small-kernels.mjs';
import { capsLoops } from './support.mjs';

const WGSL = kernelOver('o', 'var sum = 0u; for (var k = 1u; k <= 50; k++) { sum += k * i; } o[i] = sum;', {
  size: 64,
});

describe('a kernel whose loops are short', () => {
  forEachBackend(
    (backend) => {
      const context = useEngine({ backend });

      it('is supervised only for a dispatch that may be long or on a driver that caps loops, and is right either way', async () => {
        const kernel = await context.engine.kernel(WGSL);
        const isCapped = await capsLoops();
        const both = ['compute', 'compute, supervised'];
        for (const [threads, shaders] of [
          [100, ['compute']],
          [200_000, both],
          [100, both],
        ]) {
          const { o } = await runOnce(context.engine, WGSL, { o: new Uint32Array(threads) }, { threads });
          expect(o.findIndex((sum, i) => sum !== 1275 * i)).to.equal(-1);
          expect(kernel.explain().passes.map(({ name }) => name)).to.eql(isCapped ? ['compute, supervised'] : shaders);
        }
      });
    },
    ['webgpu'],
  );
});
