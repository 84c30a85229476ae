import { expect } from 'chai';
import { createEngine } from '../../../src/index.js';
import { imitate } from '../../../src/verify/profiles/index.js';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { useProfiles } from '../../support/profiles/survival.mjs';
import { kernelOver, listOf, runOnce, wordsOf } from '../../support/small-kernels.mjs';
import { patched, rejection } from './support.mjs';

describe('the WebGPU self-test', () => {
  forEachBackend(() => {
    async function reasonForPassingOver() {
      const engine = await createEngine({ backend: ['webgpu', 'cpu'] });
      engine.destroy();
      expect(engine.backend).to.equal('cpu');
      return engine.report[0].reason;
    }

    it('notices a device that is right only on the first run', async () => {
      const undo = imitate('webgpu-first-run-only');
      expect(await reasonForPassingOver().finally(undo)).to.include('second run');
    });

    it('notices floats that have too few bits', async () => {
      const create = (original, { code }) =>
        original({ code: code.replace(/bitcast<f32>\((.*?)\)/g, 'quantizeToF16($&)') });
      const reason = await patched(GPUDevice.prototype, 'createShaderModule', create, reasonForPassingOver);
      expect(reason).to.include('float precision');
    });
  }, ['webgpu']);
});

describe('WebGPU in compatibility mode', () => {
  forEachBackend(
    (backend) => {
      useProfiles('webgpu-compatibility');
      const context = useEngine({ backend });
      const reference = useEngine({ backend: 'cpu' });

      it('runs a workgroup of 20 x 15 x 2, each invocation with its own ids and private memory', async () => {
        const body = 'mine += l; o[(id.z * 16 + id.y) * 25 + id.x] = mine + 1000 * g.x;';
        const wgsl = kernelOver('o', body, { size: '20, 15, 2', declarations: 'var<private> mine = 7u;' });
        const { o } = await runOnce(context.engine, wgsl, { o: new Uint32Array(800) }, { threads: [25, 16, 2] });
        const expected = listOf(800, (i) => {
          const [x, y, z] = [i % 25, Math.floor(i / 25) % 16, Math.floor(i / 400)];
          return 7 + (z * 15 + (y % 15)) * 20 + (x % 20) + 1000 * Math.floor(x / 20);
        });
        expect(o).to.eql(expected);
      });

      it('runs a workgroup with barriers that is too deep', async () => {
        const options = { size: '1, 1, 100', declarations: 'var<workgroup> t: array<u32, 100>;' };
        const wgsl = kernelOver('o', 't[l] = o[id.z]; workgroupBarrier(); o[id.z] = t[99 - l];', options);
        const { o } = await runOnce(context.engine, wgsl, { o: wordsOf(100) }, { workgroups: 1 });
        expect(o).to.eql(listOf(100).reverse());
      });

      const TILE = `var<workgroup> t: array<u32, 384>; var<private> calls: u32;
        fn bump() -> u32 { calls++; return calls; }
        fn pass_on(l: u32, v: u32) -> u32 {
          t[l] = v + bump(); workgroupBarrier(); let r = t[(l + 131) % 384]; workgroupBarrier();
          if l % 2 == 0 { return r; }
          return r * 3;
        }`;
      const WITH_BARRIERS = {
        'calls and private memory': 'o[at] = pass_on(l, pass_on(l, o[at])) + calls;',
        'a reduction in a loop': `t[l] = o[at];
          for (var s = 128u; s > 0; s /= 2) { workgroupBarrier(); if s == 8 { continue; } if l < s { t[l] += t[l + s]; } }
          o[at] = workgroupUniformLoad(&t[0]) + l;`,
        'returns before and after them': `if g.x == 1 { return; } var k = 0u;
          while k != 2 { o[at] = pass_on(l, o[at]); k++; }
          for (var j = 0u; j < 5; j++) { if j == l % 7 { return; } o[at] += bump(); }
          o[at] = 1;`,
      };
      for (const [name, body] of Object.entries(WITH_BARRIERS)) {
        it(`runs a workgroup of 24 x 16 with barriers as the reference does: ${name}`, async () => {
          const wgsl = kernelOver('o', `let at = id.y * 72 + id.x; ${body}`, { size: '24, 16', declarations: TILE });
          const run = (engine) => runOnce(engine, wgsl, { o: wordsOf(1152, (i) => i * i) }, { workgroups: 3 });
          expect((await run(context.engine)).o).to.eql((await run(reference.engine)).o);
        });
      }

      it('refuses such a workgroup if its invocations may part ways inside a branch with barriers', async () => {
        const body = 'if g.x == 0 { workgroupBarrier(); if l > 200 { return; } } o[i] = 1;';
        const error = await rejection(context.engine.kernel(kernelOver('o', body, { size: 256 })));
        expect(error).to.include({ code: 'unsupported' });
        expect(error.message).to.include('maxComputeInvocationsPerWorkgroup');
      });

      it('reads a uniform of more than 16 KiB', async () => {
        const wgsl = kernelOver('params: array<vec4u,2000>, o', 'o[i] = params[1999].w;');
        const { o } = await runOnce(context.engine, wgsl, { params: wordsOf(8000), o: wordsOf(1) }, { threads: 1 });
        expect(o).to.eql([7999]);
      });

      it('keeps a texture of two channels, whose others load as 0 and 1', async () => {
        const { engine } = context;
        const image = engine.texture({ width: 2, height: 1, format: 'rg32uint' });
        const store = `@group(0) @binding(0) var image: texture_storage_2d_array<rg32uint, write>;
        @compute @workgroup_size(1) fn main() { textureStore(image, vec2(0), 0, vec4(5, 6, 7, 8)); }`;
        (await engine.kernel(store)).dispatch({ image }, { threads: 1 });
        const declarations = '@group(1) @binding(0) var image: texture_2d<u32>;';
        const load = kernelOver('o: array<vec4u>', 'o[i] = textureLoad(image, id.xy, 0);', { declarations });
        const { o } = await runOnce(engine, load, { image, o: new Uint32Array(8) }, { threads: 2 });
        expect(o).to.eql([5, 6, 0, 1, 0, 0, 0, 1]);
        expect([...(await image.read())]).to.eql([5, 6, 0, 0]);
      });
    },
    ['webgpu'],
  );
});
