import { expect } from 'chai';
import { random, range } from '../../cases/data.mjs';
import { forEachWasmMode, run } from './support.mjs';

const COUNT = 2000;
const ULP = 2 ** -23;
const SPECIAL = [0, -0, 1, -1, Infinity, -Infinity, NaN];

const between = (low, high) => (next) => low + next() * (high - low);
const anySize = (low, high) => (next) => 2 ** between(low, high)(next);
const eitherSign = (draw) => (next) => draw(next) * (next() < 0.5 ? -1 : 1);
const WIDE = eitherSign(anySize(-30, 127));

/** By name: the true function, its inputs, and an error to allow beside 4 ULP. WGSL allows far more for most. */
const FUNCTIONS = {
  exp: [Math.exp, between(-110, 90)],
  exp2: [(x) => 2 ** x, between(-155, 130)],
  log: [Math.log, anySize(-149, 127)],
  log2: [Math.log2, anySize(-2, 2)],
  sin: [Math.sin, between(-10_000, 10_000), ULP],
  cos: [Math.cos, between(-7, 7), ULP],
  tan: [Math.tan, between(-1.5, 1.5)],
  asin: [Math.asin, between(-1, 1)],
  acos: [Math.acos, between(-1, 1)],
  atan: [Math.atan, WIDE],
  sinh: [Math.sinh, eitherSign(anySize(-20, 6))],
  cosh: [Math.cosh, between(-88, 88)],
  tanh: [Math.tanh, WIDE],
  asinh: [Math.asinh, WIDE],
  acosh: [Math.acosh, (next) => 1 + anySize(-23, 127)(next)],
  atanh: [Math.atanh, between(-1, 1)],
  inverseSqrt: [(x) => 1 / Math.sqrt(x), anySize(-120, 120)],
};

describe('wasm: transcendental functions', () => {
  forEachWasmMode(
    (context) => {
      for (const [name, [exact, draw, slack = 2 ** -149]] of Object.entries(FUNCTIONS)) {
        it(`keeps ${name} within 4 ULP, and gives the usual infinities and NaNs`, async () => {
          const next = random(1);
          const out = Float32Array.from([...SPECIAL, ...range(COUNT).map(() => draw(next))]);
          const wgsl = `
            @group(0) @binding(0) var<storage, read_write> out: array<f32>;
            @compute @workgroup_size(64)
            fn main(@builtin(global_invocation_id) id: vec3u) { out[id.x] = ${name}(out[id.x]); }`;
          const results = await run(context.engine, wgsl, { out }, { threads: out.length });
          const wrong = results.flatMap((result, i) => {
            const truth = exact(out[i]);
            const close = Math.abs(result - truth) <= 4 * ULP * Math.abs(Math.fround(truth)) + slack;
            const right = Number.isFinite(Math.fround(truth)) ? close : Object.is(result, Math.fround(truth));
            return right ? [] : `${name}(${out[i]}) is ${truth}, not ${result}`;
          });
          expect(wrong.slice(0, 3)).to.eql([]);
        });
      }
    },
    ['scalar', 'simd'],
  );
});
