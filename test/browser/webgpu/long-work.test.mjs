import { expect } from 'chai';
import { createEngine } from '../../../src/index.js';
import { forEachBackend } from '../../support/backends.mjs';
import { STEP, stepped } from '../../support/long-loops.mjs';
import { kernelOver, listOf, runOnce, wordsOf } from '../../support/small-kernels.mjs';
import { callsOf, capsLoops, patched, rejection } from './support.mjs';

async function using(options, work) {
  const engine = await createEngine({ backend: 'webgpu', ...options });
  engine.on('error', () => {});
  try {
    return await work(engine);
  } finally {
    engine.destroy();
  }
}

/** As Mesa does: once an invocation has begun 65,535 iterations, each of its loops goes round only once. */
function withLoopCap(work) {
  const cap = (code) =>
    `var<private> begun: u32; ${code}`.replace(
      /\b(?:loop|while [^{]*|for \([^{]*)\{/g,
      (opening, at) =>
        `var again${at} = false; ${opening} begun++; if begun > 65535 && again${at} { break; } again${at} = true;`,
    );
  const create = (original, { code }) => original({ code: cap(code) });
  return patched(GPUDevice.prototype, 'createShaderModule', create, work);
}

const ENDLESS = {
  'a plain loop': 'while o[i] != 1 { o[i] += 2; }',
  'a loop with barriers': 'var k = 0u; while k != 1 { k += 2; workgroupBarrier(); } o[i] = k;',
  'a loop whose result a barrier depends on':
    'var k = g.x; while k % 2 == 0 { k += 2; } if k > 1 { workgroupBarrier(); } o[i] = k;',
  'nested loops': 'loop { while o[i] != 1 { o[i] += 2; } if o[i] == 3 { break; } }',
};

describe('long work on WebGPU', () => {
  forEachBackend(() => {
    for (const [name, body] of Object.entries(ENDLESS)) {
      it(`ends ${name} with 'limit', directly and indirectly`, () =>
        using({ loopBudget: 500 }, async (engine) => {
          const kernel = await engine.kernel(kernelOver('o', body));
          for (const size of [{ workgroups: 2 }, { indirect: engine.buffer(Uint32Array.of(2, 1, 1)) }]) {
            const o = engine.buffer(64);
            kernel.dispatch({ o }, size);
            const error = await rejection(o.read());
            expect(error).to.include({ code: 'limit', line: 6 });
            expect(error.message).to.include('loopBudget');
          }
        }));
    }

    it('allows exactly the budget, over all loops, and fails only the dispatch that spends more', () =>
      using({ loopBudget: 100 }, async (engine) => {
        const declarations = 'fn count(n: u32) -> u32 { var k = 0u; loop { if k == n { return k; } k++; } }';
        const kernel = await engine.kernel(kernelOver('o', 'o[i] = count(o[i]) + count(40);', { declarations }));
        const [before, over, after] = [60, 61, 0].map((n) => engine.buffer(Uint32Array.of(n)));
        for (const o of [before, over, after]) kernel.dispatch({ o }, { threads: 1 });
        expect(await rejection(over.read())).to.include({ code: 'limit', line: 2 });
        expect([...(await before.read()), ...(await after.read())]).to.eql([100, 40]);
      }));

    it('adds no return that a browser would warn of, and each that a budget calls for', () =>
      using({}, async (engine) => {
        const declarations = `
          fn step(k: u32) -> u32 { if k < 5 { return 1; } else { switch k { case 5: { return 2; } default: { return 3; } } } }
          fn count(n: u32) -> u32 { var k = 0u; if n == 0 { return 0; } else { loop { if k >= n { return k; } k += step(k); } } }`;
        const modules = [];
        const create = (original, descriptor) => modules[modules.push(original(descriptor)) - 1];
        const source = kernelOver('o', 'o[i] = count(o[i]);', { declarations });
        const { o } = await patched(GPUDevice.prototype, 'createShaderModule', create, () =>
          runOnce(engine, source, { o: Uint32Array.of(0, 6, 8) }, { threads: 3 }, { loopBudget: 100 }),
        );
        expect(o).to.eql([0, 7, 10]);
        const reports = await Promise.all(modules.map((module) => module.getCompilationInfo()));
        expect(reports).to.not.be.empty;
        expect(reports.flatMap(({ messages }) => messages.map(({ message }) => message))).to.eql([]);
      }));

    it('finds a spent budget among more dispatches than the ledger holds', () =>
      using({ loopBudget: 10 }, async (engine) => {
        const kernel = await engine.kernel(
          kernelOver('params: u32, o', 'var k = 0u; while k != params { k++; } o[0] += k;'),
        );
        const [good, bad] = [0, 0].map((n) => engine.buffer(Uint32Array.of(n)));
        for (let n = 0; n < 2100; n++) {
          kernel.dispatch(n === 1500 ? { o: bad, params: 11 } : { o: good, params: 1 }, { threads: 1 });
        }
        expect(await rejection(bad.read())).to.include({ code: 'limit' });
        expect([...(await good.read())]).to.eql([2099]);
      }));

    const STEPPER = kernelOver(
      'params: u32, o',
      `var x = o[i]; for (var k = 0u; k < params; k++) { ${STEP} } o[i] = x;`,
    );

    it('slices a long dispatch, and shows the kernel one grid', () =>
      using({}, async (engine) => {
        const wgsl = `
          @group(0) @binding(0) var<storage, read_write> o: array<u32>;
          @compute @workgroup_size(4, 2) fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) n: vec3u) {
            var x = n.x + n.y + n.z;
            for (var k = 0u; k < 30000; k++) { ${STEP} }
            o[(id.z * 9 + id.y) * 30 + id.x] += x + id.z;
          }`;
        const { o, notes } = await runOnce(engine, wgsl, { o: new Uint32Array(30 * 9 * 5) }, { threads: [30, 9, 5] });
        const x = stepped(8 + 5 + 5, 30000);
        expect(o).to.eql(listOf(o.length, (i) => (x + Math.floor(i / 270)) >>> 0));
        expect(notes).to.include('slices');
      }));

    it('reads nothing back to check a short dispatch', () =>
      using({}, async (engine) => {
        const [kernel, o] = [await engine.kernel(STEPPER), engine.buffer(64)];
        const maps = await callsOf(GPUBuffer.prototype, 'mapAsync', () => {
          kernel.dispatch({ o, params: 10 }, { threads: 16 });
          return engine.finish();
        });
        expect(maps).to.have.length((await capsLoops()) ? 1 : 0);
      }));

    it('redoes in smaller slices the work that a watchdog drops', () =>
      using({}, async (engine) => {
        let drops = 0;
        const watchdog = (original, x, y, z) => (x > 8 ? drops++ : original(x, y, z));
        const { o } = await patched(GPUComputePassEncoder.prototype, 'dispatchWorkgroups', watchdog, () =>
          runOnce(engine, STEPPER, { params: 10000, o: wordsOf(1024, (i) => i % 7) }, { threads: 1024 }),
        );
        const expected = listOf(7, (i) => stepped(i, 10000));
        expect(o).to.eql(listOf(1024, (i) => expected[i % 7]));
        expect(drops).to.be.above(0);
      }));

    it('moves a kernel whose loops the driver cuts short to the next backend', () =>
      withLoopCap(() =>
        using({ backend: ['webgpu', 'cpu'] }, async (engine) => {
          const [kernel, o] = [await engine.kernel(STEPPER), engine.buffer(wordsOf(3))];
          kernel.dispatch({ o, params: 50 }, { threads: 3 });
          await engine.finish();
          expect(kernel.backend).to.equal('webgpu');
          for (const params of [50, 70000, 50]) kernel.dispatch({ o, params }, { threads: 3 });
          expect([...(await o.read())]).to.eql(listOf(3, (i) => stepped(i, 70150)));
          expect([engine.backend, kernel.backend]).to.eql(['webgpu', 'cpu']);
        }),
      ));

    for (const options of [{}, { unchecked: true }]) {
      it(`fails just that dispatch with 'limit' if there is none, given ${JSON.stringify(options)}`, () =>
        withLoopCap(() =>
          using({}, async (engine) => {
            const kernel = await engine.kernel(STEPPER, options);
            const [short, long] = [0, 0].map(() => engine.buffer(wordsOf(8)));
            kernel.dispatch({ o: short, params: 50 }, { threads: 8 });
            kernel.dispatch({ o: long, params: 70000 }, { threads: 8 });
            const error = await rejection(long.read());
            expect(error).to.include({ code: 'limit' });
            expect(error.message).to.include('65,535');
            expect([...(await short.read())]).to.eql(listOf(8, (i) => stepped(i, 50)));
          }),
        ));
    }

    it('reads zero past the end of an array that a counted loop runs over', () =>
      using({}, async (engine) => {
        const wgsl = kernelOver(
          'params: u32, a, o',
          'for (var k = i; k < params; k++) { o[i] += a[k] + 100; a[k] = a[k]; }',
        );
        for (const [params, sum] of [
          [2, 203],
          [3, 306],
          [5, 506],
        ]) {
          const inputs = { params, a: Uint32Array.of(1, 2, 3), o: new Uint32Array(1) };
          expect(await runOnce(engine, wgsl, inputs, { threads: 1 })).to.deep.include({ a: [1, 2, 3], o: [sum] });
        }
      }));

    it('recovers from a device that does its work and never answers', () =>
      using({}, async (engine) => {
        const losses = [];
        engine.on('lost', ({ message }) => losses.push(message));
        const o = engine.buffer(wordsOf(3));
        const mapAsync = (original, ...args) => (losses.length ? original(...args) : new Promise(() => {}));
        expect([...(await patched(GPUBuffer.prototype, 'mapAsync', mapAsync, () => o.read()))]).to.eql([0, 1, 2]);
        expect(losses.join()).to.include('never answered');
      }));
  }, ['webgpu']);
});
