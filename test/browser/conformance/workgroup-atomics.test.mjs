import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { kernelOver, listOf, runOnce } from '../../support/small-kernels.mjs';

describe('a workgroup atomic in a kernel with no barrier', () => {
  forEachBackend((backend) => {
    const context = useEngine({ backend });
    const shape = { size: 16, declarations: 'var<workgroup> n: atomic<u32>;' };

    for (const [threads, unchecked] of [
      [27, false],
      [32, true],
    ]) {
      it(`gives each of ${threads} invocations its own ticket, with unchecked: ${unchecked}`, async () => {
        const wgsl = kernelOver('o', 'o[i] = atomicAdd(&n, 1u);', shape);
        const { o } = await runOnce(context.engine, wgsl, { o: new Uint32Array(threads) }, { threads }, { unchecked });
        expect(o.slice(0, 16)).to.have.members(listOf(16));
        expect(o.slice(16)).to.have.members(listOf(threads - 16));
      });
    }
  });
});
