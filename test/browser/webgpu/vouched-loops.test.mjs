import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { kernelOver, runOnce, wordsOf } from '../../support/small-kernels.mjs';

const THREADS = 16384;
const WGSL = kernelOver(
  'params: u32, src, o',
  'var sum = 0u; for (var k = 0u; k < params; k++) { sum += src[k] + 1000; } o[i] = sum;',
  { size: 64 },
);

describe('a long dispatch of a counted loop', () => {
  forEachBackend(
    (backend) => {
      const context = useEngine({ backend });

      it('gets a shader with one loop while the limit is within the array, and is right once it is not', async () => {
        for (const params of [400, 401, 399]) {
          const inputs = { params, src: wordsOf(400, () => 1), o: new Uint32Array(THREADS) };
          const { o } = await runOnce(context.engine, WGSL, inputs, { threads: THREADS });
          expect([...new Set(o)]).to.eql([1000 * params + Math.min(params, 400)]);
        }
        const { passes } = (await context.engine.kernel(WGSL)).explain();
        expect(passes.map(({ code }) => code.match(/\bfor \(/g).length)).to.eql([2, 1]);
      });
    },
    ['webgpu'],
  );
});
