import { expect } from 'chai';
import { createEngine } from '../../../src/index.js';
import { cases } from '../../cases/index.mjs';
import { runCase } from '../../cases/run-case.mjs';
import { forEachBackend } from '../../support/backends.mjs';
import { beginFeedback, openSite, stateOf } from './sites.mjs';

const ADD_ONE = `@group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += 1; }`;
const failure = (promise) => promise.then(expect.fail, (error) => error);

describe('adopting', () => {
  let site;
  let engine;
  afterEach(() => {
    engine?.destroy();
    site?.lose();
  });

  async function adopt(backend, siteOptions, options) {
    site = await openSite(backend, siteOptions);
    engine = await createEngine({ ...site.options, ...options });
  }

  async function addOne(data = engine.buffer(Uint32Array.of(1, 2))) {
    (await engine.kernel(ADD_ONE)).dispatch({ data }, { threads: 2 });
    return data;
  }

  it('refuses what is not a device or a WebGL2 context', async () => {
    const canvas = document.createElement('canvas');
    for (const options of [{ device: {} }, { device: null }, { context: canvas }, { device: {}, context: {} }]) {
      expect((await failure(createEngine(options))).code).to.equal('argument');
    }
  });

  forEachBackend(
    (backend) => {
      for (const [group, members] of Object.entries(cases)) {
        it(`gets every fifth case of ${group} right, and leaves the site as it was`, async () => {
          site = await openSite(backend, { awkward: true });
          const before = site.gl && stateOf(site.gl);
          engine = await createEngine({ ...site.options, backend });
          for (const testCase of members.filter((_, index) => index % 5 === 0)) {
            expect(await runCase(engine, testCase), testCase.name).to.deep.equal([]);
          }
          engine.destroy();
          expect(site.gl && stateOf(site.gl)).to.deep.equal(before);
          expect(await site.takeErrors()).to.deep.equal([]);
        });
      }

      it('takes it ahead of wasm, though it is drawn in software', async () => {
        await adopt(backend);
        expect(engine.backend).to.equal(backend);
      });

      it('lets two engines share it, and one outlive the other', async () => {
        await adopt(backend);
        const other = await createEngine(site.options);
        const data = await addOne();
        other.buffer(Uint32Array.of(9));
        other.destroy();
        expect([...(await (await addOne(data)).read())]).to.deep.equal([3, 4]);
      });

      it('takes an image, and draws a view with blending', async () => {
        await adopt(backend, { awkward: true });
        const image = new OffscreenCanvas(1, 2);
        const rows = [255, 0, 0, 255, 0, 0, 255, 255];
        image.getContext('2d').putImageData(new ImageData(new Uint8ClampedArray(rows), 1), 0, 0);
        const element = document.body.appendChild(document.createElement('div'));
        element.style.cssText = 'width: 1px; height: 2px';
        const view = engine.view(element, { maxPixelRatio: 1, alpha: true });
        view.draw(engine.texture(image));
        expect([...(await view.read())]).to.deep.equal(rows);
        await engine.finish();
        if (site.gl) {
          expect([...view.canvas.getContext('2d').getImageData(0, 0, 1, 2).data]).to.deep.equal(rows);
          expect([site.gl.canvas.width, site.gl.canvas.height]).to.deep.equal([8, 6]);
        }
        element.remove();
      });

      it('keeps its data when the site loses it', async () => {
        await adopt(backend);
        const data = await addOne();
        const shared = engine.share(data);
        const lost = new Promise((resolve) => engine.on('lost', resolve));
        site.lose();
        await lost;
        expect([...(await (await addOne(data)).read())]).to.deep.equal([3, 4]);
        expect((await failure(shared.update())).code).to.equal('lost');
      });

      it('is unavailable if it was lost already', async () => {
        site = await openSite(backend);
        site.lose();
        expect((await failure(createEngine({ ...site.options, backend }))).code).to.equal('unavailable');
      });
    },
    ['webgpu', 'webgl2'],
  );

  forEachBackend(() => {
    it("keeps out of the site's error scopes", async () => {
      await adopt('webgpu');
      const { device } = site;
      const [kernel, data] = [await engine.kernel(ADD_ONE), engine.buffer(Uint32Array.of(1, 2))];
      device.pushErrorScope('validation');
      kernel.dispatch({ data }, { threads: 2 });
      device.createBuffer({ size: 4, usage: 0 });
      expect(await device.popErrorScope()).to.be.instanceOf(GPUValidationError);
      await engine.finish();
      expect([...(await data.read())]).to.deep.equal([2, 3]);
    });

    it('lets the site see its own errors with a shared texture', async () => {
      await adopt('webgpu');
      const { texture } = engine.share(engine.texture({ width: 1, height: 1, format: 'r32float' }));
      site.device.pushErrorScope('validation');
      texture.createView({ baseMipLevel: 5 });
      expect(await site.device.popErrorScope()).to.be.instanceOf(GPUValidationError);
    });

    it('destroys what it made, and not the device', async () => {
      site = await openSite('webgpu');
      const alive = new Set();
      for (const name of ['createBuffer', 'createTexture']) {
        const create = site.device[name].bind(site.device);
        site.device[name] = (descriptor) => {
          const made = create(descriptor);
          alive.add(made);
          return Object.assign(made, { destroy: () => alive.delete(made) });
        };
      }
      engine = await createEngine(site.options);
      const data = await addOne();
      const kept = [engine.share(data), engine.share(engine.texture({ width: 1, height: 1, format: 'r32float' }))];
      await data.read();
      expect(alive).to.include(kept[0].buffer);
      engine.destroy();
      expect(alive.size).to.equal(0);
      expect([...new Uint8Array(await site.readBuffer(kept[0].buffer, 4))]).to.deep.equal([2, 0, 0, 0]);
    });
  }, ['webgpu']);

  forEachBackend(() => {
    it("has the site's state in place whenever the site can run", async () => {
      await adopt('webgl2', { awkward: true });
      const before = stateOf(site.gl);
      let running = true;
      const work = runCase(engine, cases.scatter.at(-1)).finally(() => (running = false));
      while (running) {
        for (let microtask = 0; microtask < 8; microtask++) {
          await null;
          expect(stateOf(site.gl)).to.deep.equal(before);
        }
        await new Promise((resolve) => setTimeout(resolve));
      }
      expect(await work).to.deep.equal([]);
    });

    it('draws points beside an engine with a context of its own', async () => {
      await adopt('webgl2');
      const other = await createEngine({ backend: 'webgl2' });
      const element = document.body.appendChild(document.createElement('div'));
      element.style.cssText = 'width: 1px; height: 1px';
      for (const each of [engine, other]) {
        const view = each.view(element, { maxPixelRatio: 1 });
        view.points(each.buffer(8), { size: 4, color: [0, 1, 0] });
        expect([...(await view.read())]).to.deep.equal([0, 255, 0, 255]);
        each.destroy();
      }
      element.remove();
    });

    it("is not swayed by the site's masks and blending for single draw buffers", async () => {
      await adopt('webgl2');
      const { gl } = site;
      const indexed = gl.getExtension('OES_draw_buffers_indexed');
      // A scattered store of this size is first recorded in several targets at once.
      const kernel = await engine.kernel(`@group(0) @binding(0) var<storage, read_write> data: array<mat2x4f>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
          let own = data[id.x];
          data[u32(own[0].x)] = own * 2.0;
        }`);
      const values = [2, 3, 4, 5, 6, 7, 8, 9, 3, 4, 5, 6, 7, 8, 9, 10];
      const data = engine.buffer(Float32Array.of(...values, ...Array(16).fill(0)));
      indexed?.colorMaskiOES(1, false, true, false, true);
      indexed?.enableiOES(gl.BLEND, 1);
      indexed?.blendFunciOES(1, gl.ZERO, gl.ZERO);
      kernel.dispatch({ data }, { threads: 2 });
      expect([...(await data.read())]).to.deep.equal([...values, ...values.map((value) => 2 * value)]);
    });

    it("is right again once the site's transform feedback has ended", async () => {
      await adopt('webgl2');
      engine.on('error', () => {});
      const kernel = await engine.kernel(`
        @group(0) @binding(0) var<storage, read_write> data: array<u32>;
        @group(0) @binding(1) var<uniform> value: u32;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] = value; }`);
      function fill(value) {
        const data = engine.buffer(16);
        kernel.dispatch({ data, value }, { threads: 4 });
        return data.read({ as: Uint32Array });
      }
      await fill(1);
      beginFeedback(site.gl);
      const refused = fill(2);
      site.gl.endTransformFeedback();
      expect((await failure(refused)).message).to.match(/transform feedback/);
      expect([...(await fill(2))]).to.deep.equal([2, 2, 2, 2]);
    });

    it('shares nothing on a context that was lost at the start, even once it is restored', async () => {
      site = await openSite('webgl2');
      const next = (name) => new Promise((resolve) => site.gl.canvas.addEventListener(name, resolve));
      site.gl.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
      site.lose();
      await next('webglcontextlost');
      engine = await createEngine(site.options);
      setTimeout(site.restore);
      await next('webglcontextrestored');
      const image = engine.texture({ width: 1, height: 1, format: 'r32float' });
      expect(() => engine.share(image)).to.throw(/context was lost/);
    });

    it("neither takes the site's error nor is blamed for it", async () => {
      await adopt('webgl2');
      site.gl.enable(0);
      expect([...(await (await addOne()).read())]).to.deep.equal([2, 3]);
      expect(site.gl.getError()).to.equal(site.gl.INVALID_ENUM);
    });

    it("fails a dispatch made during the site's occlusion query", async () => {
      await adopt('webgl2');
      engine.on('error', () => {});
      const { gl } = site;
      const [kernel, data] = [await engine.kernel(ADD_ONE), engine.buffer(8)];
      gl.beginQuery(gl.ANY_SAMPLES_PASSED, gl.createQuery());
      kernel.dispatch({ data }, { threads: 2 });
      gl.endQuery(gl.ANY_SAMPLES_PASSED);
      expect((await failure(data.read())).message).to.match(/site's queries/);
    });

    it('deletes what it made, and does not lose the context', async () => {
      site = await openSite('webgl2');
      const { gl } = site;
      const made = [];
      for (const kind of ['Buffer', 'Framebuffer', 'Program', 'Query', 'Texture', 'VertexArray']) {
        const create = gl[`create${kind}`].bind(gl);
        gl[`create${kind}`] = () => made[made.push({ kind, object: create() }) - 1].object;
      }
      const alive = () => made.filter(({ kind, object }) => gl[`is${kind}`](object)).map(({ kind }) => kind);
      engine = await createEngine(site.options);
      await engine.share(await addOne()).update();
      expect(alive()).to.include.members(['Buffer', 'Framebuffer', 'Program', 'Texture', 'VertexArray']);
      engine.destroy();
      expect(alive()).to.deep.equal([]);
      expect(gl.isContextLost()).to.equal(false);
    });
  }, ['webgl2']);
});
