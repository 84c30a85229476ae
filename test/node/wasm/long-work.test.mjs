import { expect } from 'chai';
import { createEngine } from '../../../src/index.js';
import { range } from '../../cases/data.mjs';
import { rejects } from '../../support/engine.mjs';
import { forEachWasmMode, kernelOf, run } from './support.mjs';

const hash = (steps, seed) => range(steps).reduce((x, k) => (Math.imul(x, 31) + k) >>> 0, seed);
const bindings = (count, n) => ({ out: new Uint32Array(count), n });
const COUNT_DOWN = kernelOf(4, 'var k = id.x;\nwhile (k != n) { k++; }\nout[id.x] = k;');

describe('wasm: long work', () => {
  forEachWasmMode((context) => {
    before(() => context.engine.on('error', () => {}));

    it('pauses and resumes inside one invocation', async () => {
      const wgsl = kernelOf(
        4,
        'var x = id.x; if (l != 1) { for (var k = 0u; k < n; k++) { x = x * 31 + k; } } out[id.x] = x;',
      );
      const expected = range(5).map((i) => (i === 1 ? i : hash(300_000, i)));
      expect(await run(context.engine, wgsl, bindings(5, 300_000), { threads: 5 })).to.eql(expected);
    });

    it('lets timers run, and the engine be destroyed, during a loop that never ends', async () => {
      const engine = await createEngine({ backend: 'wasm', loopBudget: Infinity });
      const wgsl = kernelOf(1, 'while (out[0] != n) { out[1]++; }');
      const endless = run(engine, wgsl, bindings(2, 1), { threads: 1 });
      await engine.kernel(wgsl);
      setTimeout(() => engine.destroy(), 40);
      await rejects(endless, 'destroyed');
    });

    it('allows exactly the loop budget, and then fails with the line', async () => {
      const go = (n) => run(context.engine, COUNT_DOWN, bindings(4, n), { threads: 4 }, { loopBudget: 100 });
      await rejects(go(101), 'limit', /budget of 100[^]*while \(k != n\)/);
      expect(await go(100)).to.eql([100, 100, 100, 100]);
    });

    it('stops a large dispatch at the first invocation to run out, even in a loop that computes nothing', async () => {
      const wgsl = kernelOf(64, 'loop { if (n == 0) { break; } } out[0] = 1;');
      await rejects(run(context.engine, wgsl, bindings(1, 1), { workgroups: 1e6 }), 'limit', /budget/);
    });

    it('lets a loop that is proved finite run past the budget', async () => {
      const wgsl = kernelOf(1, 'for (var k = 0u; k < n; k++) { out[0]++; }');
      expect(await run(context.engine, wgsl, bindings(1, 500), { threads: 1 }, { loopBudget: 10 })).to.eql([500]);
    });
  });

  it('loses no update when the calling thread and workers share a dispatch', async () => {
    const engine = await createEngine({ backend: 'wasm' });
    const wgsl = `
      @group(0) @binding(0) var<storage, read_write> out: array<atomic<u32>>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        for (var k = 0u; k < 4; k++) { atomicAdd(&out[0], 1u); atomicSub(&out[1 + id.x % 2], 1u); atomicMax(&out[3], id.x); }
      }`;
    try {
      for (const threads of [2e6, 2e6, 2e6]) {
        const expected = [4 * threads, 2 ** 32 - 2 * threads, 2 ** 32 - 2 * threads, threads - 1];
        expect(await run(engine, wgsl, { out: new Uint32Array(4) }, { threads })).to.eql(expected);
      }
    } finally {
      engine.destroy();
    }
  });
});
