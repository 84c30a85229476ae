// WGSL's operators, conversions and packing, above all where GLSL or JavaScript differ.
import { range, uints } from './data.mjs';

const INT_MIN = -(2 ** 31);
const INT_MAX = 2 ** 31 - 1;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Every ordered pair of one value from each list. */
const pairs = (lefts, rights) => lefts.flatMap((left) => rights.map((right) => [left, right]));

/** Splits a flat array into rows of `width`. */
const rows = (flat, width) => range(flat.length / width).map((i) => [...flat.slice(i * width, (i + 1) * width)]);

/** The low 32 bits of a BigInt. */
const low32 = (value) => Number(BigInt.asUintN(32, value));

/** A word's 32 binary digits, most significant first. */
const binary = (word) => (word >>> 0).toString(2).padStart(32, '0');

const EDGE_INTEGERS = [0, 1, -1, 2, -2, 7, -7, 46341, 65536, 16777217, -123456789, INT_MAX, INT_MIN];

export default [
  {
    name: 'computes a u32 hash exactly',
    wgsl: `
      @group(0) @binding(0) var<storage, read_write> values: array<u32>;
      fn hash(key: u32) -> u32 {
        var h = key * 0x9e3779b1u + 0x7f4a7c15u;
        h = (h ^ (h >> ((h >> 29u) + 11u))) * 0xd35a2d97u;
        h = (h ^ (h << 7u)) * 0xa54ff53bu;
        return h ^ (h >> 16u);
      }
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&values)) { values[id.x] = hash(values[id.x] ^ hash(id.x)); }
      }`,
    resources: () => ({ values: uints(2003, 1) }),
    steps: [{ bind: ['values'], workgroups: 32 }],
    expect({ values }) {
      const hash = (key) => {
        let h = Math.imul(key, 0x9e3779b1) + 0x7f4a7c15;
        h = Math.imul(h ^ (h >>> ((h >>> 29) + 11)), 0xd35a2d97);
        h = Math.imul(h ^ (h << 7), 0xa54ff53b);
        return h ^ (h >>> 16);
      };
      return { values: values.map((value, i) => hash(value ^ hash(i))) };
    },
  },
  {
    name: 'wraps integer arithmetic at 32 bits, and compares the wrapped results',
    wgsl: `
      struct Result { signed: vec4i, unsigned: vec3u, magnitude: i32, comparisons: vec4u }
      @group(0) @binding(0) var<storage, read> operands: array<vec2i>;
      @group(0) @binding(1) var<storage, read_write> results: array<Result>;
      @compute @workgroup_size(13)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let a = operands[id.x].x;
        let b = operands[id.x].y;
        let u = u32(a);
        let v = u32(b);
        results[id.x] = Result(
          vec4i(a + b, a - b, a * b, -a),
          vec3u(u + v, u - v, u * v),
          abs(a),
          vec4u(vec4((a < b), (u < v), (u + v < u), (u - v > 100u))));
      }`,
    resources: () => ({
      operands: Int32Array.from(pairs(EDGE_INTEGERS, EDGE_INTEGERS).flat()),
      results: new Uint32Array(169 * 12),
    }),
    steps: [{ bind: ['operands', 'results'], workgroups: 13 }],
    expect: ({ operands }) => ({
      results: Uint32Array.from(
        rows(operands, 2).flatMap(([left, right]) => {
          const [a, b, u, v] = [left, right, left >>> 0, right >>> 0].map(BigInt);
          const wrapped = [a + b, a - b, a * b, -a, u + v, u - v, u * v, a < 0 ? -a : a].map(low32);
          return [...wrapped, a < b, u < v, low32(u + v) < u, low32(u - v) > 100];
        }),
      ),
    }),
  },
  {
    name: 'divides integers towards zero, with defined results for a zero divisor and INT_MIN / -1',
    wgsl: `
      struct Result { scalars: vec4u, quotients: vec2i, remainders: vec2i }
      @group(0) @binding(0) var<storage, read> operands: array<vec2i>;
      @group(0) @binding(1) var<storage, read_write> results: array<Result>;
      @compute @workgroup_size(13)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let pair = operands[id.x];
        let a = pair.x;
        let b = pair.y;
        results[id.x] = Result(
          vec4u(u32(a / b), u32(a % b), u32(a) / u32(b), u32(a) % u32(b)), pair / pair.yx, pair % pair.yx);
      }`,
    resources: () => ({
      operands: Int32Array.from(pairs(EDGE_INTEGERS, EDGE_INTEGERS).flat()),
      results: new Int32Array(169 * 8),
    }),
    steps: [{ bind: ['operands', 'results'], workgroups: 13 }],
    expect({ operands }) {
      const special = (a, b) => b === 0 || (a === INT_MIN && b === -1);
      const quotient = (a, b) => (special(a, b) ? a : Math.trunc(a / b));
      const remainder = (a, b) => (special(a, b) ? 0 : a % b);
      return {
        results: Int32Array.from(
          rows(operands, 2).flatMap(([a, b]) => [
            quotient(a, b),
            remainder(a, b),
            quotient(a >>> 0, b >>> 0),
            remainder(a >>> 0, b >>> 0),
            quotient(a, b),
            quotient(b, a),
            remainder(a, b),
            remainder(b, a),
          ]),
        ),
      };
    },
  },
  {
    name: 'takes run-time shift counts modulo 32',
    wgsl: `
      @group(0) @binding(0) var<storage, read> operands: array<vec2u>;
      @group(0) @binding(1) var<storage, read_write> results: array<vec4u>;
      @compute @workgroup_size(13)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let value = operands[id.x].x;
        let count = operands[id.x].y;
        results[id.x] = vec4u(value << count, value >> count, u32(i32(value) << count), u32(i32(value) >> count));
      }`,
    resources: () => ({
      operands: Uint32Array.from(pairs(EDGE_INTEGERS, [0, 1, 13, 31, 32, 33, 63, 64, 100, 2 ** 32 - 1]).flat()),
      results: new Uint32Array(130 * 4),
    }),
    steps: [{ bind: ['operands', 'results'], workgroups: 10 }],
    expect: ({ operands }) => ({
      results: Uint32Array.from(
        rows(operands, 2).flatMap(([value, count]) => {
          const by = count % 32;
          return [value << by, value >>> by, value << by, value >> by];
        }),
      ),
    }),
  },
  {
    name: 'truncates and saturates when converting floats to integers',
    wgsl: `
      @group(0) @binding(0) var<storage, read> input: array<f32>;
      @group(0) @binding(1) var<storage, read_write> asInt: array<i32>;
      @group(0) @binding(2) var<storage, read_write> asUint: array<u32>;
      @compute @workgroup_size(15)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        asInt[id.x] = i32(input[id.x]);
        asUint[id.x] = u32(input[id.x]);
      }`,
    resources: () => ({
      input: Float32Array.of(
        0,
        0.99,
        -0.99,
        3.9,
        -3.9,
        16777216,
        2147483520,
        2 ** 31,
        INT_MIN,
        3e9,
        -3e9,
        4294967040,
        2 ** 32,
        1e30,
        -1e30,
      ),
      asInt: new Int32Array(15),
      asUint: new Uint32Array(15),
    }),
    steps: [{ bind: ['input', 'asInt', 'asUint'], workgroups: 1 }],
    // WGSL saturates at the largest integer of the type that an f32 can hold too: 2^31 - 128 and 2^32 - 256.
    expect: ({ input }) => ({
      asInt: Int32Array.from(input, (value) => clamp(Math.trunc(value), INT_MIN, 2 ** 31 - 128)),
      asUint: Uint32Array.from(input, (value) => clamp(Math.trunc(value), 0, 2 ** 32 - 256)),
    }),
  },
  {
    name: 'rounds halves to even, beside floor, ceil, trunc, fract and sign',
    wgsl: `
      struct Result { nearest: f32, down: f32, up: f32, inwards: f32, fraction: f32, direction: f32 }
      @group(0) @binding(0) var<storage, read> input: array<f32>;
      @group(0) @binding(1) var<storage, read_write> results: array<Result>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= arrayLength(&input)) { return; }
        let x = input[id.x];
        results[id.x] = Result(round(x), floor(x), ceil(x), trunc(x), fract(x), sign(x));
      }`,
    resources: () => ({
      input: Float32Array.of(...range(41).map((i) => i / 4 - 5), 0.5 - 2 ** -25, 4194304.5, -4194305.5, 8388609),
      results: new Float32Array(45 * 6),
    }),
    steps: [{ bind: ['input', 'results'], workgroups: 1 }],
    expect({ input }) {
      const halfToEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
      const operations = [halfToEven, Math.floor, Math.ceil, Math.trunc, (x) => x - Math.floor(x), Math.sign];
      return { results: Float32Array.from([...input].flatMap((x) => operations.map((operation) => operation(x)))) };
    },
  },
  {
    name: 'gives a float remainder the sign of the dividend',
    wgsl: `
      @group(0) @binding(0) var<storage, read> operands: array<vec2f>;
      @group(0) @binding(1) var<storage, read_write> results: array<vec4f>;
      @compute @workgroup_size(6)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let x = operands[id.x].x;
        let y = operands[id.x].y;
        var assigned = x;
        assigned %= 2.0;
        results[id.x] = vec4f(x % y, vec2f(x, -x) % y, assigned);
      }`,
    // No quotient is near a whole number, so an inexact division still truncates the same way.
    resources: () => ({
      operands: Float32Array.from(pairs([5.125, -5.125, 0.375, -0.375, 100.625, -100.625], [1, -1, 1.5, -2.75]).flat()),
      results: new Float32Array(24 * 4),
    }),
    steps: [{ bind: ['operands', 'results'], workgroups: 4 }],
    expect: ({ operands }) => ({
      results: Float32Array.from(rows(operands, 2).flatMap(([x, y]) => [x % y, x % y, -x % y, x % 2])),
    }),
  },
  {
    name: 'counts, finds, reverses, extracts and inserts bits',
    wgsl: `
      struct Result { counts: vec4u, firsts: vec3u, fromSigned: i32, fields: vec2u, whole: u32, nothing: u32 }
      @group(0) @binding(0) var<storage, read> input: array<u32>;
      @group(0) @binding(1) var<storage, read_write> results: array<Result>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= arrayLength(&input)) { return; }
        let x = input[id.x];
        let offset = id.x % 35u;  // offset + count may pass bit 32, and is then clamped
        let count = id.x % 37u;
        results[id.x] = Result(
          vec4u(countOneBits(x), countLeadingZeros(x), countTrailingZeros(x), reverseBits(x)),
          vec3u(firstLeadingBit(x), u32(firstLeadingBit(i32(x))), firstTrailingBit(x)),
          extractBits(i32(x), offset, count),
          vec2u(extractBits(x, offset, count), insertBits(x, ~id.x, offset, count)),
          extractBits(x, 0u, 32u),
          insertBits(x, 0xffffffffu, offset, 0u));
      }`,
    resources: () => ({
      input: Uint32Array.of(...EDGE_INTEGERS, ...uints(1282, 2).map((value, i) => (value >>> (i % 3)) << (i % 11))),
      results: new Uint32Array(1295 * 12),
    }),
    steps: [{ bind: ['input', 'results'], workgroups: 21 }],
    expect: ({ input }) => ({
      results: Uint32Array.from(
        [...input].flatMap((x, i) => {
          const digits = [...binary(x)].reverse(); // digits[k] is bit k
          const offset = Math.min(i % 35, 32);
          const count = Math.min(i % 37, 32 - offset);
          const field = BigInt(x) >> BigInt(offset);
          const inserted = [...digits];
          inserted.splice(offset, count, ...[...binary(~i)].reverse().slice(0, count));
          return [
            digits.filter((digit) => digit === '1').length,
            31 - digits.lastIndexOf('1'),
            x === 0 ? 32 : digits.indexOf('1'),
            parseInt(digits.join(''), 2),
            digits.lastIndexOf('1'),
            digits.lastIndexOf(digits[31] === '1' ? '0' : '1'),
            digits.indexOf('1'),
            low32(BigInt.asIntN(count, field)),
            low32(BigInt.asUintN(count, field)),
            parseInt(inserted.reverse().join(''), 2),
            x,
            x,
          ];
        }),
      ),
    }),
  },
  {
    name: 'packs floats into normalised integers and halves',
    wgsl: `
      struct Packed { unorm8: u32, snorm8: u32, unorm16: u32, snorm16: u32, halves: u32 }
      @group(0) @binding(0) var<storage, read> input: array<vec4f>;
      @group(0) @binding(1) var<storage, read_write> results: array<Packed>;
      @compute @workgroup_size(32)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= arrayLength(&input)) { return; }
        let v = input[id.x];
        results[id.x] = Packed(
          pack4x8unorm(v), pack4x8snorm(v), pack2x16unorm(v.xy), pack2x16snorm(v.zw), pack2x16float(v.xw));
      }`,
    // Odd multiples of 1/32 in (-1.25, 1.25): each is exact as a half, and none scales to a tie.
    resources: () => ({
      input: Float32Array.from(uints(75 * 4, 3, 40), (value) => (2 * value - 39) / 32),
      results: new Uint32Array(75 * 5),
    }),
    steps: [{ bind: ['input', 'results'], workgroups: 3 }],
    expect({ input }) {
      const unorm = (largest) => (x) => Math.round(clamp(x, 0, 1) * largest);
      const snorm = (largest) => (x) => Math.round(clamp(x, -1, 1) * largest);
      const half = (x) => {
        const exponent = Math.floor(Math.log2(Math.abs(x)));
        return (x < 0 ? 0x8000 : 0) + (exponent + 15) * 1024 + (Math.abs(x) / 2 ** exponent - 1) * 1024;
      };
      const word = (Lanes, values, encode) => new Uint32Array(Lanes.from(values, encode).buffer)[0];
      return {
        results: Uint32Array.from(
          rows(input, 4).flatMap(([x, y, z, w]) => [
            word(Uint8Array, [x, y, z, w], unorm(255)),
            word(Int8Array, [x, y, z, w], snorm(127)),
            word(Uint16Array, [x, y], unorm(65535)),
            word(Int16Array, [z, w], snorm(32767)),
            word(Uint16Array, [x, w], half),
          ]),
        ),
      };
    },
  },
  {
    name: 'unpacks normalised integers and halves',
    wgsl: `
      struct Unpacked { unorm8: vec4f, snorm8: vec4f, unorm16: vec2f, snorm16: vec2f }
      @group(0) @binding(0) var<storage, read> input: array<u32>;
      @group(0) @binding(1) var<storage, read_write> results: array<Unpacked>;
      @group(0) @binding(2) var<storage, read_write> halves: array<vec2f>;
      @compute @workgroup_size(32)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= arrayLength(&input)) { return; }
        let x = input[id.x];
        results[id.x] = Unpacked(unpack4x8unorm(x), unpack4x8snorm(x), unpack2x16unorm(x), unpack2x16snorm(x));
        // The masks keep both exponents away from subnormals and infinities.
        halves[id.x] = unpack2x16float((x | 0x04000400u) & 0xf7fff7ffu);
      }`,
    resources: () => ({
      input: Uint32Array.of(0, 0xffffffff, 0x80808080, 0x80007fff, 0x7f81ff01, ...uints(70, 4)),
      results: new Float32Array(75 * 12),
      halves: new Float32Array(75 * 2),
    }),
    steps: [{ bind: ['input', 'results', 'halves'], workgroups: 3 }],
    expect({ input }) {
      const lanes = (Lanes, word) => [...new Lanes(Uint32Array.of(word).buffer)];
      const formats = [
        [Uint8Array, 255],
        [Int8Array, 127],
        [Uint16Array, 65535],
        [Int16Array, 32767],
      ];
      const unpack = (word) => formats.flatMap(([Lanes, top]) => lanes(Lanes, word).map((n) => Math.max(n / top, -1)));
      const half = (h) => (h >> 15 ? -1 : 1) * 2 ** (((h >> 10) & 31) - 15) * (1 + (h & 1023) / 1024);
      return {
        results: Float32Array.from([...input].flatMap(unpack)),
        halves: Float32Array.from(new Uint16Array(input.buffer), (bits) => half((bits | 0x0400) & 0xf7ff)),
      };
    },
    tolerance: { results: 2.5e-7 },
  },
];
