// Kernels that the fast paths and the splitting at barriers could get wrong. The reference gives the right answers.
import { expect } from 'chai';
import { uints } from '../../cases/data.mjs';
import { useEngine, WASM_MODES } from '../../support/backends.mjs';
import { forEachWasmMode, kernelOf, run } from './support.mjs';

const HUGE = 2 ** 32 - 20;
const PLACE = 'out[id.y * 150 + id.x]';

/** Each gives a value for one point of a grid. */
const EDGES = {
  'neighbours off both ends of a buffer': 'v = source[id.y * n + id.x - 9] + source[id.y * n + id.x + n];',
  'clamped neighbours': 'v = source[min(id.x + 1, n - 1)] + source[max(i32(id.x) - i32(n), 0)] + max(id.x, n);',
  'rows made by division': 'v = (id.x + 5) / n * 1000 + (id.x + n - 1) % n + u32((i32(id.x) - 40) % i32(n));',
  'a partner by xor': 'v = source[id.x ^ n] + (id.x & n);',
  'comparisons that wrap': 'v = u32(id.x + n < 50) + 2 * u32(id.x - 30 == n) + 4 * u32(i32(n) < 70 - i32(id.x));',
  'a backward, a strided and a far address': 'v = source[n - id.x] + source[id.x * 3 + n] + source[id.x * 70000 + n];',
  'gathers of neighbouring words': `
    let at = source[id.x] - n;
    v = source[at - 4] + source[at - 3] * 3 + source[at - 1] * 5 + source[at + 1] * 7 + source[at + 2] * 9 + source[at + 3];`,
  'a loop that runs off the end': 'for (var k = 0u; k < 9; k++) { v += source[k * n + id.x]; }',
  'a signed window': 'for (var k = -3; k <= 3; k++) { v += source[clamp(i32(id.x) + k, 0, i32(n))] + source[k + 1]; }',
  'a counter that wraps': 'for (var k = n; k < n + 12; k += 5) { v += source[k + 18] + source[40 - k]; }',
  'lanes that leave at different depths': `
    for (var k = 0u; k < 20; k++) {
      if (source[id.x + k] % 3 == 0) { if (k > id.y) { if (n > 5 || k > 9) { break; } } v += source[k]; }
      v += k;
    }`,
};

const SHARED = 'var<workgroup> tile: array<u32, 48>; var<workgroup> flag: u32;';
const BARRIERS = {
  'an exit that hangs on memory': `
    var v = source[id.x];
    for (var k = 0u; ; k++) {
      tile[l] = v;
      if (l == 0) { flag = (v + k) % 4; }
      if (workgroupUniformLoad(&flag) == 0 || k > 8) { v += 7; break; }
      v += tile[(l + 1) % 6];
      workgroupBarrier();
    }
    out[id.x] = v;`,
  'invocations that leave a loop by different exits': `
    var v = source[id.x];
    loop {
      tile[l] = v;
      if (n > 0) { workgroupBarrier(); if (v % 2 == 0) { v += tile[0]; break; } }
      v *= 3;
      break;
    }
    out[id.x] = v;`,
  'values that swap, a dear one and an array, across barriers': `
    let dear = ((source[id.x] * 7 + 1) ^ (source[id.x + 1] * 11 + l)) * 13 % 1001 + source[id.x + 2] / 3;
    var own: array<u32, 6>;
    var a = l; var b = n; var odd = l % 2 == 1;
    for (var k = 0u; k < n; k++) {
      own[(a + k) % 7] += dear;
      if (k % 2 == 0) { tile[l] = a; workgroupBarrier(); a = tile[(l + k) % 6]; }
      workgroupBarrier();
      let t = a; a = b + select(1u, dear, odd); b = t; odd = !odd;
    }
    out[id.x] = a * 3 + b + own[l % 6] + dear;`,
};

describe('wasm: traps', () => {
  const reference = useEngine({ backend: 'cpu' });
  const source = uints(400, 1, 1000);

  forEachWasmMode(
    (context) => {
      async function compare(wgsl, n, size) {
        const engines = [context.engine, reference.engine];
        const [actual, expected] = await Promise.all(
          engines.map((engine) => run(engine, wgsl, { source, out: new Uint32Array(450), n }, size)),
        );
        expect(actual, `with n = ${n}`).to.eql(expected);
      }

      for (const [name, code] of Object.entries(EDGES)) {
        it(`gets ${name} right`, async () => {
          const wgsl = kernelOf('8, 8', `var v = 0u; ${code} ${PLACE} = v;`);
          for (const n of [0, 1, 16, 37, 64, 141, 2 ** 31, HUGE]) await compare(wgsl, n, { threads: [141, 3] });
        });
      }

      for (const [name, code] of Object.entries(BARRIERS)) {
        it(`gets ${name} right`, async () => {
          for (const size of [6, 48]) await compare(kernelOf(size, code, SHARED), 5, { workgroups: 3 });
        });
      }

      it('runs a dispatch of many short rows', async () => {
        const wgsl = kernelOf(1, 'out[(id.z * 20 + id.y + id.x * 300) % 1000] = source[id.y] + id.z * n;');
        for (const width of [1, 3]) await compare(wgsl, 9, { threads: [width, 20, 15] });
      });
    },
    [...WASM_MODES, 'restless'],
  );
});
