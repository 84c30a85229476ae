import { expect } from 'chai';
import { createEngine, DownlevelError } from '../../../src/index.js';
import { forEachBackend } from '../../support/backends.mjs';
import {
  ADD_ONE,
  backendOf,
  contents,
  floats,
  PAINT,
  rejects,
  SCALE,
  until,
  useSandbox,
} from '../../support/engine.mjs';

describe('engine: selection', () => {
  const sandbox = useSandbox();
  const tried = (engine) => engine.report.map(({ backend }) => backend);
  const hideWebGpu = () => sandbox.patch(navigator, 'gpu', () => undefined);

  /** Has WebGL's renderer string, by which a software GPU is known, read as `name`. */
  function nameRenderer(name) {
    const UNMASKED_RENDERER = 0x9246;
    sandbox.patch(WebGL2RenderingContext.prototype, 'getParameter', (original) => {
      return function (key) {
        return key === UNMASKED_RENDERER || key === this.RENDERER ? name : original.call(this, key);
      };
    });
  }

  function setQuery(query) {
    const { href } = location;
    history.replaceState(null, '', query);
    sandbox.later(() => history.replaceState(null, '', href));
  }

  describe('by capability', () => {
    it('takes the first real GPU, and tries nothing after it', async () => {
      hideWebGpu();
      nameRenderer('Mali-G52');
      const engine = await sandbox.engine();
      expect(tried(engine)).to.eql(['webgpu', 'webgl2']);
      expect(engine.report[1]).to.include({ taken: true, backend: engine.backend });
      expect(engine.report[1].device).to.match(/Mali-G52/);
    });

    it('ranks a software GPU below wasm and above cpu', async () => {
      hideWebGpu();
      nameRenderer('SwiftShader');
      const engine = await sandbox.engine();
      expect([engine.backend, ...tried(engine)]).to.eql(['wasm', 'webgpu', 'webgl2', 'wasm']);
      sandbox.patch(WebAssembly, 'compile', () => () => Promise.reject(new Error('blocked')));
      expect((await sandbox.engine()).backend).to.equal('webgl2');
    });

    it('keeps to the order of a list, and to a backend that is forced', async () => {
      hideWebGpu();
      nameRenderer('SwiftShader');
      expect(tried(await sandbox.engine({ backend: ['webgpu', 'cpu', 'webgl2'] }))).to.eql(['webgpu', 'cpu']);
      expect(tried(await sandbox.engine({ backend: ['webgl2', 'wasm', 'cpu'] }))).to.eql(['webgl2']);
      await rejects(createEngine({ backend: 'webgpu' }), 'unavailable');
    });

    it('cancels at once on an abort, and releases a device that arrives afterwards', async () => {
      const controller = new AbortController();
      let device, proceed;
      sandbox.patch(GPUAdapter.prototype, 'requestDevice', (original) => {
        return async function (...args) {
          device = await original.apply(this, args);
          await new Promise((resolve) => (proceed = resolve));
          return device;
        };
      });
      const creation = createEngine({ backend: 'webgpu', signal: controller.signal });
      await until(() => proceed);
      controller.abort();
      await rejects(creation, 'destroyed');
      proceed();
      expect((await device.lost).reason).to.equal('destroyed');
    });
  });

  describe('URL flags', () => {
    const isChecked = async (options) => {
      const kernel = await (await sandbox.engine({ backend: 'cpu', ...options })).kernel(ADD_ONE);
      return /Test mode/.test(kernel.explain().notes);
    };

    it('force a backend, whatever the case and spaces', async () => {
      setQuery('?x=1&Backend=+Web%20GL+');
      expect(tried(await sandbox.engine())).to.eql(['webgl2']);
      expect(tried(await sandbox.engine({ backend: ['cpu', 'webgl2'] }))).to.eql(['webgl2']);
      hideWebGpu();
      setQuery('?backend=webgpu');
      await rejects(createEngine({ backend: 'auto' }), 'unavailable');
    });

    it('lose to code that names one backend, and to urlFlags: false', async () => {
      const warnings = sandbox.console('warn');
      setQuery('?backend=webgl2&crosscheck=1');
      expect((await sandbox.engine({ backend: 'cpu' })).backend).to.equal('cpu');
      expect((await sandbox.engine({ backend: ['cpu', 'webgl2'], urlFlags: false })).backend).to.equal('cpu');
      expect(await isChecked({ urlFlags: false })).to.equal(false);
      expect(warnings).to.eql([]);
    });

    it('are ignored, with a warning that lists the valid values, if unknown or outside a list', async () => {
      const warnings = sandbox.console('warn');
      setQuery('?backend=postgres&crosscheck=maybe');
      expect(tried(await sandbox.engine())[0]).to.equal('webgpu');
      expect(warnings).to.have.length(2);
      expect(warnings[0]).to.match(/postgres.*webgpu, webgl2, wasm, cpu/);
      expect(warnings[1]).to.match(/maybe.*1, 0/);
      setQuery('?backend=webgl2');
      expect((await sandbox.engine({ backend: ['wasm', 'cpu'] })).backend).to.equal('wasm');
      expect(warnings[2]).to.match(/webgl2.*wasm, cpu/);
    });

    it('turn on test mode by crosscheck, unless the code sets verify', async () => {
      setQuery('?crosscheck=1');
      expect([await isChecked(), await isChecked({ verify: false })]).to.eql([true, false]);
      setQuery('?crosscheck=0&verify=1');
      expect([await isChecked(), await isChecked({ verify: true })]).to.eql([false, true]);
    });
  });

  forEachBackend(
    (backend) => {
      /** An engine whose backend cannot run kernels with the word `awkward` in them. */
      async function fussyEngine(list) {
        const engine = await sandbox.engine({ backend: list });
        sandbox.patch(backendOf(engine), 'compile', (compile) => async (program, options) => {
          if (program.source.includes('awkward')) throw new DownlevelError('unsupported', 'too awkward');
          return compile(program, options);
        });
        return engine;
      }

      it("fails a kernel with 'unsupported' if the backend is forced, or the list ends", async () => {
        for (const list of [backend, [backend]]) {
          await rejects((await fussyEngine(list)).kernel(`${ADD_ONE} // awkward`), 'unsupported', /too awkward/);
        }
      });

      it('otherwise runs it on a later backend, with one warning', async () => {
        const warnings = sandbox.console('warn');
        const engine = await fussyEngine([backend, 'wasm', 'cpu']);
        const kernel = await engine.kernel(`${ADD_ONE} // awkward`);
        await engine.kernel(`${ADD_ONE} // awkward`);
        expect([engine.backend, kernel.backend]).to.eql([backend, 'wasm']);
        expect(warnings).to.have.length(1);
        expect(warnings[0]).to.match(/wasm.*too awkward/);
        expect(kernel.explain().notes.join(' ')).to.match(/too awkward.*through the host/);
      });

      it('moves data between the backends, in call order', async () => {
        sandbox.console('warn');
        const engine = await fussyEngine([backend, 'cpu']);
        const [here, away] = [await engine.kernel(SCALE), await engine.kernel(`${SCALE} // awkward`)];
        const [a, b, copy] = [floats(1, 2), floats(0, 0), floats(0, 0)].map((data) => engine.buffer(data));
        const params = engine.buffer(floats(2));
        away.dispatch({ params, input: a, output: b }, { threads: 2 });
        const first = contents(b);
        b.write(floats(10), 4);
        copy.copyFrom(b);
        params.write(floats(3));
        here.dispatch({ params, input: b, output: a }, { threads: 2 });
        away.dispatch({ params, input: a, output: b }, { threads: 1 });
        const reads = await Promise.all([first, contents(copy), contents(a), contents(b)]);
        expect(reads.join(' ')).to.equal('2,4 2,10 6,30 18,10');
      });

      it('moves every level of a texture, and brings it back to be drawn', async () => {
        sandbox.console('warn');
        const engine = await fussyEngine([backend, 'cpu']);
        const paint = await engine.kernel(`${PAINT} // awkward`);
        const image = engine.texture({ width: 2, format: 'rgba8unorm', mipLevelCount: 2 });
        image.write(Uint8Array.of(1, 2, 3, 4), { mipLevel: 1 });
        paint.dispatch({ color: [0, 1, 0, 1], image: image.view({ mipLevelCount: 1 }) }, { threads: 2 });
        const view = engine.view(document.body, { fit: 'fill' });
        view.draw(image);
        expect((await contents(view)).slice(0, 4)).to.eql([0, 255, 0, 255]);
        expect(await contents(image, { mipLevel: 1 })).to.eql([1, 2, 3, 4]);
      });
    },
    ['webgpu', 'webgl2'],
  );
});
