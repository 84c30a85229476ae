import { expect } from 'chai';
import { limits } from '../../../src/backends/webgl2/parts.js';
import { LOADERS } from '../../../src/core/device.js';
import { forEachBackend } from '../../support/backends.mjs';
import { contents, useSandbox } from '../../support/engine.mjs';
import { kernelOver, listOf, wordsOf } from '../../support/small-kernels.mjs';

const SIZE = 8;
const LIST = ['webgl2', 'wasm'];

/** Each round turns the workgroup's values by one place, which takes WebGL2 a pass or two. */
const TURNING = kernelOver(
  'data, params: u32',
  `for (var round = 0u; round < params; round++) {
      let next = data[(l + 1) % ${SIZE}];
      storageBarrier();
      data[l] = next + 1;
      storageBarrier();
    }`,
  { size: SIZE },
);
const turned = (rounds) => listOf(SIZE, (i) => ((i + rounds) % SIZE) + rounds);
/** Only the device knows when this ends. */
const QUEUE = kernelOver('data, n: atomic<u32>', 'loop { if (atomicAdd(&n, 1u) >= data[0]) { break; } }', { size: 1 });

describe('choosing by cost', () => {
  forEachBackend(() => {
    const sandbox = useSandbox();
    let warnings;
    beforeEach(() => (warnings = sandbox.console('warn')));

    async function start(options, wgsl = TURNING) {
      const engine = await sandbox.engine(options);
      const kernel = await engine.kernel(wgsl);
      const data = engine.buffer(wordsOf(SIZE));
      const turn = (params) => (kernel.dispatch({ data, params }, { workgroups: 1 }), contents(data));
      return { engine, kernel, data, turn };
    }

    it('moves a kernel ahead of a dear dispatch, says why, and leaves it there', async () => {
      const { engine, kernel, turn } = await start({ backend: LIST });
      expect(await turn(20_001)).to.eql(turned(20_001));
      expect([engine.backend, kernel.backend]).to.eql(['webgl2', 'wasm']);
      expect(kernel.explain().notes[0]).to.match(/runs on wasm, which is cheaper.* \d+ passes.*transfers included/);
      expect(await turn(1)).to.eql(turned(20_002));
      expect([kernel.backend, warnings.length]).to.eql(['wasm', 1]);
    });

    it("does so under 'auto', and shares data with a kernel that stays", async () => {
      sandbox.patch(navigator, 'gpu', () => undefined);
      sandbox.patch(WebGL2RenderingContext.prototype, 'getParameter', (original) => {
        return function (key) {
          return key === this.RENDERER ? 'A real GPU' : original.call(this, key);
        };
      });
      const { engine, kernel, data, turn } = await start();
      const double = await engine.kernel(kernelOver('data', 'data[i] *= 2;'));
      double.dispatch({ data }, { threads: SIZE });
      void turn(20_000);
      double.dispatch({ data }, { threads: SIZE });
      expect(await contents(data)).to.eql(listOf(SIZE, (i) => 2 * (2 * i + 20_000)));
      expect([double.backend, kernel.backend]).to.eql(['webgl2', 'wasm']);
    });

    it('moves one long invocation, which a GPU cannot share out', async () => {
      const body = 'var x = data[0]; for (var k = 0u; k < 4000000; k++) { x = x * 3 + k; } data[0] = x;';
      const { kernel, data } = await start({ backend: LIST }, kernelOver('data', body, { size: 1 }));
      kernel.dispatch({ data }, { threads: 1 });
      let expected = 0;
      for (let k = 0; k < 4e6; k++) expected = (Math.imul(expected, 3) + k) >>> 0;
      expect([(await contents(data))[0], kernel.backend]).to.eql([expected, 'wasm']);
    });

    it('waits for a part that the forecast needs and compiling did not', async () => {
      limits.loaded = undefined;
      const body = `var x = data[0];
        for (var a = 0u; a < 64; a++) { for (var k = 0u; k < params; k++) { x = x * 3 + k; } }
        data[0] = x;`;
      const { kernel, data } = await start({ backend: LIST }, kernelOver('data, params: u32', body, { size: 1 }));
      expect(limits.loaded).to.equal(undefined);
      kernel.dispatch({ data, params: 1e6 }, { threads: 1 });
      let expected = 0;
      for (let k = 0; k < 64e6; k++) expected = (Math.imul(expected, 3) + (k % 1e6)) | 0;
      expected >>>= 0;
      expect([(await contents(data))[0], kernel.backend]).to.eql([expected, 'wasm']);
    });

    it('learns from dispatches whose length only the device knew', async () => {
      const { engine, kernel, data } = await start({ backend: LIST }, QUEUE);
      const fill = await engine.kernel(kernelOver('data', 'data[i] = 60;'));
      const n = engine.buffer(new Uint32Array(1));
      const places = [];
      for (let run = 0; run < 3; run++) {
        fill.dispatch({ data }, { threads: 1 });
        n.clear();
        kernel.dispatch({ data, n }, { threads: 1 });
        expect(await contents(n)).to.eql([61]);
        places.push(kernel.backend);
      }
      expect([places[0], places[2]]).to.eql(['webgl2', 'wasm']);
    });

    it('does not even load wasm for cheap kernels, however often they run', async () => {
      let loads = 0;
      sandbox.patch(LOADERS, 'wasm', (load) => () => (loads++, load()));
      const { engine, kernel, data, turn } = await start({ backend: LIST });
      const scatter = await engine.kernel(kernelOver('data, o', 'o[data[i] % 8] = i;'));
      const o = engine.buffer(4 * SIZE);
      for (let run = 0; run < 100; run++) {
        kernel.dispatch({ data, params: 3 }, { workgroups: 1 });
        scatter.dispatch({ data, o }, { threads: SIZE });
      }
      expect(await turn(0)).to.eql(turned(300));
      expect([kernel.backend, scatter.backend, loads]).to.eql(['webgl2', 'webgl2', 0]);
    });

    for (const [name, backend] of [
      ['is forced', 'webgl2'],
      ['has a list without wasm', ['webgl2', 'cpu']],
      ['cannot start wasm', LIST],
    ]) {
      it(`stays where the engine ${name}`, async () => {
        if (backend === LIST) sandbox.patch(LOADERS, 'wasm', () => () => Promise.reject(new Error('offline')));
        const { kernel, turn } = await start({ backend });
        expect(await turn(1300)).to.eql(turned(1300));
        expect([kernel.backend, warnings]).to.eql(['webgl2', []]);
      });
    }

    it('moves that same kernel otherwise, in test mode too', async () => {
      const { kernel, turn } = await start({ backend: LIST, verify: true });
      expect([await turn(1300), kernel.backend]).to.eql([turned(1300), 'wasm']);
    });
  }, ['webgl2']);
});
