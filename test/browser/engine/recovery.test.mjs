// Real losses: a WebGL context that is lost, and a WebGPU device that is destroyed.
import { expect } from 'chai';
import { forEachBackend } from '../../support/backends.mjs';
import { ADD_ONE, contents, floats, PAINT, recordEvents, rejects, useSandbox } from '../../support/engine.mjs';
import { checkpoint, runtimeOf } from '../../support/mock-gpu.mjs';
import { makeRandomCalls } from '../../support/random-calls.mjs';

const SAMPLE = `
  @group(0) @binding(0) var image: texture_2d<f32>;
  @group(0) @binding(1) var wrap: sampler;
  @group(0) @binding(2) var<storage, read_write> color: vec4f;
  @compute @workgroup_size(1) fn main() { color = textureSampleLevel(image, wrap, vec2f(1.25, 0.5), 0); }`;
const [RED, GREEN] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
];

describe('engine: recovery from a real loss', () => {
  const sandbox = useSandbox();
  /** Loses the device that last made something. */
  let lose;

  function after(prototype, name, action) {
    sandbox.patch(prototype, name, (original) => {
      return function (...args) {
        const result = original.apply(this, args);
        action(this);
        return result;
      };
    });
  }

  /** Loses the device just after its next call of one of these methods, once `ready` says so. */
  function loseAfter(methods, ready = () => true) {
    let armed = true;
    for (const [{ prototype }, name] of methods)
      after(prototype, name, () => armed && ready() && ((armed = false), lose()));
  }

  beforeEach(() => {
    after(GPUDevice.prototype, 'createBuffer', (device) => (lose = () => device.destroy()));
    after(WebGL2RenderingContext.prototype, 'createTexture', (gl) => {
      lose = () => gl.getExtension('WEBGL_lose_context')?.loseContext();
    });
  });

  async function start(options) {
    const engine = await sandbox.engine(options);
    const events = recordEvents(engine);
    const kernel = await engine.kernel(ADD_ONE);
    const data = engine.buffer(floats(1));
    const step = () => kernel.dispatch({ data }, { threads: 1 });
    return { engine, kernel, data, step, names: () => events.map(([name]) => name) };
  }

  function viewIn(engine) {
    const element = document.body.appendChild(document.createElement('div'));
    sandbox.later(() => element.remove());
    element.style.cssText = 'width: 2px; height: 1px';
    return { element, view: engine.view(element, { maxPixelRatio: 1, fit: 'fill' }) };
  }

  forEachBackend(
    (backend) => {
      const READS = [
        [GPUBuffer, 'mapAsync'],
        [WebGL2RenderingContext, 'readPixels'],
      ];
      const COMPILES = [
        [GPUDevice, 'createShaderModule'],
        [WebGL2RenderingContext, 'linkProgram'],
      ];

      it('keeps buffers, pictures, samplers and kernels, on the same backend and then the next', async () => {
        const { engine, kernel, data, step, names } = await start({ backend: [backend, 'cpu'] });
        const canvas = Object.assign(document.createElement('canvas'), { width: 2, height: 1 });
        const context = canvas.getContext('2d');
        context.putImageData(new ImageData(Uint8ClampedArray.of(...RED, ...GREEN), 2), 0, 0);
        const image = engine.texture(canvas);
        context.clearRect(0, 0, 2, 1);
        const [sample, wrap] = [await engine.kernel(SAMPLE), engine.sampler({ addressModeU: 'repeat' })];
        for (const [loss, expected] of [backend, 'cpu'].entries()) {
          step();
          await engine.finish();
          lose();
          const color = engine.buffer(new Float32Array(4));
          sample.dispatch({ image, wrap, color }, { threads: 1 });
          expect([await contents(data), await contents(color)]).to.eql([[loss + 2], [1, 0, 0, 1]]);
          expect([engine.backend, kernel.backend]).to.eql([expected, expected]);
        }
        expect(names()).to.eql(['lost', 'lost', 'backendchange']);
      });

      it('survives a loss in a read, a checkpoint, a compile and a recovery', async () => {
        const { engine, data, step, names } = await start({ backend });
        const losses = () => names().length;
        loseAfter(READS);
        expect((await Promise.all([0, 1].map(() => (step(), contents(data))))).flat()).to.eql([2, 3]);
        await checkpoint(engine);
        step();
        loseAfter(READS);
        await checkpoint(engine);
        expect([await contents(data), losses()]).to.eql([[4], 2]);
        step();
        loseAfter(COMPILES);
        // The second waits for the first, and strikes while the replay compiles.
        loseAfter(COMPILES, () => losses() === 3 && !runtimeOf(engine).recovery);
        const image = engine.texture({ width: 1, format: 'rgba8unorm' });
        (await engine.kernel(PAINT)).dispatch({ color: [1, 0, 0, 1], image }, { threads: 1 });
        expect([await contents(data), await contents(image)]).to.eql([[5], RED]);
        expect(names()).to.eql(Array(4).fill('lost'));
      });

      for (const [title, meanwhile] of Object.entries({
        'drawn since the last checkpoint': () => undefined,
        'drawn before it': checkpoint,
        'whose texture has gone': (engine, image) => (image.destroy(), checkpoint(engine)),
        'whose texture has changed since': async (engine, image) => {
          await checkpoint(engine);
          image.write(new Uint8Array(8));
        },
      })) {
        it(`shows a picture ${title} on a new canvas`, async () => {
          const { engine } = await start({ backend: [backend, 'cpu'] });
          const { element, view } = viewIn(engine);
          const image = engine.texture({ width: 2, format: 'rgba8unorm', data: Uint8Array.of(...RED, ...GREEN) });
          view.draw(image);
          await engine.finish();
          await meanwhile(engine, image);
          for (let loss = 0; loss < 2; loss++) {
            const old = view.canvas;
            lose();
            expect(await contents(view)).to.eql([...RED, ...GREEN]);
            expect([old.isConnected, element.children.length, element.firstChild === view.canvas]).to.eql([
              false,
              1,
              true,
            ]);
          }
          expect(engine.backend).to.equal('cpu');
        });
      }

      it('answers the read of a view that has since been drawn over and destroyed', async () => {
        const { engine } = await start({ backend });
        const { element, view } = viewIn(engine);
        const image = engine.texture({ width: 1, format: 'rgba8unorm', data: Uint8Array.from(RED) });
        view.draw(image);
        await checkpoint(engine);
        lose();
        const first = contents(view);
        image.write(Uint8Array.from(GREEN));
        view.draw(image);
        const second = contents(view);
        view.destroy();
        expect([await first, await second, element.children.length]).to.eql([
          [...RED, ...RED],
          [...GREEN, ...GREEN],
          0,
        ]);
        await checkpoint(engine);
        expect(runtimeOf(engine).keepsakes.size).to.equal(0);
      });

      it('with recover: false, spoils what the device computed, and a picture of it', async () => {
        const { engine, data, step, names } = await start({ backend, recover: false });
        const { view } = viewIn(engine);
        const image = engine.texture({ width: 1, format: 'rgba8unorm' });
        const paint = await engine.kernel(PAINT);
        paint.dispatch({ color: [1, 0, 0, 1], image }, { threads: 1 });
        view.draw(image);
        step();
        await engine.finish();
        lose();
        await rejects(data.read(), 'lost');
        await rejects(data.read(), 'lost');
        await rejects(view.read(), 'lost');
        data.write(floats(5));
        step();
        paint.dispatch({ color: [0, 1, 0, 1], image }, { threads: 1 });
        await new Promise(requestAnimationFrame);
        view.draw(image);
        expect([await contents(data), await contents(view), names()]).to.eql([[6], [...GREEN, ...GREEN], ['lost']]);
      });

      it("emits 'failed' when the device never returns and nothing else is allowed", async () => {
        const { data, names } = await start({ backend });
        sandbox.patch(GPU.prototype, 'requestAdapter', () => async () => null);
        for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas])
          sandbox.patch(prototype, 'getContext', () => () => null);
        lose();
        await rejects(data.read(), 'lost', /no backend could start/);
        expect(names()).to.eql(['lost', 'failed']);
      });

      for (const [seed, list] of [[backend], [backend, 'webgl2', 'cpu']].entries()) {
        it(`gives plain JavaScript's integers through random losses on ${[...new Set(list)]}`, async () => {
          const { engine, names } = await start({ backend: list });
          let losses = 0;
          await makeRandomCalls(engine, 100 + seed, 100, (roll) => {
            if (roll() < 0.05 && losses++ < 4) lose();
          });
          expect(names()).to.include('lost').and.not.include('error');
        });
      }
    },
    ['webgpu', 'webgl2'],
  );
});
