import { expect } from 'chai';
import { createBackend } from '../../../src/backends/webgpu/index.js';
import { createEngine } from '../../../src/index.js';
import { nullGpu } from './dawn.mjs';

describe('the WebGPU backend in Node', () => {
  const original = Object.getOwnPropertyDescriptor(globalThis, 'navigator');
  const setGpu = (gpu) => Object.defineProperty(globalThis, 'navigator', { value: { gpu }, configurable: true });
  afterEach(() => (original ? Object.defineProperty(globalThis, 'navigator', original) : delete globalThis.navigator));

  it('is unavailable without navigator.gpu or an adapter', async () => {
    setGpu(undefined);
    expect(await createBackend({}).catch((error) => error)).to.include({ code: 'unavailable' });
    setGpu({ requestAdapter: async () => null });
    expect((await createBackend({}).catch((error) => error)).message).to.include('no WebGPU adapter');
  });

  it("compiles and dispatches on Dawn, with none of WebGPU's globals", async () => {
    setGpu(nullGpu());
    const engine = await createEngine({ backend: 'webgpu' });
    try {
      const kernel = await engine.kernel(`
        @group(0) @binding(0) var<storage, read_write> data: array<f32>;
        @group(0) @binding(1) var<uniform> step: f32;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += step; }`);
      const data = engine.buffer(new Float32Array(3));
      kernel.dispatch({ data, step: 1 }, { threads: 3 });
      kernel.dispatch({ data, step: 1 }, { workgroups: 70_000 });
      await engine.finish();
      expect(await data.read()).to.have.length(3);
    } finally {
      engine.destroy();
    }
  });
});
