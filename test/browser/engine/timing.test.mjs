import { expect } from 'chai';
import { backends, forEachBackend } from '../../support/backends.mjs';
import { ADD_ONE, backendOf, contents, floats, rejects, useSandbox } from '../../support/engine.mjs';
import { kernelOver } from '../../support/small-kernels.mjs';

const LOOPING = kernelOver('data', 'var x = i; for (var k = 0u; k < 500; k++) { x = x * x + k; } data[i] = x;');
const TIMER_EXTENSION = 'EXT_disjoint_timer_query_webgl2';

describe('engine: timing', () => {
  const sandbox = useSandbox();

  /** Asks the browser itself. */
  async function hasGpuTimer(backend) {
    if (backend === 'webgpu') return (await navigator.gpu.requestAdapter()).features.has('timestamp-query');
    if (backend !== 'webgl2') return false;
    const gl = document.createElement('canvas').getContext('webgl2');
    sandbox.later(() => gl.getExtension('WEBGL_lose_context').loseContext());
    return !!gl.getExtension(TIMER_EXTENSION);
  }

  async function expectAccounts(engine, clock) {
    const [light, heavy] = [await engine.kernel(ADD_ONE), await engine.kernel(LOOPING)];
    const [small, large] = [engine.buffer(floats(1, 2)), engine.buffer(4 * 2048)];
    const began = performance.now();
    for (let i = 0; i < 3; i++) light.dispatch({ data: small }, { threads: 2 });
    heavy.dispatch({ data: large }, { threads: 2048 });
    await large.read();
    const [first, second, ...others] = await engine.timings();
    const elapsed = performance.now() - began;

    const common = { entryPoint: 'main', backend: engine.backend, clock };
    expect(first).to.include({ ...common, kernel: light, dispatches: 3, readBack: 0 });
    expect(second).to.include({ ...common, kernel: heavy, dispatches: 1 });
    expect(others).to.eql([]);
    expect(second.compile).to.be.above(0);
    expect(second.compute).to.be.above(0);
    expect(first.compute + second.compute).to.be.at.most(elapsed);
    expect(second.readBack).to.be.within(0, elapsed);

    expect(await contents(small)).to.eql([4, 5]);
    const [again, ...none] = await engine.timings();
    expect(again).to.include({ kernel: light, dispatches: 0, compile: 0, compute: 0 });
    expect(none).to.eql([]);
  }

  forEachBackend((backend) => {
    it('accounts for each kernel, by the best clock that there is', async () => {
      const clock = (await hasGpuTimer(backend)) ? 'gpu' : 'host';
      await expectAccounts(await sandbox.engine({ backend, timing: true }), clock);
    });

    it('rejects a pending call when the engine is destroyed', async () => {
      const engine = await sandbox.engine({ backend, timing: true });
      (await engine.kernel(ADD_ONE)).dispatch({ data: engine.buffer(8) }, { threads: 2 });
      const pending = engine.timings();
      engine.destroy();
      await rejects(pending, 'destroyed');
    });
  });

  forEachBackend(
    (backend) => {
      it("uses the host's clock where the GPU has none", async () => {
        const engine = await sandbox.engine({ backend, timing: true });
        backendOf(engine).createTimer = async () => undefined;
        await expectAccounts(engine, 'host');
      });

      it("leaves out test mode's own reads", async () => {
        const engine = await sandbox.engine({ backend, timing: true, verify: true });
        (await engine.kernel(ADD_ONE)).dispatch({ data: engine.buffer(8) }, { threads: 2 });
        expect((await engine.timings())[0]).to.include({ dispatches: 1, readBack: 0 });
      });
    },
    ['webgpu', 'webgl2'],
  );

  forEachBackend(() => {
    it('leaves out a dispatch during which the clock was disturbed', async () => {
      const GPU_DISJOINT = 0x8fbb;
      const engine = await sandbox.engine({ backend: 'webgl2', timing: true });
      const kernel = await engine.kernel(ADD_ONE);
      sandbox.patch(WebGL2RenderingContext.prototype, 'getParameter', (original) => {
        return function (key) {
          return key === GPU_DISJOINT || original.call(this, key);
        };
      });
      kernel.dispatch({ data: engine.buffer(8) }, { threads: 2 });
      const [{ clock, dispatches }] = await engine.timings();
      expect(dispatches).to.equal(clock === 'gpu' ? 0 : 1);
    });
  }, ['webgl2']);

  it('says how to turn it on', async () => {
    await rejects((await sandbox.engine({ backend: backends[0] })).timings(), 'argument', /timing: true/);
  });
});
