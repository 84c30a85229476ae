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

  it('asks for compatibility mode when there is no other adapter', async () => {
    const asked = [];
    setGpu({ requestAdapter: async ({ featureLevel }) => (asked.push(featureLevel), null) });
    await createBackend({}).catch(() => {});
    expect(asked).to.deep.equal([undefined, 'compatibility']);
  });

  it("runs its self-test with none of WebGPU's globals, and passes over a device that computes nothing", async () => {
    setGpu(nullGpu());
    const engine = await createEngine({ backend: ['webgpu', 'cpu'] });
    expect(engine.backend).to.equal('cpu');
    expect(engine.report[0].reason).to.include('failed the first run of the self-test');
    engine.destroy();
  });
});
