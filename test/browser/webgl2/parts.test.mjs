// Which parts of the backend a kernel downloads, and what happens when one does not arrive.
import { expect } from 'chai';
import * as methods from '../../../src/backends/webgl2/atomics/methods.js';
import { localArrays } from '../../../src/backends/webgl2/general/outline.js';
import * as exported from '../../../src/backends/webgl2/parts.js';
import { tuning } from '../../../src/backends/webgl2/tuning.js';
import { forEachBackend } from '../../support/backends.mjs';
import { contents, useSandbox } from '../../support/engine.mjs';
import { kernelOver, listOf, runOnce, wordsOf } from '../../support/small-kernels.mjs';

const PARTS = Object.entries({ ...exported, ...methods, localArrays }).filter(
  ([, value]) => value instanceof exported.Part,
);
const loadedParts = () => PARTS.flatMap(([name, part]) => (part.loaded ? [name] : []));
const GENERAL = ['general', 'records'];
const ATOMICS = ['atomics', 'records'];
const SCATTER = ['records', 'scattering', 'witnessing'];
const RARE_TEXTURES = ['rareTextures', 'halfLibrary'];
const TILE = { declarations: 'var<workgroup> tile: array<u32, 8>;' };
/** Its stores are own elements for the rehearsal's uniform, but not for a stride of 0. */
const STRIDED = kernelOver('params: u32, o', 'o[i * params] = 7;');

