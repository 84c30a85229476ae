import { expect } from 'chai';
import { createEngine } from '../../../src/index.js';
import { formatInfo, STORAGE_FORMATS } from '../../../src/ir/texture-formats.js';
import { forEachBackend } from '../../support/backends.mjs';
import { openSite, stateOf } from './sites.mjs';

const advance = (type) => `@group(0) @binding(0) var<storage, read_write> data: array<${type}>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += ${type}(id.x); }`;
const [WIDTH, HEIGHT] = [5, 3];

/** A different value for each channel of each texel, which every format holds exactly. */
function texelAt(format, x, y) {
  const { encoding, channels } = formatInfo(format);
  const scale = { unorm: 1 / 255, snorm: -1 / 127, uint: 1, sint: -1, float: 0.25 }[encoding];
  return [0, 1, 2, 3].map((c) => (c < channels ? (1 + c + 4 * (x + WIDTH * y)) * scale : +(c === 3)));
}

function paint(format) {
  const { kind, encoding } = formatInfo(format);
  const scale = { unorm: '1.0 / 255', snorm: '-1.0 / 127', uint: '1', sint: '-1', float: '0.25' }[encoding];
  return `@group(0) @binding(0) var image: texture_storage_2d<${format}, write>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      textureStore(image, id.xy, vec4<${kind}>(vec4u(1, 2, 3, 4) + 4 * (id.x + ${WIDTH} * id.y)) * (${scale}));
    }`;
}

/** Counts the calls that bring data to the host, during the enclosing suite. */
function useReadBackCounter() {
  const counter = { count: 0 };
  for (const [owner, name, counts = () => true] of [
    [globalThis.GPUBuffer?.prototype ?? {}, 'mapAsync'],
    [WebGL2RenderingContext.prototype, 'getBufferSubData'],
    [WebGL2RenderingContext.prototype, 'readPixels', (args) => typeof args[6] !== 'number'],
  ]) {
    const original = owner[name];
    before(() => {
      owner[name] = function (...args) {
        if (counts(args)) counter.count++;
        return original.apply(this, args);
      };
    });
    after(() => (owner[name] = original));
  }
  return counter;
}

