import { expect } from 'chai';
import { floats, range } from '../../cases/data.mjs';
import { halves } from '../../cases/halves.mjs';
import { forEachBackend, useEngine } from '../../support/backends.mjs';

const EXPRESSIONS = [
  ...['x + y', 'x - y', 'x * y', 'x / y', 'x % y', 'x * y + x * 0.1', '(x + y) - x', 'fma(x, y, x)', 'mix(x, y, 0.3)'],
  ...[
    'x * 1e-5',
    'x * y * 1e-4',
    'f16(f32(x) * 1e-6)',
    'f16(i * 37)',
    'floor(x * y)',
    'fract(x * y)',
    'step(x * y, 1)',
  ],
  ...['sqrt(abs(x))', 'inverseSqrt(abs(x))', 'exp(x)', 'exp2(x)', 'log(abs(x))', 'pow(abs(x), y)', 'degrees(x)'],
  ...['sin(x)', 'cos(x)', 'tan(x)', 'atan2(x, y)', 'asin(x / 4)', 'sinh(x)', 'tanh(x)', 'asinh(x)', 'ldexp(x, -3)'],
  ...['dot(vec3(x, y, 1), vec3(y, x, x))', 'length(vec2(x, y))', 'normalize(vec2(x, y)).x', 'smoothstep(-3, 3, x)'],
  ...[
    'cross(vec3(x, y, 1), vec3(y, 2, x)).z',
    'determinant(mat2x2(x, y, 1, x))',
    '(mat2x2(x, y, y, 2) * vec2(x, y)).y',
  ],
];
const COUNT = 1024;

describe('test mode and halves', () => {
  forEachBackend((backend) => {
    const context = useEngine({ backend, verify: true });

    it("raises no false alarm over f16's operations", async () => {
      const { engine } = context;
      const kernel = await engine.kernel(`enable f16;
        @group(0) @binding(0) var<storage> pairs: array<vec2h>;
        @group(0) @binding(1) var<storage, read_write> out: array<array<f16, ${EXPRESSIONS.length}>>;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
          let i = id.x; let x = pairs[i].x; let y = pairs[i].y;
          out[i] = array(${EXPRESSIONS.join(',\n')});
        }`);
      const pairs = engine.buffer(halves(floats(2 * COUNT, 1, -3, 3)));
      const out = engine.buffer(new Uint16Array(COUNT * EXPRESSIONS.length));
      kernel.dispatch({ pairs, out }, { threads: COUNT });
      await engine.finish();
      expect((await out.read()).some(Boolean)).to.equal(true);
    });
  });
});

describe('an infinity or a NaN among halves', () => {
  forEachBackend((backend) => {
    const context = useEngine({ backend });
    const ONE = 0x3c00;

    async function run(type, body, bits) {
      const kernel = await context.engine.kernel(`enable f16;
        @group(0) @binding(0) var<storage, read_write> data: array<${type}>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { let i = id.x; ${body} }`);
      const data = context.engine.buffer(Uint16Array.from(bits));
      kernel.dispatch({ data }, { threads: bits.length / 2 });
      return [...(await data.read())];
    }

    it('leaves the other half of its word alone when a result overflows', async () => {
      const given = halves([300, 1, 1, -300]);
      const [, second, third] = await run('f16', 'data[3 * i] *= 300;', [...given]);
      expect([second, third]).to.deep.equal([ONE, ONE]);
      expect((await run('vec2h', 'data[i].x *= 300; data[i] = data[i].yx;', [...given]))[0]).to.equal(ONE);
    });

    it('survives a copy, and so does its neighbour', async () => {
      const swapped = await run('vec2h', 'data[i] = data[i].yx;', [ONE, 0xfc00, 0x7c00, ONE, ONE, 0x7e00]);
      expect(swapped.toSpliced(4, 1)).to.deep.equal([0xfc00, ONE, ONE, 0x7c00, ONE]);
      expect(swapped[4] & 0x7fff).to.be.above(0x7c00);
    });
  });
});

describe('halves on webgl2', () => {
  forEachBackend(
    (backend) => {
      const context = useEngine({ backend });

      async function explain(type, body) {
        const kernel = await context.engine.kernel(`enable f16;
          @group(0) @binding(0) var<storage, read_write> data: array<${type}>;
          @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { let i = id.x; ${body} }`);
        const data = context.engine.buffer(halves(range(4000)));
        kernel.dispatch({ data }, { threads: 1000 });
        await data.read();
        return kernel.explain().passes;
      }

      it('take one pass for whole words, with mediump arithmetic', async () => {
        const passes = await explain('vec4h', 'data[i] = data[i] * data[i] + 1;');
        expect(passes).to.have.lengthOf(1);
        expect(passes[0].code).to.contain('mediump float');
      });

      it('take one more for single halves, and no points', async () => {
        const passes = await explain('f16', 'data[i] += 1;');
        expect(passes).to.have.lengthOf(2);
        expect(passes.map(({ code }) => code).join()).not.to.contain('gl_PointSize');
      });

      it('merge single halves into a range of a buffer, and leave what is around it', async () => {
        const kernel = await context.engine.kernel(`enable f16;
          @group(0) @binding(0) var<storage, read_write> data: array<f16>;
          @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] *= -1; }`);
        const data = context.engine.buffer(halves(range(2000)));
        kernel.dispatch({ data: data.range(768, 1404) }, { threads: 1000 });
        expect(await data.read()).to.deep.equal(halves(range(2000).map((i) => (i >= 384 && i < 1086 ? -i : i))));
      });

      it('leave f32 arithmetic beside them at highp', async () => {
        const [{ code }] = await explain('vec2h', 'data[i] = vec2h(vec2f(data[i]) * 1.0001 + 0.25);');
        expect(code).not.to.contain('mediump');
      });
    },
    ['webgl2'],
  );
});
