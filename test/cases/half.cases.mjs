// `enable f16;`. Where a result must be exact, every step of it fits in a half.
import { floats, range, sum, uints } from './data.mjs';
import { halfBits, halfValue, halves, toHalf } from './halves.mjs';

const main = (size, body) => `
  @compute @workgroup_size(${size})
  fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
    let i = id.x;
    ${body}
  }`;
/** Declares storage buffers in order. */
const source = (buffers, rest) =>
  `enable f16;\n${Object.entries(buffers)
    .map(([name, type], i) => `@group(0) @binding(${i}) var<storage, read_write> ${name}: ${type};`)
    .join('\n')}${rest}`;
const wholes = (count, seed, below) => [...uints(count, seed, below)];
const numbers = (bits) => Array.from(bits, halfValue);
/** No value that a case stores has these bits. */
const UNTOUCHED = 0x7bcd;
const untouched = (count) => new Uint16Array(count).fill(UNTOUCHED);

export default [
  {
    name: 'f16: maps an array of odd length, with more threads than elements',
    wgsl: source({ a: 'array<f16>', out: 'array<f16>' }, main(64, 'out[i] = a[i] * 0.5h + f16(arrayLength(&out));')),
    resources: () => ({ a: halves(wholes(101, 1, 500)), out: untouched(101) }),
    steps: [{ bind: ['a', 'out'], workgroups: 2 }],
    expect: ({ a }) => ({ out: halves(numbers(a).map((x) => x / 2 + 101)) }),
    beyondWebGpu: true,
  },
  {
    name: 'f16: cannot reach the padding after an array of odd length',
    wgsl: source(
      { a: 'array<f16>', pairs: 'array<vec2h>', plain: 'array<u32>', out: 'array<f32>' },
      main(
        1,
        `a[i + 3] = 7; a[i + 0x80000000] = 7; pairs[i + 1] = vec2h(7);
         out[0] = f32(a[i + 3]); out[1] = f32(a[i + 2]);
         out[2] = f32(arrayLength(&pairs)); out[3] = f32(arrayLength(&plain));`,
      ),
    ),
    resources: () => ({ a: halves([1, 2, 3]), pairs: untouched(3), plain: untouched(5), out: new Float32Array(4) }),
    steps: [{ bind: ['a', 'pairs', 'plain', 'out'], workgroups: 1 }],
    expect: ({ a, pairs }) => ({ a, pairs, out: Float32Array.of(0, 3, 1, 2) }),
    beyondWebGpu: true,
  },
  {
    name: 'f16: scatters halves from many workgroups, and leaves their neighbours alone',
    wgsl: source({ out: 'array<f16>', to: 'array<u32>' }, main(32, 'out[to[i]] = f16(i);')),
    resources: () => ({ out: untouched(701), to: Uint32Array.from(range(512), (i) => (i * 173) % 701) }),
    steps: [{ bind: ['out', 'to'], workgroups: 16 }],
    expect({ out, to }) {
      to.forEach((place, i) => (out[place] = halfBits(i)));
      return { out };
    },
  },
  {
    name: 'f16: sees its own stores, in place and over several dispatches',
    wgsl: source(
      { a: 'array<f16>', seen: 'array<f32>' },
      `fn bump(p: ptr<storage, f16, read_write>) { *p += 1; }
      ${main(16, 'for (var k = 0u; k < i % 4; k++) { bump(&a[i]); } a[i] = -a[i]; seen[i] = f32(a[i]);')}`,
    ),
    resources: () => ({ a: halves(range(48).map((i) => i + 10)), seen: new Float32Array(48) }),
    steps: [{ bind: ['a', 'seen'], workgroups: 3, repeat: 3 }],
    expect() {
      const values = range(48).map((i) => -(i + 10 + (i % 4)));
      return { a: halves(values), seen: Float32Array.from(values) };
    },
  },
  {
    name: 'f16: lays out structs with vectors, matrices and 32-bit members, and keeps their padding',
    wgsl: source(
      { items: 'array<Item>' },
      `struct Item { tag: f16, weight: f32, normal: vec3h, basis: mat2x3h, pair: vec2h, last: f16 }
      ${main(
        4,
        `let h = f16(i);
         items[i] = Item(h, f32(i) + 0.25, vec3h(1, 2, 3) + h, mat2x3h(1, 2, 3, 4, 5, 6), vec2(h, 9), 8);
         items[i].basis[i % 2][i % 3] = items[i].normal.z + f16(items[i].weight);`,
      )}`,
    ),
    resources: () => ({ items: untouched(8 * 20) }),
    steps: [{ bind: ['items'], workgroups: 2 }],
    expect({ items }) {
      for (const i of range(8)) {
        const put = (at, ...values) => items.set(halves(values), 20 * i + at);
        put(0, i);
        new Float32Array(items.buffer)[10 * i + 1] = i + 0.25;
        put(4, 1 + i, 2 + i, 3 + i);
        put(8, 1, 2, 3);
        put(12, 4, 5, 6);
        put(16, i, 9, 8);
        put(8 + 4 * (i % 2) + (i % 3), 2 * i + 3.25);
      }
      return { items };
    },
  },
  {
    name: 'f16: copies structs of six bytes that follow a header of two',
    wgsl: source(
      { a: 'List', out: 'List' },
      `struct Rgb { r: f16, rest: array<f16, 2> }
      struct List { scale: f16, colors: array<Rgb> }
      ${main(6, 'var color = a.colors[arrayLength(&a.colors) - 1 - i]; color.rest[i % 2] *= a.scale; out.colors[i] = color;')}`,
    ),
    resources: () => ({ a: halves([2, ...range(18)]), out: untouched(19) }),
    steps: [{ bind: ['a', 'out'], workgroups: 1 }],
    expect({ out }) {
      for (const i of range(6))
        out.set(halves(range(3).map((k) => (3 * (5 - i) + k) * (k === 1 + (i % 2) ? 2 : 1))), 1 + 3 * i);
      return { out };
    },
  },
  {
    name: 'f16: reads a uniform of ten bytes, and an override',
    wgsl: source(
      { out: 'array<vec2h>' },
      `struct Params { a: f16, b: f16, c: f16, d: f16, e: f16 }
      @group(1) @binding(0) var<uniform> params: Params;
      override gain: f16 = 1;
      ${main(4, 'out[i] = vec2(params.b, params.e) * gain + f16(i);')}`,
    ),
    resources: () => ({ params: halves([1, 2, 3, 4, 5]), out: untouched(8) }),
    steps: [{ bind: ['params', 'out'], workgroups: 1, constants: { gain: 2.5 } }],
    expect: () => ({ out: halves(range(4).flatMap((i) => [5 + i, 12.5 + i])) }),
  },
  {
    name: 'f16: multiplies matrices and vectors',
    wgsl: source(
      { m: 'mat4x4h', v: 'array<vec4h>' },
      main(8, 'v[i] = (transpose(m) * 0.5h + mat4x4h(mat4x4f())) * v[i] + dot(v[i], v[i]);'),
    ),
    resources: () => ({ m: halves(wholes(16, 2, 8)), v: halves(wholes(64, 3, 8)) }),
    steps: [{ bind: ['m', 'v'], workgroups: 2 }],
    expect({ m, v }) {
      const [matrix, all] = [numbers(m), numbers(v)];
      const component = (vector, row) => sum(vector.map((x, k) => (matrix[4 * row + k] / 2 + x) * x));
      return { v: halves(range(64).map((k) => component(all.slice(k - (k % 4), k - (k % 4) + 4), k % 4))) };
    },
  },
  {
    name: 'f16: shares halves through workgroup memory and through storage',
    wgsl: source(
      { a: 'array<f16>', totals: 'array<f16>' },
      `var<workgroup> tile: array<f16, 15>;
      var<private> bias = 0.5h;
      ${main(
        15,
        `a[i] += 1;
         storageBarrier();
         tile[l] = a[i - l + 14 - l] * f16(l % 2);
         workgroupBarrier();
         if (l == 0) { for (var k = 0; k < 15; k++) { bias += tile[k]; } totals[i / 15] = bias; }`,
      )}`,
    ),
    resources: () => ({ a: halves(wholes(45, 4, 40)), totals: untouched(3) }),
    steps: [{ bind: ['a', 'totals'], workgroups: 3 }],
    expect({ a }) {
      const values = numbers(a).map((x) => x + 1);
      const totals = range(3).map((group) => 0.5 + sum(range(15).map((l) => values[15 * group + 14 - l] * (l % 2))));
      return { a: halves(values), totals: halves(totals) };
    },
  },
  {
    name: 'f16: appends halves to a buffer that also holds signed and unsigned atomics',
    wgsl: source(
      { list: 'List' },
      `struct List { count: atomic<u32>, least: atomic<i32>, swapped: array<atomic<i32>, 1>, items: array<f16> }
      ${main(
        8,
        `if (i % 3 != 0) { list.items[atomicAdd(&list.count, 1u)] = 1.5; }
         atomicMin(&list.least, 5 - i32(i));
         if (i == 0) { while (!atomicCompareExchangeWeak(&list.swapped[i], 0, -2).exchanged) {} }`,
      )}`,
    ),
    resources: () => ({ list: new Uint16Array(6 + 13) }),
    steps: [{ bind: ['list'], workgroups: 2 }],
    expect({ list }) {
      new Int32Array(list.buffer, 0, 3).set([10, -10, -2]);
      return { list: list.fill(halfBits(1.5), 6, 16) };
    },
  },
  {
    name: 'f16: casts between halves and the bits of 32-bit types',
    wgsl: source(
      { a: 'array<vec4h>', bits: 'array<vec2u>', out: 'array<vec4h>' },
      main(
        8,
        `const one = bitcast<vec2h>(0x40003c00u);
         bits[i] = bitcast<vec2u>(a[i]);
         let swapped = bitcast<vec4h>(bitcast<vec2i>(a[i]).yx);
         out[i] = vec4(bitcast<vec2h>(bitcast<f32>(swapped.xy)), swapped.zw * one);`,
      ),
    ),
    resources: () => ({ a: halves(floats(32, 5, 1, 900)), bits: new Uint32Array(16), out: untouched(32) }),
    steps: [{ bind: ['a', 'bits', 'out'], workgroups: 1 }],
    expect: ({ a }) => ({
      bits: new Uint32Array(a.buffer),
      out: halves(range(32).map((k) => halfValue(a[k ^ 2]) * (k % 4 === 3 ? 2 : 1))),
    }),
  },
  {
    name: 'f16: converts to and from each other kind, and loses the digits that a half lacks',
    wgsl: source(
      { a: 'array<f32>', out: 'array<vec4f>', fits: 'array<u32>' },
      main(
        32,
        `let h = f16(a[i]);
         out[i] = vec4(f32(h), f32(i32(f16(i32(i) - 9) * 0.5)), f32(u32(f16(i) + 0.75)), f32(f16(bool(f16(i % 2)))));
         fits[i] = u32((bitcast<u32>(f32(h * h)) & 0x1fff) == 0 && (bitcast<u32>(f32(h)) & 0x1fff) == 0);`,
      ),
    ),
    resources: () => ({ a: floats(32, 6, 1, 2), out: new Float32Array(128), fits: new Uint32Array(32) }),
    steps: [{ bind: ['a', 'out', 'fits'], workgroups: 1 }],
    expect: ({ a, fits }) => ({
      out: Float32Array.from(range(32).flatMap((i) => [toHalf(a[i]), Math.trunc((i - 9) / 2), i, i % 2])),
      fits: fits.fill(1),
    }),
    // A device may round to either neighbour.
    tolerance: { out: 2 ** -10 },
  },
  {
    name: 'f16: splits and scales with modf, frexp and ldexp',
    wgsl: source(
      { a: 'array<vec2h>', out: 'array<array<vec2h, 4>>' },
      main(
        16,
        `let split = modf(a[i]);
         let parts = frexp(a[i]);
         out[i] = array(split.fract, split.whole, parts.fract, ldexp(parts.fract, parts.exp + 2));`,
      ),
    ),
    resources: () => ({ a: halves(floats(32, 7, 0.01, 300)), out: untouched(128) }),
    steps: [{ bind: ['a', 'out'], workgroups: 1 }],
    expect({ a }) {
      const forms = [(x) => x % 1, Math.trunc, (x) => x / 2 ** (Math.floor(Math.log2(x)) + 1), (x) => 4 * x];
      return {
        out: halves(range(16).flatMap((i) => forms.flatMap((form) => numbers(a.subarray(2 * i, 2 * i + 2)).map(form)))),
      };
    },
  },
  {
    name: 'f16: works out the numeric built-ins',
    wgsl: source(
      { a: 'array<f16>', out: 'array<array<vec4f, 2>>' },
      main(
        32,
        `let x = a[i];
         out[i] = array(
           vec4f(vec4(sqrt(x), sin(x), exp(-x), log2(x))),
           vec4f(vec4(1 / x, mix(x, 1, 0.25), length(vec2(x, 1)), smoothstep(0, 2, x))));`,
      ),
    ),
    resources: () => ({ a: halves(floats(32, 8, 0.5, 1.75)), out: new Float32Array(256) }),
    steps: [{ bind: ['a', 'out'], workgroups: 1 }],
    expect: ({ a }) => ({
      out: Float32Array.from(
        numbers(a).flatMap((x) => [
          ...[Math.sqrt(x), Math.sin(x), Math.exp(-x), Math.log2(x)],
          ...[1 / x, 0.75 * x + 0.25, Math.hypot(x, 1), (x / 2) ** 2 * (3 - x)],
        ]),
      ),
    }),
    // WGSL's widest bound among these, for a sine or a logarithm.
    tolerance: { out: 2 ** -7 },
  },
];
