// Real shader compilers fuse, regroup and approximate. None of that may get past the bounds, nor the bounds be so
// wide that little is judged.
import { expect } from 'chai';
import { floats, uints } from '../../cases/data.mjs';
import { forEachBackend, useEngine } from '../../support/backends.mjs';

const KERNELS = 6;
const EXPRESSIONS = 24;
const COUNT = 256;
const LEAVES = ['x', 'y', 'z', 'whole', 'tenths', 'scale', 'C', 'C'];
const CONSTANTS = ['0.1', '0.5', '1.0', '3.0', '3.3', '32.0', '-0.7', '1000.0'];
/** `A` stands for any expression, and `C` for a constant. */
const FORMS = [
  ...Array(4).fill(['(A + A)', '(A - A)', '(A * A)']).flat(),
  ...['(A / A)', '(A % A)', '((A - C) * C)', '(A + C - C)', '(A * C + C)', '(A / C)', '-(A)', 'fma(A, A, A)'],
  ...['min(A, A)', 'max(A, A)', 'clamp(A, -1.0, 2.0)', 'mix(A, A, A)', 'smoothstep(-1.0, 2.0, A)', 'step(A, A)'],
  ...['select(A, A, (A < A))', 'f32(i32(A))', 'sqrt(abs(A))', 'inverseSqrt(abs(A))', 'log(abs(A))', 'log2(abs(A))'],
  ...['pow(abs(A), A)', 'atan2(A, A)', 'asin(fract(A))', 'acos(fract(A))', 'atanh(fract(A))', 'acosh(abs(A) + 1)'],
  ...['dot(vec3(A, A, A), vec3(x, y, z))', 'length(vec2(A, A))', 'normalize(vec2(A, A)).x', 'quantizeToF16(A)'],
  ...'abs floor ceil round trunc fract sign sin cos tan atan exp exp2 sinh cosh tanh asinh degrees radians'
    .split(' ')
    .map((name) => `${name}(A)`),
];

function kernelOf(seed) {
  const rolls = uints(20_000, seed, 1 << 20).values();
  const pick = (choices) => choices[rolls.next().value % choices.length];
  // An expression's first leaf is no constant, so that none is worked out, and perhaps refused, at compile time.
  const expression = (depth, varies) => {
    let place = 0;
    const form = depth && pick([0, 1, 1, 1]) ? pick(FORMS) : varies ? pick(LEAVES.slice(0, -2)) : pick(LEAVES);
    return form.replace(/\bA\b|\bC\b/g, (hole) => (hole === 'C' ? pick(CONSTANTS) : expression(depth - 1, !place++)));
  };
  const lines = Array.from({ length: EXPRESSIONS }, (_, k) => `output[id.x][${k}] = ${expression(3, true)};`);
  return `
    @group(0) @binding(0) var<uniform> scale: f32;
    @group(0) @binding(1) var<storage, read> input: array<vec4f>;
    @group(0) @binding(2) var<storage, read_write> output: array<array<f32, ${EXPRESSIONS}>>;
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      let x = input[id.x].x;
      let y = input[id.x].y;
      let z = input[id.x].z * 50;
      let whole = f32(id.x);
      let tenths = input[id.x].w;
      ${lines.join('\n')}
    }`;
}

describe('test mode on generated float expressions', () => {
  forEachBackend(
    (backend) => {
      const context = useEngine({ backend, verify: true });

      for (let seed = 1; seed <= KERNELS; seed++) {
        it(`raises no alarm, and judges most values, with seed ${seed}`, async () => {
          const { engine } = context;
          const verdicts = [];
          const stops = [engine.on('verdict', ({ verdict }) => verdicts.push(verdict)), engine.on('hazard', () => {})];
          const values = floats(4 * COUNT, seed, -2, 2).map((value, i) => (i % 4 === 3 ? (i >> 2) / 10 - 5 : value));
          const bindings = { scale: 0.3, input: engine.buffer(values), output: engine.buffer(4 * COUNT * EXPRESSIONS) };
          (await engine.kernel(kernelOf(seed))).dispatch(bindings, { threads: COUNT });
          await engine.finish().finally(() => stops.forEach((stop) => stop()));
          expect(verdicts[0].checked).to.be.above(0.6 * COUNT * EXPRESSIONS);
        });
      }
    },
    ['webgpu', 'webgl2'],
  );
});
