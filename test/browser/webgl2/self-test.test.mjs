import { expect } from 'chai';
import { createGpu } from '../../../src/backends/webgl2/device/context.js';
import { prove } from '../../../src/backends/webgl2/device/prove.js';
import { createEngine } from '../../../src/index.js';
import { imitate } from '../../../src/verify/profiles/index.js';
import { forEachBackend } from '../../support/backends.mjs';

const FILL = `@group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] = id.x + 1u; }`;

async function under(profiles, action) {
  const undo = imitate(profiles);
  try {
    return await action();
  } finally {
    undo();
  }
}

function provedAbilities(profiles) {
  return under(profiles, async () => {
    const gpu = createGpu();
    try {
      expect(await prove(gpu)).to.equal(undefined);
      return gpu.abilities;
    } finally {
      gpu.destroy();
    }
  });
}

function withEngine(profiles, action) {
  return under(profiles, async () => {
    const engine = await createEngine({ backend: 'webgl2' });
    engine.on('error', () => {});
    try {
      await action(engine);
    } finally {
      engine.destroy();
    }
  });
}

async function fill(engine, data, threads = 3) {
  (await engine.kernel(FILL)).dispatch({ data }, { threads });
  return [...(await data.read({ as: Uint32Array })).subarray(0, 3)];
}

const failureOf = (promise) =>
  promise.then(
    () => expect.fail('it worked'),
    (error) => error,
  );

forEachBackend(() => {
  describe('the self-test', () => {
    it('takes nothing from a sound device', async () => {
      const abilities = await provedAbilities([]);
      expect(abilities).to.include({ floatTargets: true, points: true });
      expect(abilities.maxAttachments).to.be.at.least(4);
      // Mesa 22 really has a cap.
      expect(abilities.loopCap).to.be.at.least(65_000);
    });

    for (const [profile, expected] of [
      ['bare-webgl2', { floatTargets: false, maxAttachments: 2, maxTextureSize: 2048, points: true }],
      ['broken-float-targets', { floatTargets: false, points: true }],
      ['broken-points', { floatTargets: true, points: false }],
      ['broken-vertex-textures', { points: false }],
      ['loop-cap', { loopCap: 65_535 }],
    ]) {
      it(`works around ${profile}`, async () => expect(await provedAbilities(profile)).to.include(expected));
    }

    it('uses only the attachments that are really written', async () => {
      expect((await provedAbilities('broken-attachments')).maxAttachments).to.be.within(1, 2);
    });

    for (const [profile, reason] of [
      ['lying-precision', /self-test/],
      ['lying-integers', /self-test/],
      ['webgl-first-run-only', /self-test/],
      ['dead-context', /lost/],
    ]) {
      it(`passes over ${profile}, and says why`, () =>
        under(profile, async () => {
          const engine = await createEngine({ backend: ['webgl2', 'cpu'] });
          engine.destroy();
          expect(engine.backend).to.equal('cpu');
          expect(JSON.stringify(engine.report)).to.match(reason);
        }));
    }
  });

  describe('a faulty device', () => {
    it('is read from although its fences stop signalling', () =>
      withEngine([], (engine) =>
        under('stuck-fences', async () => {
          for (let i = 0; i < 3; i++) expect(await fill(engine, engine.buffer(12))).to.deep.equal([1, 2, 3]);
        }),
      ));

    it("gives 'limit' for a buffer that it has no memory for, and stays usable", () =>
      withEngine('scarce-memory', async (engine) => {
        const data = engine.buffer(2 ** 26);
        expect(await failureOf(fill(engine, data))).to.include({ code: 'limit' });
        expect(await failureOf(data.read())).to.include({ code: 'limit' });
        expect(await fill(engine, engine.buffer(12))).to.deep.equal([1, 2, 3]);
      }));

    it("throws 'limit' for a texture that it has no memory for", () =>
      withEngine('scarce-memory', (engine) => {
        const make = () => engine.texture({ width: 2048, height: 2048, format: 'rgba32float' });
        expect(make)
          .to.throw(/no memory/)
          .with.property('code', 'limit');
      }));

    it("throws 'limit' for resources past a small texture size", () =>
      withEngine('least-limits', (engine) => {
        expect(engine.limits).to.deep.equal({ maxBufferSize: 2 ** 26, maxTextureSize: 2048 });
        for (const make of [
          () => engine.buffer(2 ** 26 + 4),
          () => engine.texture({ width: 2049, height: 1, format: 'r32uint' }),
          () => engine.texture({ width: 2048, height: 2048, mipLevelCount: 2, format: 'r32uint' }),
        ]) {
          expect(make).to.throw().with.property('code', 'limit');
        }
      }));

    it('says that it cannot draw points', () =>
      withEngine('broken-vertex-textures', async (engine) => {
        const element = document.body.appendChild(document.createElement('div'));
        element.style.cssText = 'width: 8px; height: 8px';
        engine.view(element).points(engine.buffer(new Float32Array(2)), { count: 1 });
        const failure = await failureOf(engine.finish());
        element.remove();
        expect(failure).to.include({ code: 'unsupported' });
      }));
  });
}, ['webgl2']);