describe('sharing', () => {
  it('needs an adopted device or context', async () => {
    const engine = await createEngine({ backend: 'cpu' });
    expect(() => engine.share(engine.buffer(4))).to.throw(/needs createEngine/);
    engine.destroy();
  });

  forEachBackend(
    (api) => {
      for (const backend of [api, 'cpu']) {
        describe(`from ${backend}`, () => {
          let site;
          let engine;
          before(async () => {
            site = await openSite(api);
            engine = await createEngine({ ...site.options, backend, recover: false });
          });
          afterEach(async () => expect(await site.takeErrors()).to.deep.equal([]));
          after(() => {
            engine.destroy();
            site.lose();
          });

          for (const [type, List, count] of [
            ['f32', Float32Array, 3],
            ['f32', Float32Array, 20_001],
            ['u32', Uint32Array, 1234],
          ]) {
            it(`follows a buffer of ${count} ${type}s, in queue order`, async () => {
              const kernel = await engine.kernel(advance(type));
              const data = engine.buffer(new List(count).fill(7));
              const shared = engine.share(data);
              const seen = async () => new List(await site.readBuffer(shared.buffer, 4 * count));
              const after = (steps) => List.from({ length: count }, (_, index) => 7 + steps * index);
              await engine.finish();
              expect(await seen()).to.deep.equal(after(0));
              kernel.dispatch({ data }, { threads: count });
              const updated = shared.update();
              kernel.dispatch({ data }, { threads: count });
              await updated;
              expect(await seen()).to.deep.equal(after(1));
            });
          }

          for (const format of STORAGE_FORMATS.filter((name) => name !== 'bgra8unorm')) {
            it(`gives an ${format} texture that a shader reads rightly`, async () => {
              const { kind } = formatInfo(format);
              const image = engine.texture({ width: WIDTH, height: HEIGHT, format });
              const shared = engine.share(image);
              (await engine.kernel(paint(format))).dispatch({ image }, { threads: [WIDTH, HEIGHT] });
              await shared.update();
              const List = { f32: Float32Array, i32: Int32Array, u32: Uint32Array }[kind];
              const seen = new List(await site.fetchTexels(shared.texture, { width: WIDTH, height: HEIGHT, kind }));
              const expected = Array.from({ length: WIDTH * HEIGHT }, (_, at) =>
                texelAt(format, at % WIDTH, Math.floor(at / WIDTH)),
              ).flat();
              expected.forEach((value, at) => expect(seen[at], `channel ${at}`).to.be.closeTo(value, 1e-6));
            });
          }
        });
      }

      describe('on the adopted backend', () => {
        const readBacks = useReadBackCounter();
        let site;
        let engine;
        beforeEach(async () => {
          site = await openSite(api, { awkward: true });
          engine = await createEngine({ ...site.options, recover: false, loopBudget: 100 });
        });
        afterEach(() => {
          engine.destroy();
          site.lose();
        });

        it('updates within the call, with no trip through the host and no change of state', async () => {
          const kernel = await engine.kernel(advance('u32'));
          const data = engine.buffer(new Uint32Array(4));
          const textures = ['rgba8unorm', 'r32float'].map((format) => engine.texture({ width: 3, height: 2, format }));
          const before = site.gl && stateOf(site.gl);
          const shared = [data, ...textures].map((resource) => engine.share(resource));
          const update = () => Promise.all(shared.map((each) => each.update()));
          const step = () => (kernel.dispatch({ data }, { threads: 4 }), update());
          expect(readBacks.count, 'the self-test reads back').to.be.above(0);
          readBacks.count = 0;
          await step();
          expect(readBacks.count).to.equal(0);
          expect(site.gl && stateOf(site.gl)).to.deep.equal(before);
          void step();
          expect([...new Uint32Array(await site.readBuffer(shared[0].buffer, 16))]).to.deep.equal([0, 2, 4, 6]);
          expect(await site.takeErrors()).to.deep.equal([]);
        });

        it('rejects an update of a copy that the site has freed, and keeps the data', async () => {
          const kernel = await engine.kernel(advance('u32'));
          const data = engine.buffer(16);
          for (const resource of [data, engine.texture({ width: 2, height: 2, format: 'rgba8unorm' })]) {
            const shared = engine.share(resource);
            site.free(shared);
            kernel.dispatch({ data }, { threads: 4 });
            void shared.update();
            for (let frame = 0; frame < 2; frame++) {
              await engine.finish();
              const { message } = await shared.update().then(expect.fail, (error) => error);
              expect(message).to.match(/destroyed|deleted/i);
            }
          }
          expect([...(await data.read({ as: Uint32Array }))]).to.deep.equal([0, 2, 4, 6]);
        });

        it('rejects an update from spoilt data', async () => {
          engine.on('error', () => {});
          const kernel = await engine.kernel(`@group(0) @binding(0) var<storage, read_write> data: array<u32>;
            @compute @workgroup_size(1) fn main() { var n = data[0]; while (n != 1) { n += 2; } data[0] = n; }`);
          const data = engine.buffer(4);
          const shared = engine.share(data);
          kernel.dispatch({ data }, { threads: 1 });
          await engine.finish().catch(() => {});
          expect((await shared.update().then(expect.fail, (error) => error)).code).to.equal('limit');
        });

        it('refuses what it cannot share, and what has been destroyed', () => {
          const texture = (more) => engine.texture({ width: 2, height: 2, format: 'r32uint', ...more });
          const data = engine.buffer(512);
          expect(() => engine.share({})).to.throw(/must be a buffer or a texture/);
          expect(() => engine.share(data.range(256))).to.throw(/must be a buffer or a texture/);
          expect(() => engine.share(texture({ mipLevelCount: 2 }))).to.throw(/one mip level/);
          expect(() => engine.share(texture({ format: 'bgra8unorm' }))).to.throw(/use rgba8unorm/);
          const [first, second] = [engine.share(data), engine.share(data)];
          first.destroy();
          first.destroy();
          expect(() => first.update()).to.throw(/shared copy has been destroyed/);
          data.destroy();
          expect(() => second.update()).to.throw(/buffer has been destroyed/);
        });
      });
    },
    ['webgpu', 'webgl2'],
  );
});
