// Atomics that nothing waits for are applied at the end of a kernel's only phase, wherever in its code they stand.
import { expect } from 'chai';
import { forEachBackend } from '../../support/backends.mjs';
import { contents, useSandbox } from '../../support/engine.mjs';
import { kernelOver, listOf, wordsOf } from '../../support/small-kernels.mjs';

const THREADS = 45;
const BINS = 48;

/** Each is WGSL, and what one invocation does to the bins. `o[i]` starts as `i`. */
const KERNELS = {
  'in both sides of nested branches': [
    `if (o[i] % 2 == 0) { if (i > 9) { atomicAdd(&bins[0], i); } else { atomicAdd(&bins[1], 2u); } }
     else { atomicMax(&bins[2], i); }`,
    (bins, i) => (i % 2 ? (bins[2] = Math.max(bins[2], i)) : i > 9 ? (bins[0] += i) : (bins[1] += 2)),
  ],
  'after an early return': [
    'atomicAdd(&bins[0], 1u); if (o[i] % 3 == 0) { return; } atomicAdd(&bins[i % 5 + 1], i);',
    (bins, i) => (bins[0]++, i % 3 && (bins[(i % 5) + 1] += i)),
  ],
  'after a loop and a local array': [
    'var a: array<u32, 40>; for (var k = 0u; k < i % 4; k++) { a[k + 1] = k + 5; } atomicAdd(&bins[i % 7], a[o[i] % 2 + 1]);',
    (bins, i) => (bins[i % 7] += i % 2 < i % 4 ? (i % 2) + 5 : 0),
  ],
  'after a store to the same word, and in order': [
    'atomicStore(&bins[i], 100u); atomicAdd(&bins[i], i); atomicXor(&bins[i], 6u);',
    (bins, i) => (bins[i] = (100 + i) ^ 6),
  ],
  "with an operand that the invocation's own store has changed": [
    'o[i] += 3; atomicAdd(&bins[o[i] % 4], o[i]); o[i] = 0;',
    (bins, i) => (bins[(i + 3) % 4] += i + 3),
  ],
  'past the end of the buffer': ['atomicAdd(&bins[2 * i], 1u);', (bins, i) => 2 * i < BINS && bins[2 * i]++],
};

describe('atomics in one phase', () => {
  forEachBackend(
    (backend) => {
      const sandbox = useSandbox();
      for (const shortcuts of [true, false]) {
        for (const [name, [body, apply]] of Object.entries(KERNELS)) {
          it(`take effect ${name}, ${shortcuts ? 'with' : 'without'} short cuts`, async () => {
            const engine = await sandbox.engine({ backend, shortcuts });
            const kernel = await engine.kernel(kernelOver('bins: array<atomic<u32>>, o', `_ = o[0]; ${body}`));
            const [bins, o] = [BINS, THREADS].map((length) => engine.buffer(wordsOf(length)));
            kernel.dispatch({ bins, o }, { threads: THREADS });
            const expected = listOf(BINS, (i) => i);
            for (let i = 0; i < THREADS; i++) apply(expected, i);
            expect(await contents(bins)).to.eql(expected);
            expect(kernel.explain().passes.filter((pass) => pass.name.startsWith('phase'))).to.eql([]);
          });
        }
      }
    },
    ['webgl2'],
  );
});