describe('parts', () => {
  forEachBackend(
    (backend) => {
      const sandbox = useSandbox();
      let engine;
      beforeEach(async () => {
        for (const [, part] of PARTS) part.loaded = undefined;
        engine = await sandbox.engine({ backend });
      });
      const failWhile = (part, isOffline) =>
        sandbox.patch(
          part,
          'download',
          (download) => () => (isOffline() ? Promise.reject(new Error('offline')) : download()),
        );

      const kernels = {
        operators: ['o[i] = i % 3 + u32(i32(f32(i) / 2));', (i) => (i % 3) + (i >> 1), []],
        'a signed remainder': ['o[i] = u32(i32(i) % -3);', (i) => i % 3, ['library']],
        'a built-in with a helper': [
          'o[i] = reverseBits(i << 29);',
          (i) => [0, 4, 2, 6, 1, 5, 3, 7][i],
          ['bitLibrary'],
        ],
        'a built-in with a formula': ['o[i] = clamp(i, 2, 3);', (i) => (i < 3 ? 2 : 3), ['formulas']],
        'a rare built-in': [
          'o[i] = extractBits(i, 1, 2);',
          (i) => i >> 1,
          ['formulas', 'rareFormulas', 'bitLibrary', 'halfLibrary'],
        ],
        'a computed index into a local': [
          'var a: array<u32, 8>; a[i] = i; o[i] = a[3];',
          (i) => (i === 3 ? 3 : 0),
          ['arrays'],
        ],
        'a computed index into a constant': ['o[i] = array(5u, 4, 3, 2, 1)[i % 5];', (i) => 5 - (i % 5), ['arrays']],
        'fixed indices': ['var a: array<u32, 8>; a[3] = i; o[i] = a[3] + a[4];', (i) => i, []],
        'a fixed index past the end': [
          'var a = vec2(i); let k = 2; a[k] = 9; o[i] = a[k] + a.y;',
          (i) => i,
          ['arrays'],
        ],
        'a loop in one pass': ['for (var k = 0u; k < 3; k++) { o[i] += k; }', (i) => i + 3, ['loops']],
        'a tile that is forwarded': ['tile[l] = i; workgroupBarrier(); o[i] = tile[7 - l];', (i) => 7 - i, ['tiles']],
        'a barrier': ['tile[l] = o[i]; workgroupBarrier(); o[i] = tile[7 - l];', (i) => 7 - i, [...GENERAL, 'tiles']],
        'a scatter': ['o[(i * i + i) / 2 % 8] = i;', (i) => [0, 1, 4, 2, 7, 6, 3, 5][i], SCATTER],
        'workgroup memory that cannot be a tile': [
          'tile[l] += i; workgroupBarrier(); o[i] = tile[7 - l];',
          (i) => 7 - i,
          GENERAL,
        ],
        'workgroup memory that a loop fills': [
          'for (var k = l; k < 8; k += 8) { tile[k] = i; } workgroupBarrier(); o[i] = tile[7 - l];',
          (i) => 7 - i,
          [...GENERAL, 'loops'],
        ],
        'a local array that crosses a barrier': [
          'var kept: array<u32, 8>; kept[o[i]] = 5; o[i] = 0; storageBarrier(); o[i] += kept[i / 2 * 2];',
          (i) => (i % 2 ? 0 : 5),
          [...GENERAL, 'arrays', 'localArrays'],
        ],
        'a loop with a barrier': [
          'for (var k = 0u; k < 3; k++) { let other = o[7 - i]; storageBarrier(); o[i] = other + 1; storageBarrier(); }',
          (i) => 10 - i,
          GENERAL,
        ],
        'a loop with no bound': [
          'var n = o[i]; while (n * n < 50) { n += 3; } o[i] = n;',
          (i) => 8 + ((i + 1) % 3),
          ['loops', 'records', 'limits'],
        ],
        'a driven loop that data ends': [
          'for (var k = 0u; k < o[i]; k++) { o[i + 8 * k] += 1; }',
          (i) => i + Math.min(i, 1),
          [...GENERAL, 'loops'],
        ],
      };
      for (const [name, [body, expected, parts]] of Object.entries(kernels)) {
        it(`are fetched for ${name} as needed`, async () => {
          const { o } = await runOnce(engine, kernelOver('o', body, TILE), { o: wordsOf(8) }, { workgroups: 1 });
          expect(o).to.eql(listOf(8, expected));
          expect(loadedParts()).to.have.members(parts);
        });
      }

      // A load past the last tile's end sees the tile before, and the search for that has no bound.
      const raggedTiles = {
        'keep within': ['min(8, params - start)', 55, []],
        'go one past': ['min(8, params + 1 - start)', 58, ['records', 'limits']],
        ignore: ['8', 80, ['records', 'limits']],
      };
      for (const [name, [bound, total, parts]] of Object.entries(raggedTiles)) {
        it(`are fetched for loads that ${name} the end of a ragged tile`, async () => {
          const body = `var n = 0u;
            for (var start = 0u; start < params; start += 8) {
              if (start + l < params) { tile[l] = start + l; }
              workgroupBarrier();
              for (var k = 0u; k < ${bound}; k++) { n += tile[k]; }
              workgroupBarrier();
            }
            o[i] = n;`;
          const kernel = await engine.kernel(kernelOver('params: u32, o', body, TILE));
          const o = engine.buffer(wordsOf(8));
          kernel.dispatch({ o, params: 11 }, { workgroups: 1 });
          expect(await contents(o)).to.eql(listOf(8, () => total));
          expect(loadedParts()).to.have.members(['tiles', 'loops', ...parts]);
        });
      }

      const textureKernels = {
        'a load': ['rgba8unorm', 'textureLoad(t, vec2(0), 0).x', []],
        'a load of a packed format': ['bgra8unorm', 'textureLoad(t, vec2(0), 0).z', RARE_TEXTURES],
        'a sample': ['rgba8unorm', 'textureSampleLevel(t, s, vec2(0.5), 0).x', ['sampling']],
        'a gather': ['rgba8unorm', 'textureGather(0, t, s, vec2(0.5)).y', ['sampling', ...RARE_TEXTURES]],
      };
      for (const [name, [format, red, parts]] of Object.entries(textureKernels)) {
        it(`are fetched for ${name} from a texture as needed`, async () => {
          const kernel = await engine.kernel(`
            @group(0) @binding(0) var t: texture_2d<f32>;
            @group(0) @binding(1) var s: sampler;
            @group(0) @binding(2) var<storage, read_write> o: array<u32>;
            @compute @workgroup_size(1)
            fn main(@builtin(global_invocation_id) id: vec3u) { o[id.x] = u32(${red} * 7); }`);
          const t = engine.texture({ width: 1, height: 1, format, data: Uint8Array.of(255, 0, 0, 0) });
          const o = engine.buffer(Uint32Array.of(0));
          kernel.dispatch({ t, s: engine.sampler(), o }, { threads: 1 });
          expect(await contents(o)).to.eql([7]);
          expect(loadedParts()).to.have.members(['textures', ...parts]);
        });
      }

      const atomicKernels = {
        'a reduction': ['atomicAdd(&bins[0], i);', []],
        'a few sums': ['atomicAdd(&bins[i % 16], i);', []],
        'a histogram': ['atomicAdd(&bins[i % 256], 1u);', ['counting']],
        'an append': ['o[atomicAdd(&bins[0], 1u)] = i;', ['general', 'scanning']],
        'results from many addresses': ['o[i] = atomicAdd(&bins[i % 256], i);', ['general', 'sorting']],
        'a load after an atomic': ['atomicAdd(&bins[0], i); o[i] = atomicLoad(&bins[1]);', ['general']],
        'a load before an atomic': ['o[i] = atomicLoad(&bins[1]); atomicAdd(&bins[0], i);', []],
        'an atomic in a loop': ['for (var k = 0u; k < 2; k++) { atomicAdd(&bins[k], i); }', ['general']],
        'a compare-exchange': ['atomicCompareExchangeWeak(&bins[0], 0u, i);', []],
        'a compare-exchange of floats': [
          'atomicCompareExchangeWeak(&bins[0], 0u, bitcast<u32>(f32(i)));',
          ['floatAddition'],
        ],
      };
      for (const [name, [body, parts]] of Object.entries(atomicKernels)) {
        it(`are fetched for ${name} by the compile, and serve a large dispatch`, async () => {
          const kernel = await engine.kernel(
            kernelOver('bins: array<atomic<u32>>, o: array<u32, 8192>', `_ = o[0]; ${body}`),
          );
          expect(loadedParts()).to.have.members([...ATOMICS, ...parts]);
          const [bins, o] = [256, 8192].map((length) => engine.buffer(new Uint32Array(length)));
          kernel.dispatch({ bins, o }, { threads: 8192 });
          await engine.finish();
          expect(loadedParts()).to.have.members([...ATOMICS, ...parts]);
        });
      }

      it('are left to the dispatch where the length of a buffer decides the method for an atomic', async () => {
        const kernel = await engine.kernel(kernelOver('bins: array<atomic<u32>>, o', 'atomicAdd(&bins[o[i]], 1u);'));
        expect(loadedParts()).to.have.members(ATOMICS);
        const [bins, o] = [256, 8192].map((length) => engine.buffer(new Uint32Array(length)));
        kernel.dispatch({ bins, o }, { threads: 8192 });
        expect((await contents(bins))[0]).to.equal(8192);
        expect(loadedParts()).to.have.members([...ATOMICS, 'counting']);
      });

      it('do not include a scatter for an append to a list of any length', async () => {
        await engine.kernel(kernelOver('n: atomic<u32>, o', 'o[atomicAdd(&n, 1u)] = i;'));
        expect(loadedParts()).not.to.include('scattering');
      });

      // Each first adds one to `o`, which must happen once. Only then does a stride of 0 need the part.
      const lateKernels = {
        scattering: ['o[i * params] = 7;', [7, 2, 3]],
        sparseSorting: ['atomicAdd(&bins[i * select(0u, 99991u, params == 0)], i + 1);', [1, 2, 3]],
        limits: [
          'var n = 0u; for (var k = 0u; k < params - 1; k++) { n += 2; if (n > o[i]) { break; } } o[i] = n;',
          [2, 4, 4],
        ],
      };
      for (const [name, [body, expected]] of Object.entries(lateKernels)) {
        const part = { ...exported, ...methods }[name];
        const dispatchLate = async (isOffline) => {
          const code = `_ = atomicLoad(&bins[0]); o[i] += 1; storageBarrier(); ${body}`;
          const kernel = await engine.kernel(kernelOver('params: u32, bins: array<atomic<u32>>, o', code));
          expect(loadedParts()).not.to.include(name);
          failWhile(part, () => isOffline);
          const [bins, o] = [new Uint32Array(2 ** 20), wordsOf(3)].map((data) => engine.buffer(data));
          kernel.dispatch({ bins, o, params: 0 }, { threads: 8 });
          return contents(o);
        };

        it(`${name} is fetched by a dispatch that has begun to write`, async () => {
          expect(await dispatchLate(false)).to.eql(expected);
          expect(loadedParts()).to.include(name);
        });

        it(`${name} fails a dispatch that has begun to write, if it does not arrive`, async () => {
          engine.on('error', () => {});
          const error = await dispatchLate(true).catch((reason) => reason);
          expect(error.code).to.equal('unavailable');
        });
      }

      it('are fetched for a loop that only a specialised shader has, once the dispatch has written', async () => {
        sandbox.patch(tuning, 'worthSpecialising', () => 0);
        const body = 'o[i] += 1; storageBarrier(); var few: array<u32, 40>; few[o[i]] = 5; o[i] += few[i / 2 * 2 + 1];';
        const { o } = await runOnce(engine, kernelOver('o', body), { o: wordsOf(8) }, { workgroups: 1 });
        expect(o).to.eql(listOf(8, (i) => i + (i % 2 ? 1 : 6)));
        expect(loadedParts()).to.include('loops');
      });

      it('are fetched by a dispatch that needs more than its rehearsal, and commands keep their order', async () => {
        const kernel = await engine.kernel(STRIDED);
        const o = engine.buffer(wordsOf(3));
        expect(loadedParts()).to.eql([]);
        kernel.dispatch({ o, params: 0 }, { threads: 8 });
        const first = contents(o);
        o.write(Uint32Array.of(9));
        expect([await first, await contents(o)]).to.eql([
          [7, 1, 2],
          [9, 1, 2],
        ]);
        expect(loadedParts()).to.have.members(SCATTER);
      });

      it('are fetched by the first indirect dispatch, which reads its counts as of the call', async () => {
        const kernel = await engine.kernel(kernelOver('o', 'o[i] = 7;'));
        const [o, counts] = [wordsOf(9), Uint32Array.of(1, 1, 1)].map((data) => engine.buffer(data));
        kernel.dispatch({ o }, { indirect: counts });
        counts.write(Uint32Array.of(2));
        expect(await contents(o)).to.eql([...listOf(8, () => 7), 8]);
        expect(loadedParts()).to.eql(['indirect']);
      });

      it('that do not arrive fail a compile, which can be tried again', async () => {
        const wgsl = kernelOver('n: atomic<u32>', 'atomicAdd(&n, 1u);');
        let offline = true;
        failWhile(exported.atomics, () => offline);
        const error = await engine.kernel(wgsl).catch((reason) => reason);
        expect(error.code).to.equal('unavailable');
        expect(error.message).to.match(/atomics could not be downloaded: offline/);
        offline = false;
        expect((await runOnce(engine, wgsl, { n: wordsOf(1) }, { threads: 8 })).n).to.eql([8]);
      });

      it('that do not arrive fail a dispatch', async () => {
        const kernel = await engine.kernel(STRIDED);
        const o = engine.buffer(wordsOf(3));
        engine.on('error', () => {});
        failWhile(exported.scattering, () => true);
        kernel.dispatch({ o, params: 0 }, { threads: 8 });
        const error = await o.read().catch((reason) => reason);
        expect(error.code).to.equal('unavailable');
        expect(error.message).to.match(/points could not be downloaded/);
      });
    },
    ['webgl2'],
  );
});
