import { expect } from 'chai';
import { createBackend } from '../../../src/backends/cpu/index.js';
import { emulateHalves } from '../../../src/backends/webgpu/halves/emulated-halves.js';
import { compileWithHalves, keepHalves } from '../../../src/backends/webgpu/halves/native-halves.js';
import { LOADERS } from '../../../src/core/device.js';
import { createEngine, DownlevelError } from '../../../src/index.js';
import { validateProgram } from '../../../src/ir/validate.js';
import { exposeResources, generateShader } from '../../../src/backends/webgpu/wgsl/index.js';
import { compileWgsl } from '../../../src/wgsl/index.js';
import { range } from '../../cases/data.mjs';
import cases from '../../cases/half.cases.mjs';
import { halfBits, halfValue, halves, toHalf } from '../../cases/halves.mjs';
import { runCase } from '../../cases/run-case.mjs';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { doctored, verdictsOf } from '../verify/support.mjs';
import { useTint } from '../webgpu/dawn.mjs';

const kernelOf = (type, body, declarations = '') => `enable f16; ${declarations}
  @group(0) @binding(0) var<storage, read_write> data: ${type};
  @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) { let i = id.x; ${body} }`;

describe('halves', () => {
  forEachBackend((backend) => {
    const context = useEngine({ backend });

    it('are rounded to the nearest, at and beside every tie', async () => {
      const ties = range(0x7bff).map((bits) => (halfValue(bits) + halfValue(bits + 1)) / 2);
      const given = Float32Array.from([
        0,
        -0,
        65504,
        ...ties.flatMap((x) => [x, -x, x * (1 + 2 ** -22), x * (1 - 2 ** -22)]),
      ]);
      const data = context.engine.buffer(given);
      const kernel = await context.engine.kernel(kernelOf('array<f32>', 'data[i] = f32(f16(data[i]));'));
      kernel.dispatch({ data }, { threads: given.length });
      const wrong = (await data.read()).findIndex((value, i) => !Object.is(value, toHalf(given[i])));
      expect(given[wrong]).to.equal(undefined);
    });

    it('are rounded after each operation, and overflow', async () => {
      const body = 'for (var k = 0; k < 3000; k++) { data[0] += 1; } data[1] = data[1] * 300 / 300;';
      const data = context.engine.buffer(halves([0, 300]));
      (await context.engine.kernel(kernelOf('vec2h', body))).dispatch({ data }, { threads: 1 });
      expect([...(await data.read())]).to.deep.equal([halfBits(2048), 0x7c00]);
    });

    it('may be given as a plain value', async () => {
      const declarations =
        'struct P { v: vec3h, n: f16, last: f16 } @group(0) @binding(1) var<uniform> p: P; @group(0) @binding(2) var<uniform> one: f16;';
      const kernel = await context.engine.kernel(kernelOf('vec3h', 'data = p.v * p.last + one;', declarations));
      const data = context.engine.buffer(new Uint16Array(3));
      kernel.dispatch({ data, p: { v: [1, 2, 3], n: 9, last: 0.5 }, one: 1 }, { threads: 1 });
      expect(await data.read()).to.deep.equal(halves([1.5, 2, 2.5]));
      expect(() => kernel.dispatch({ data, p: { v: [1, 2, 3], n: 9, last: 1 }, one: 'x' }, { threads: 1 })).to.throw(
        'a number',
      );
    });
  });

  describe('in a layout', () => {
    const context = useEngine({ backend: 'cpu' });
    const layoutOf = async (type, declarations) =>
      (await context.engine.kernel(kernelOf(type, '_ = &data;', declarations))).layout('data');

    it("have the sizes and alignments of WGSL's table", async () => {
      const table = {
        f16: [2, 2],
        vec2h: [4, 4],
        vec3h: [8, 6],
        vec4h: [8, 8],
        mat2x2h: [4, 8],
        mat3x2h: [4, 12],
        mat3x3h: [8, 24],
      };
      for (const [type, [align, size]] of Object.entries(table)) {
        const layout = await layoutOf('S', `struct S { a: f16, b: ${type}, c: f16 }`);
        expect([layout.offsetOf('b'), layout.offsetOf('c')], type).to.deep.equal([align, align + size]);
      }
    });

    it('pack and unpack, in an array of odd length', async () => {
      const layout = await layoutOf('array<S>', 'struct S { a: f16, rest: array<f16, 2> }');
      const bytes = layout.pack([{ a: 0.1, rest: [-2, 1e-7] }]);
      expect([layout.stride, layout.byteLength(3)]).to.deep.equal([6, 18]);
      expect(new Uint16Array(bytes.buffer)).to.deep.equal(halves([0.1, -2, 1e-7]));
      expect(layout.unpack(bytes)).to.deep.equal([{ a: toHalf(0.1), rest: [-2, toHalf(1e-7)] }]);
    });

    it('refuse an override that is too large', async () => {
      const source = kernelOf('f16', 'data = gain;', 'override gain: f16;');
      const error = await context.engine.kernel(source, { constants: { gain: 1e5 } }).catch((reason) => reason);
      expect(error.code).to.equal('argument');
    });
  });

  describe('once lowered', () => {
    const tint = useTint();

    for (const [name, lower] of Object.entries({
      'for a device that has them': keepHalves,
      'with rounding and atomics': emulateHalves,
    })) {
      it(`give valid IR and WGSL ${name}`, async () => {
        for (const { wgsl, steps } of cases) {
          const { program } = await lower(compileWgsl(wgsl, steps[0]));
          validateProgram(program);
          const { code } = generateShader(await exposeResources(program));
          expect(await tint(code), code).to.equal(undefined);
          expect(/\bf16\b/.test(code)).to.equal(lower === keepHalves);
        }
      });
    }
  });

  // SwiftShader has no halves, so under another name the reference is given what a device with them would be.
  describe('on a device that has them, and binds whole words', () => {
    const { webgpu } = LOADERS;
    async function standIn(hooks) {
      const backend = await createBackend(hooks);
      async function compile(program, options) {
        if (program.enablesHalves && program.source.includes('frexp'))
          throw new DownlevelError('unsupported', 'no frexp');
        return backend.compile(program, options);
      }
      return {
        ...backend,
        name: 'webgpu',
        compile: (program, options) => compileWithHalves(compile, program, options),
      };
    }
    before(() => (LOADERS.webgpu = async () => ({ createBackend: standIn })));
    after(() => (LOADERS.webgpu = webgpu));
    const context = useEngine({ backend: 'webgpu' });

    it('give the right answer to every case', async () => {
      for (const each of cases) expect(await runCase(context.engine, each), each.name).to.deep.equal([]);
    });

    it('are emulated only in a kernel that it refuses, which says so', async () => {
      const notesOn = async (body) => (await context.engine.kernel(kernelOf('vec2h', body))).explain().notes.join();
      expect(await notesOn('data = modf(data).fract;')).not.to.contain('refused');
      expect(await notesOn('data = frexp(data).fract;')).to.contain('refused');
    });
  });

  describe('in test mode', () => {
    it("are judged by f16's accuracy: exactly where nothing rounds, and else to the next half", async () => {
      const data = halves([1.5, 1.001, 3]);
      const right = halves([...data].map((bits) => halfValue(bits) ** 2));
      const verdictOn = verdictsOf({
        prelude: 'enable f16;',
        declarations: ['var<storage, read_write> data: array<f16>'],
        body: 'data[id.x] *= data[id.x];',
        before: { data },
        threads: 3,
      });
      const offBy = async (index, steps) =>
        (await verdictOn({ data: doctored(right, index, (x) => x + steps) })).failure;
      expect(await verdictOn({ data: right })).to.include({ checked: 3, failure: undefined });
      expect(await offBy(1, 1)).to.equal(undefined);
      expect(await offBy(1, 2)).to.include({ index: 1, path: 'data[1]', expected: halfValue(right[1]) });
      expect(await offBy(2, 1)).to.include({ index: 2, expected: 9 });
    });

    async function hazardsOf(source, contents, size) {
      const engine = await createEngine({ backend: 'wasm', verify: true });
      const hazards = [];
      engine.on('hazard', (hazard) => hazards.push(hazard));
      engine.on('error', () => {});
      (await engine.kernel(source)).dispatch({ data: engine.buffer(contents) }, size);
      await engine.finish().catch(() => {});
      engine.destroy();
      return hazards;
    }

    it('do not race with the other half of their word', async () => {
      expect(
        await hazardsOf(kernelOf('array<f16>', 'data[i] += 1;'), new Uint16Array(7), { threads: 7 }),
      ).to.deep.equal([]);
    });

    it('race with the same half, which is named', async () => {
      const [hazard] = await hazardsOf(kernelOf('array<f16>', 'data[4] = f16(i + 1);'), new Uint16Array(5), {
        threads: 2,
      });
      expect(hazard.kind).to.equal('race');
      expect(hazard.message).to.contain('data[4]');
    });

    it('warn of an overflow', async () => {
      const [hazard] = await hazardsOf(kernelOf('f16', 'data *= data;'), halves([300]), { threads: 1 });
      expect(hazard.kind).to.equal('infinity');
    });
  });
});
