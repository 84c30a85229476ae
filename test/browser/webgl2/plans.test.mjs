// Which passes a kernel gets, and when the host reads back.
import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { countCalls } from '../../support/gl-calls.mjs';
import { kernelOver, listOf, runOnce, wordsOf } from '../../support/small-kernels.mjs';

const TILE = { declarations: 'var<workgroup> tile: array<u32, 8>;' };
const ADD_FLOAT = `var seen = atomicLoad(&n);
  loop { let r = atomicCompareExchangeWeak(&n, seen, bitcast<u32>(bitcast<f32>(seen) + f32(i))); if (r.exchanged) { break; } seen = r.old_value; }`;
const ADD_FLOAT_WITH_FLAG = `var done = false;
  while (!done) { let seen = atomicLoad(&n); done = atomicCompareExchangeWeak(&n, seen, bitcast<u32>(f32(i) + bitcast<f32>(seen))).exchanged; }`;

describe('plans', () => {
  forEachBackend(
    (backend) => {
      // Checkpoints would read back too.
      const context = useEngine({ backend, recover: false });
      const run = (buffers, body, inputs, size, shape) =>
        runOnce(context.engine, kernelOver(buffers, body, shape), inputs, size);

      const addresses = {
        offset: ['i + 3', (i) => i + 3],
        flipped: ['params * 4 - 1 - i', (i) => 23 - i],
        'split and recombined': ['(i % params) * 4 + i / params', (i) => (i % 6) * 4 + Math.floor(i / 6)],
        'computed in floats': ['u32(f32(i) * 2.0 + 0.5)', (i) => 2 * i],
        'made of group and lane': ['l * 3 + g.x', (i) => (i % 8) * 3 + (i >> 3)],
        'made of bits': ['((i & 7) << 2) | (i >> 3)', (i) => (i % 8) * 4 + (i >> 3)],
      };
      for (const [name, [address, place]] of Object.entries(addresses)) {
        it(`writes an address that is ${name} in one pass`, async () => {
          const { o, passes } = await run(
            'params: u32, o',
            `o[${address}] = i + params;`,
            { params: 6, o: new Uint32Array(50) },
            { threads: 24 },
          );
          const expected = listOf(50, () => 0);
          for (const i of listOf(24)) expected[place(i)] = i + 6;
          expect([o, passes]).to.eql([expected, ["own elements of 'o'"]]);
        });
      }

      it('writes nineteen planes of one buffer with no points', async () => {
        const body = 'for (var k = 0u; k < 19; k++) { o[k * params + i] = i * k; }';
        const inputs = { params: 10, o: new Uint32Array(190) };
        const { o, passes } = await run('params: u32, o', body, inputs, { threads: 10 });
        expect(o).to.eql(listOf(190, (k) => (k % 10) * Math.floor(k / 10)));
        expect(passes.join()).not.to.include('scatter');
      });

      it('keeps the order of stores to planes that overlap', async () => {
        const body = 'o[i] = 1; o[16 + i] = 2; o[i * params] = 3; o[32 + i] = 4; if (i == 0) { o[16] = 5; }';
        const { o } = await run('params: u32, o', body, { params: 1, o: new Uint32Array(48) }, { threads: 16 });
        expect(o).to.eql(listOf(48, (k) => (k === 16 ? 5 : [3, 2, 4][k >> 4])));
      });

      it('loads in a loop what only the other branch may have stored', async () => {
        const body = `if (i % 2 == 0) { o[2 * i + i % 3 / 2] += 5; }
          else { for (var k = 0u; k < i; k++) { o[2 * i] += 1; } }`;
        const { o } = await run('o', body, { o: new Uint32Array(8) }, { threads: 4 });
        expect(o).to.eql([5, 0, 1, 0, 0, 5, 3, 0]);
      });

      it('forwards a tile that only caches', async () => {
        const body = 'tile[l] = src[i] + 1; workgroupBarrier(); o[i] = tile[7 - l];';
        const { o, passes } = await run(
          'src, o',
          body,
          { src: wordsOf(16), o: new Uint32Array(16) },
          { workgroups: 2 },
          TILE,
        );
        expect([o, passes]).to.eql([listOf(16, (k) => (k ^ 7) + 1), ["own elements of 'o'"]]);
      });

      it('runs a costly loop once for two outputs', async () => {
        const body = 'var sum = 0u; for (var k = 0u; k < params; k++) { sum += k * i; } a[i] = sum; b[i] = ~sum;';
        const { a, b, passes } = await run(
          'params: u32, a, b',
          body,
          { params: 5, a: new Uint32Array(9), b: new Uint32Array(9) },
          { threads: 9 },
        );
        expect([a, b, passes[0]]).to.eql([listOf(9, (k) => 10 * k), listOf(9, (k) => ~(10 * k) >>> 0), 'record']);
      });

      it('unrolls a small body with atomics into one phase, and not a large one', async () => {
        const step = (x) => (Math.imul(x ^ (x >>> 15), 40503) + 1) >>> 0;
        async function atomicsInFirstPhase(steps) {
          const mixing = 'x = (x ^ (x >> 15)) * 40503 + 1;'.repeat(steps);
          const body = `var x = i; for (var k = 0u; k < 12; k++) { ${mixing} atomicAdd(&n[x % 16], 1u); }`;
          const { n, passes } = await run('n: array<atomic<u32>>', body, { n: new Uint32Array(16) }, { threads: 8 });
          const expected = listOf(16, () => 0);
          for (let x of listOf(8)) for (let k = 0; k < 12; k++) expected[(x = listOf(steps).reduce(step, x)) % 16]++;
          expect(n).to.eql(expected);
          return passes.filter((name) => name.startsWith('phase 1: atomic')).length;
        }
        expect([await atomicsInFirstPhase(1), await atomicsInFirstPhase(120)]).to.eql([8, 1]);
      });

      it('appends with no points', async () => {
        const body = 'if (i % 3 == 0) { o[atomicAdd(&n, 1u)] = i; }';
        const { o, passes } = await run(
          'n: atomic<u32>, o',
          body,
          { n: Uint32Array.of(2), o: new Uint32Array(13) },
          { threads: 30 },
        );
        expect(o.slice(2, 12)).to.have.members(listOf(10, (k) => 3 * k));
        expect(passes.join()).not.to.include('scatter');
      });

      for (const [name, body] of Object.entries({ 'breaks out': ADD_FLOAT, 'sets a flag': ADD_FLOAT_WITH_FLAG })) {
        it(`adds floats in one round where the retry loop ${name}`, async () => {
          const { n, passes } = await run('n: atomic<u32>', body, { n: Float32Array.of(0.5) }, { threads: 100 });
          expect([n, passes]).to.eql([[4950.5], ['record', "atomicAddFloat on 'n'"]]);
        });
      }

      async function readsDuring(body, shape) {
        const { engine } = context;
        const kernel = await engine.kernel(
          kernelOver('params: u32, n: array<atomic<u32>>, o', `_ = &n; _ = params; ${body}`, shape),
        );
        const [n, o] = [engine.buffer(64), engine.buffer(wordsOf(64, (k) => k % 5))];
        const { readPixels } = await countCalls(['readPixels'], () => {
          kernel.dispatch({ params: 50, n, o }, { workgroups: 2 });
          return engine.finish();
        });
        return { readPixels, notes: kernel.explain().notes.join() };
      }

      it('reads nothing back for atomics, scatter, or loops that the host can bound', async () => {
        const bodies = [
          'o[atomicAdd(&n[o[i]], 1u)] = i;',
          'for (var k = i; k < params; k += 16) { o[k] = k; }',
          'for (var s = 4u; s > 0; s >>= 1) { if (l < s) { tile[l] += tile[l + s] + i; } workgroupBarrier(); } o[i] = tile[0];',
          'for (var k = 0u; k < params; k++) { o[i] += k; }',
        ];
        for (const body of bodies) expect((await readsDuring(body, TILE)).readPixels, body).to.equal(0);
      });

      it('says when it polls', async () => {
        const { readPixels, notes } = await readsDuring('for (var k = 0u; k < o[i]; k++) { atomicAdd(&n[k], 1u); }');
        expect(readPixels).to.be.above(0);
        expect(notes).to.match(/loop at line \d+.*polls the device/);
      });

      it('runs a large dispatch with workgroup memory in chunks', async () => {
        const shape = { size: 4, declarations: 'var<workgroup> tile: array<u32, 4096>;' };
        const body = 'tile[l * 1000] = o[i]; workgroupBarrier(); o[i] = tile[(3 - l) * 1000];';
        const { o, notes } = await run('o', body, { o: wordsOf(4400) }, { workgroups: 1100 }, shape);
        expect(o).to.eql(listOf(4400, (k) => k ^ 3));
        expect(notes).to.include('2 chunks');
      });

      it('refuses a kernel that would blow up when inlined', async () => {
        const declarations = listOf(
          21,
          (k) => `fn f${k}(x: u32) -> u32 { return ${k ? `f${k - 1}(f${k - 1}(x))` : 'x * x + 1'}; }`,
        ).join('\n');
        const error = await context.engine
          .kernel(kernelOver('o', 'o[i] = f20(i);', { declarations }))
          .catch((reason) => reason);
        expect(error.code).to.equal('limit');
      });
    },
    ['webgl2'],
  );
});
