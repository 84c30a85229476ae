// What the engine does with a real device's objects and errors, seen by wrapping the browser's API.
import { expect } from 'chai';
import { forEachBackend } from '../../support/backends.mjs';
import { ADD_ONE, contents, floats, PAINT, recordEvents, rejects, until, useSandbox } from '../../support/engine.mjs';
import { runtimeOf } from '../../support/mock-gpu.mjs';

describe('engine: the device', () => {
  const sandbox = useSandbox();

  function spy(prototype, name, onCall) {
    sandbox.patch(prototype, name, (original) => {
      return function (...args) {
        const result = original.apply(this, args);
        onCall(result, this, ...args);
        return result;
      };
    });
  }

  /** The device objects that have been made and not destroyed. Those with no way to be destroyed all count. */
  function trackObjects() {
    const live = new Set();
    const add = (object) => live.add(object);
    for (const kind of ['Buffer', 'Texture', 'Sampler', 'ShaderModule', 'ComputePipeline', 'RenderPipeline']) {
      spy(GPUDevice.prototype, `create${kind}`, add);
    }
    for (const { prototype } of [GPUBuffer, GPUTexture]) spy(prototype, 'destroy', (_, self) => live.delete(self));
    const gl = WebGL2RenderingContext.prototype;
    for (const kind of ['Buffer', 'Texture', 'Sampler', 'Framebuffer', 'Shader', 'Program', 'VertexArray', 'Sync']) {
      spy(gl, kind === 'Sync' ? 'fenceSync' : `create${kind}`, add);
      spy(gl, `delete${kind}`, (_, __, object) => live.delete(object));
    }
    return live;
  }

  /** Starts an engine, and gives the WebGPU device or the WebGL context under it. */
  async function engineWithDevice(backend) {
    let device;
    spy(GPUDevice.prototype, 'createBuffer', (_, self) => (device = self));
    spy(WebGL2RenderingContext.prototype, 'createTexture', (_, self) => (device = self));
    const engine = await sandbox.engine({ backend });
    const data = engine.buffer(floats(1));
    await data.read();
    return { engine, device, data, events: recordEvents(engine) };
  }

  forEachBackend(
    (backend) => {
      it('keeps a flat count of live objects over 10,000 unpaced frames', async () => {
        const live = trackObjects();
        const engine = await sandbox.engine({ backend });
        const paint = await engine.kernel(PAINT);
        const image = engine.texture({ width: 2, height: 2, format: 'rgba8unorm' });
        const element = document.body.appendChild(document.createElement('div'));
        sandbox.later(() => element.remove());
        element.style.cssText = 'width: 2px; height: 2px';
        const view = engine.view(element);
        const { journal } = runtimeOf(engine).queue;
        async function runFrames(count, color) {
          for (let frame = 0; frame < count; frame++) {
            paint.dispatch({ color, image }, { threads: [2, 2] });
            view.draw(image);
          }
          const most = live.size;
          expect((await contents(view)).slice(0, 4)).to.eql(color.map((channel) => channel * 255));
          // So many frames bring on a checkpoint, which must leave nothing behind either.
          await until(() => journal.log.length < 100);
          await engine.finish();
          return Math.max(most, live.size);
        }
        await runFrames(1, [0, 0, 1, 1]);
        const warm = await runFrames(2500, [1, 0, 0, 1]);
        expect(warm).to.be.above(0);
        expect(await runFrames(10_000, [0, 1, 0, 1])).to.be.at.most(warm);
      });
    },
    ['webgpu', 'webgl2'],
  );

  forEachBackend(
    (backend) => {
      it('spoils only unconfirmed work when the device reports an error late', async () => {
        const { engine, device, data, events } = await engineWithDevice(backend);
        const addOne = await engine.kernel(ADD_ONE);
        const output = engine.buffer(floats(1));
        const errors = [new GPUOutOfMemoryError('full')];
        sandbox.patch(device, 'popErrorScope', (pop) => () => pop.call(device).then((error) => errors.pop() ?? error));
        addOne.dispatch({ data: output }, { threads: 1 });
        const pending = Promise.allSettled([output.read(), engine.finish()]);
        const reasons = (await pending).map(({ reason }) => reason);
        expect(events.map(([name]) => name)).to.eql(['error']);
        expect(reasons).to.eql([events[0][1], events[0][1]]);
        await rejects(output.read(), 'limit');
        expect(await contents(data)).to.eql([1]);
        output.write(floats(4));
        expect(await contents(output)).to.eql([4]);
        await engine.finish();
      });
    },
    ['webgpu'],
  );
});
