import { expect } from 'chai';
import { createBackend } from '../../../src/backends/webgpu/index.js';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { callsOf, patched, rejection, withEngine } from './support.mjs';

/** Order matters to the result. */
const MIX = `
  @group(0) @binding(0) var<storage, read_write> state: u32;
  @group(0) @binding(1) var<uniform> value: u32;
  @compute @workgroup_size(1) fn main() { state = state * 31 + value; }`;
const mix = (state, value) => (Math.imul(state, 31) + value) >>> 0;
const once = { threads: 1 };

describe('the WebGPU queue', () => {
  forEachBackend(
    (backend) => {
      const context = useEngine({ backend });

      it('keeps plain values, small and large writes, copies, clears and reads in call order', async () => {
        const { engine } = context;
        const kernel = await engine.kernel(MIX);
        const [state, value, spare] = [1, 2048, 1].map((length) => engine.buffer(new Uint32Array(length)));
        const [reads, expected] = [[], []];
        let model = 0;
        for (let step = 1; step <= 1500; step++) {
          const way = step > 200 ? step % 2 : step % 5;
          if (way === 1) value.write(new Uint32Array([step]));
          if (way === 2) value.write(new Uint32Array(2048).fill(step));
          if (way === 3) value.clear(0, 4);
          if (way === 4) spare.write(new Uint32Array([step]));
          if (way === 4) value.copyFrom(spare);
          kernel.dispatch({ state, value: way ? value : step }, once);
          model = mix(model, way === 3 ? 0 : step);
          if (step < 200 ? step % 13 : step < 1500) continue;
          reads.push(state.read());
          expected.push(model);
        }
        expect((await Promise.all(reads)).map(([word]) => word)).to.deep.equal(expected);
      });

      it('submits a run of dispatches once, with one bind group and no new read buffer', async () => {
        const kernel = await context.engine.kernel(MIX);
        const state = context.engine.buffer(4);
        const work = () => {
          for (let value = 0; value < 100; value++) kernel.dispatch({ state, value }, once);
          return state.read();
        };
        expect(await callsOf(GPUDevice.prototype, 'createBindGroup', work)).to.have.length(1);
        expect(await callsOf(GPUQueue.prototype, 'submit', work)).to.have.length(1);
        expect(await callsOf(GPUDevice.prototype, 'createBuffer', work)).to.have.length(0);
      });

      it('submits without being asked, and lets queued work outlive its buffers', async () => {
        const { engine } = context;
        const kernel = await engine.kernel(MIX);
        const [state, value] = [engine.buffer(new Uint32Array([1])), engine.buffer(new Uint32Array([2]))];
        const submits = await callsOf(GPUQueue.prototype, 'submit', async () => {
          kernel.dispatch({ state, value }, once);
          await Promise.resolve();
        });
        expect(submits).to.have.length(1);
        kernel.dispatch({ state, value }, once);
        value.destroy();
        const read = state.read();
        state.destroy();
        expect([...(await read)]).to.deep.equal([mix(mix(1, 2), 2)]);
      });

      it('takes plain values that fill more than its first ring', async () => {
        const names = ['a', 'b', 'c'];
        const kernel = await context.engine.kernel(`
          ${names.map((name, n) => `@group(0) @binding(${n}) var<uniform> ${name}: array<vec4u, 4096>;`).join('\n')}
          @group(1) @binding(0) var<storage, read_write> sum: u32;
          @compute @workgroup_size(1) fn main() { sum += a[4095].w + b[0].x + c[4095].w; }`);
        const sum = context.engine.buffer(new Uint32Array(1));
        const all = (value) => Array(4096).fill([value, 0, 0, value]);
        for (const scale of [1, 10, 100])
          kernel.dispatch({ sum, a: all(scale), b: all(2 * scale), c: all(4 * scale) }, once);
        expect([...(await sum.read())]).to.deep.equal([777]);
      });

      it('never answers a read from a batch that the device refused', () =>
        withEngine(async (engine) => {
          const errors = [];
          engine.on('error', (error) => errors.push(error));
          const kernel = await engine.kernel(MIX);
          const state = engine.buffer(new Uint32Array([1]));
          await state.read();
          const tooMany = (original) => original(2 ** 31);
          await patched(GPUComputePassEncoder.prototype, 'dispatchWorkgroups', tooMany, async () => {
            kernel.dispatch({ state, value: 1 }, once);
            expect((await rejection(state.read())).message).to.include('WebGPU refused');
          });
          expect(errors).to.have.length(1);
          state.write(new Uint32Array([2]));
          kernel.dispatch({ state, value: 1 }, once);
          expect([...(await state.read())]).to.deep.equal([63]);
        }));

      it("reports a lack of memory as 'limit'", () =>
        withEngine(async (engine) => {
          engine.on('error', () => {});
          const exhausted = (original) => original().then(() => new GPUOutOfMemoryError('none left'));
          const buffer = await patched(GPUDevice.prototype, 'popErrorScope', exhausted, async () => engine.buffer(16));
          expect(await rejection(engine.finish())).to.include({ code: 'limit' });
          expect(await rejection(buffer.read())).to.include({ code: 'limit' });
        }));

      it("rejects a read and a finish with 'lost' when the device goes", async () => {
        for (const wait of [(backend) => backend.finish(), (backend) => backend.createBuffer(4).read(0, 4)]) {
          const losses = [];
          let device;
          const request = async (original, descriptor) => (device = await original(descriptor));
          const create = () => createBackend({ onLost: (error) => losses.push(error.code), onError() {} });
          const backend = await patched(GPUAdapter.prototype, 'requestDevice', request, create);
          device.destroy();
          expect(await rejection(wait(backend))).to.include({ code: 'lost' });
          expect(losses).to.deep.equal(['lost']);
        }
      });
    },
    ['webgpu'],
  );
});
