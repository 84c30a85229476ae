// Which parts of the backend a kernel downloads, and what happens when one does not arrive.
import { expect } from 'chai';
import * as exported from '../../../src/backends/webgl2/parts.js';
import { forEachBackend } from '../../support/backends.mjs';
import { contents, useSandbox } from '../../support/engine.mjs';
import { kernelOver, listOf, runOnce, wordsOf } from '../../support/small-kernels.mjs';

const PARTS = Object.entries(exported).filter(([, value]) => value instanceof exported.Part);
const loadedParts = () => PARTS.flatMap(([name, part]) => (part.loaded ? [name] : []));
const GENERAL = ['general', 'heavy', 'witnessing'];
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
        operators: ['o[i] = u32(i32(i) % -3 + i32(f32(i) / 2));', (i) => (i % 3) + (i >> 1), []],
        'a built-in with a helper': ['o[i] = reverseBits(i << 29);', (i) => [0, 4, 2, 6, 1, 5, 3, 7][i], ['library']],
        'a built-in with a formula': ['o[i] = clamp(i, 2, 3);', (i) => (i < 3 ? 2 : 3), ['formulas', 'library']],
        'a loop in one pass': ['for (var k = 0u; k < 3; k++) { o[i] += k; }', (i) => i + 3, ['heavy']],
        'a tile that is forwarded': ['tile[l] = i; workgroupBarrier(); o[i] = tile[7 - l];', (i) => 7 - i, ['tiles']],
        'a barrier': ['tile[l] = o[i]; workgroupBarrier(); o[i] = tile[7 - l];', (i) => 7 - i, [...GENERAL, 'tiles']],
        'a scatter': ['o[(i * i + i) / 2 % 8] = i;', (i) => [0, 1, 4, 2, 7, 6, 3, 5][i], GENERAL],
      };
      for (const [name, [body, expected, parts]] of Object.entries(kernels)) {
        it(`are fetched for ${name} as needed`, async () => {
          const { o } = await runOnce(engine, kernelOver('o', body, TILE), { o: wordsOf(8) }, { workgroups: 1 });
          expect(o).to.eql(listOf(8, expected));
          expect(loadedParts()).to.have.members(parts);
        });
      }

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
        expect(loadedParts()).to.eql(GENERAL);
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
        failWhile(exported.general, () => true);
        kernel.dispatch({ o, params: 0 }, { threads: 8 });
        const error = await o.read().catch((reason) => reason);
        expect(error.code).to.equal('unavailable');
        expect(error.message).to.match(/general method could not be downloaded/);
      });
    },
    ['webgl2'],
  );
});
