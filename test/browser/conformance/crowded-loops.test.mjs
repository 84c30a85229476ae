// SwiftShader takes twice as long to compile a loop for each two-armed branch in it, so a few dozen hang it.
import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { kernelOver, listOf, runOnce } from '../../support/small-kernels.mjs';

const COPIES = 40;
const ROUNDS = 3;
const BIAS = 7;
const THREADS = 8;
const start = (i) => 5 * i - 30;
const inRange = (x, count) => x >= 0 && x < count;

/** Each is a statement that adds to `sum` something of the i32 `x`, and what it adds. */
const STATEMENTS = {
  'signed divisions': ['sum += 1000 / (x | 1) + x % 7;', (x) => Math.trunc(1000 / (x | 1)) + (x % 7)],
  'conversions of floats': ['sum += i32(f32(x) / 4) + i32(u32(f32(x)));', (x) => Math.trunc(x / 4) + Math.max(x, 0)],
  'float remainders': ['sum += i32(f32(x) % 8);', (x) => x % 8],
  powers: ['sum += i32(round(pow(2, f32(x & 7))));', (x) => 2 ** (x & 7)],
  angles: ['sum += i32(round(atan2(f32(x) + 0.5, 0.01)));', (x) => (x < 0 ? -2 : 2)],
  'hyperbolic tangents': ['sum += i32(round(tanh(f32(x) * 9)));', Math.sign],
  exponents: ['sum += frexp(ldexp(1f, x & 15)).exp;', (x) => (x & 15) + 1],
  'packed halves': ['sum += i32(unpack2x16float(pack2x16float(vec2(f32(x)))).y);', (x) => x],
  'choices of a uniform': ['sum += select(x, params.y, x < 0);', (x) => (x < 0 ? BIAS : x)],
  'reads of a local array': ['sum += own[x];', (x) => (inRange(x, 64) ? 2 * x : 0)],
  'reads of a buffer under a condition': [
    'if x % 2 == 0 { sum += given[x]; }',
    (x) => (x % 2 === 0 && inRange(x, THREADS) ? start(x) : 0),
  ],
};

/** WebGPU is handed these as the kernel has them, and SwiftShader hangs on them there as it would without us. */
const OWN_BRANCHES = {
  'branches with two arms': [
    'if x < 0 { sum += given[-x]; } else { sum -= given[x + 1]; }',
    (x) => (x < 0 ? (inRange(-x, THREADS) ? start(-x) : 0) : inRange(x + 1, THREADS) ? -start(x + 1) : 0),
  ],
};

function inLoop(statement, before = '') {
  return `var sum = 0;
    ${before}
    for (var lap = 0; lap < params.x; lap++) {
      ${listOf(COPIES, (copy) => `{ let x = given[i] + lap + ${copy}; ${statement} }`).join('\n')}
    }
    out[i] = sum;`;
}

const BUFFERS = 'given: array<i32>, out: array<i32>, params: vec2i';
const inputs = () => ({
  given: Int32Array.from(listOf(THREADS, start)),
  out: new Int32Array(THREADS),
  params: [ROUNDS, BIAS],
});
const totalsOf = (term) =>
  listOf(THREADS, (i) =>
    listOf(ROUNDS * COPIES, (n) => term(start(i) + Math.floor(n / COPIES) + (n % COPIES))).reduce((a, b) => a + b, 0),
  );

describe(`a loop with ${COPIES} copies of a statement`, () => {
  forEachBackend(
    (backend) => {
      const context = useEngine({ backend });
      const statements = { ...STATEMENTS, ...(backend !== 'webgpu' && OWN_BRANCHES) };
      for (const [what, [statement, term]] of Object.entries(statements)) {
        it(`finishes, with ${what}`, async () => {
          const body = inLoop(statement, 'var own: array<i32, 64>; for (var k = 0; k < 64; k++) { own[k] = 2 * k; }');
          const { out } = await runOnce(context.engine, kernelOver(BUFFERS, body), inputs(), { threads: THREADS });
          expect(out).to.deep.equal(totalsOf(term));
        });
      }
    },
    ['webgpu', 'webgl2'],
  );
});
