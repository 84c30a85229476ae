import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { callsOf, leastDevice, patched, rejection, withEngine } from './support.mjs';

/** Counts invocations, sums their ids, and notes `num_workgroups`. */
function census(size, barrier = '') {
  return `
    @group(0) @binding(0) var<storage, read_write> totals: array<atomic<u32>, 7>;
    @compute @workgroup_size(${size})
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
      ${barrier}
      atomicAdd(&totals[0], 1);
      for (var axis = 0; axis < 3; axis++) {
        atomicAdd(&totals[1 + axis], id[axis]);
        atomicMax(&totals[4 + axis], groups[axis]);
      }
    }`;
}

function expectedCensus(threads, groups) {
  const count = threads[0] * threads[1] * threads[2];
  return [count, ...threads.map((length) => ((count * (length - 1)) / 2) % 2 ** 32), ...groups];
}

describe('WebGPU dispatches', () => {
  forEachBackend(
    (backend) => {
      const context = useEngine({ backend });
      const indirect = (...counts) => ({ indirect: context.engine.buffer(new Uint32Array(counts)) });

      async function run(source, size, options) {
        const totals = context.engine.buffer(new Uint32Array(7));
        (await context.engine.kernel(source, options)).dispatch({ totals }, size);
        return [...(await totals.read())];
      }

      it('runs exactly the threads that were asked for', async () => {
        expect(await run(census('4, 2, 2'), { threads: [5, 3, 1] })).to.deep.equal(
          expectedCensus([5, 3, 1], [2, 2, 1]),
        );
      });

      it('reads a tightly packed uniform in a browser that refuses that layout', async () => {
        const source = `
          @group(0) @binding(0) var<uniform> weights: array<u32, 3>;
          @group(0) @binding(1) var<storage, read_write> sum: u32;
          @compute @workgroup_size(1) fn main() { for (var i = 0; i < 4; i++) { sum += weights[i]; } }`;
        const refuse = (original, { code }) => original({ code: code.includes('<uniform> weights') ? '!' : code });
        const kernel = await patched(GPUDevice.prototype, 'createShaderModule', refuse, () =>
          context.engine.kernel(source),
        );
        const sum = context.engine.buffer(new Uint32Array(1));
        kernel.dispatch({ sum, weights: [1, 2, 4] }, { threads: 1 });
        kernel.dispatch({ sum, weights: context.engine.buffer(new Uint32Array([8, 16, 32, 64])) }, { threads: 1 });
        expect([...(await sum.read())]).to.deep.equal([63]);
      });

      it('takes the first true branch of a long chain of else if', async () => {
        const branches = Array.from({ length: 70 }, (_, n) => `if id.x <= ${n} { out[id.x] += ${n}; }`);
        const kernel = await context.engine.kernel(`
          @group(0) @binding(0) var<storage, read_write> out: array<u32>;
          @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {
            ${branches.join(' else ')} else { out[id.x] += 70; }
          }`);
        const out = context.engine.buffer(new Uint32Array(71));
        kernel.dispatch({ out }, { threads: 71 });
        expect([...(await out.read())]).to.deep.equal([...Array(71).keys()]);
      });

      it('runs more than 65,535 workgroups along each axis', async () => {
        for (const threads of [
          [131_075, 1, 1],
          [1, 65_537, 2],
          [2, 1, 65_536],
        ]) {
          const groups = [Math.ceil(threads[0] / 2), threads[1], threads[2]];
          expect(await run(census(2), { threads })).to.deep.equal(expectedCensus(threads, groups));
        }
      });

      it('runs that many with barriers, and unchecked', async () => {
        const expected = expectedCensus([65_537, 1, 1], [65_537, 1, 1]);
        expect(await run(census(1, 'workgroupBarrier();'), { workgroups: 65_537 })).to.deep.equal(expected);
        expect(await run(census(1), { workgroups: 65_537 }, { unchecked: true })).to.deep.equal(expected);
      });

      it('runs indirect dispatches of any size', async () => {
        expect(await run(census(2), indirect(3, 2, 4))).to.deep.equal(expectedCensus([6, 2, 4], [3, 2, 4]));
        expect(await run(census(2), indirect(1, 70_001, 1))).to.deep.equal(
          expectedCensus([2, 70_001, 1], [1, 70_001, 1]),
        );
        expect(await run(census(2), indirect(5, 0, 1))).to.deep.equal([0, 0, 0, 0, 0, 0, 0]);
      });

      it('reports a dispatch of more workgroups than can be counted', () =>
        withEngine(async (engine) => {
          engine.on('error', () => {});
          const kernel = await engine.kernel(census(1));
          const counts = [70_000, 70_000, 1];
          for (const size of [{ workgroups: counts }, { indirect: engine.buffer(new Uint32Array(counts)) }]) {
            const totals = engine.buffer(28);
            kernel.dispatch({ totals }, size);
            expect(await rejection(totals.read())).to.include({ code: 'limit' });
            expect(await rejection(engine.finish())).to.include({ code: 'limit' });
          }
        }));

      it('hands over an unchecked kernel as written, with its own groups and overrides', async () => {
        const source = `
          override scale = 1u;
          @group(2) @binding(7) var<storage, read_write> totals: array<u32>;
          @group(2) @binding(5) var<uniform> b: u32;
          @group(2) @binding(1) var<uniform> a: u32;
          @compute @workgroup_size(1) fn go() { _ = &b; totals[0] = scale * a + b; }`;
        const totals = context.engine.buffer(new Uint32Array(1));
        const modules = await callsOf(GPUDevice.prototype, 'createShaderModule', async () => {
          const kernel = await context.engine.kernel(source, { unchecked: true, constants: { scale: 10 } });
          kernel.dispatch({ totals, a: 3, b: 4 }, { workgroups: 1 });
        });
        expect(modules.map(([{ code }]) => code)).to.deep.equal([source]);
        expect([...(await totals.read())]).to.deep.equal([34]);
      });

      it("names the limit and the line when a kernel is beyond the device's", () =>
        withEngine(async (engine) => {
          const numbers = [...Array(9).keys()];
          const buffers = numbers
            .map((n) => `@group(0) @binding(${n}) var<storage, read_write> b${n}: u32;\n`)
            .join('');
          const main = (size, body) => `@compute @workgroup_size(${size}) fn main() { ${body} }`;
          for (const [source, cause, line] of [
            [buffers + main(1, numbers.map((n) => `b${n} = 1;`).join('')), 'maxStorageBuffersPerShaderStage', 9],
            [`\nvar<workgroup> t: array<u32, 5000>;\n${main(1, 't[0] = 1;')}`, 'maxComputeWorkgroupStorageSize', 2],
          ]) {
            const error = await rejection(engine.kernel(source));
            expect(error).to.include({ code: 'unsupported', line });
            expect(error.message).to.include(cause);
          }
        }, leastDevice));

      it('takes as many plain uniforms as the device allows, which is more than it has dynamic offsets', () =>
        withEngine(async (engine) => {
          const names = Array.from({ length: 12 }, (_, n) => `u${n}`);
          const kernel = await engine.kernel(`
            ${names.map((name, n) => `@group(1) @binding(${n}) var<uniform> ${name}: u32;`).join('\n')}
            @group(0) @binding(0) var<storage, read_write> sums: array<u32>;
            @compute @workgroup_size(4)
            fn main(@builtin(global_invocation_id) id: vec3u) { sums[id.x] += ${names.join(' + ')}; }`);
          const sums = engine.buffer(new Uint32Array(4));
          for (const value of [1, 100]) {
            kernel.dispatch({ sums, ...Object.fromEntries(names.map((name) => [name, value])) }, { threads: 3 });
          }
          expect([...(await sums.read())]).to.deep.equal([1212, 1212, 1212, 0]);
        }, leastDevice));
    },
    ['webgpu'],
  );
});
