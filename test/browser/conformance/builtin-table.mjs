// An expression for every operator and built-in, with the inputs on which WGSL defines it and the accuracy it asks.
//
// An entry is `{ wgsl, kinds, inputs, result, error }`. In `wgsl`, `a` to `d` are vec4s whose kinds (f, i or u) are the
// letters of `kinds`, each drawn from the matching domain of `inputs`. It gives a vec4 of the kind `result`.
// `error(expected)` is how far a float may be from the truth. Without it, the result is exact.

const ULP = 2 ** -23;
const ulps =
  (count, floor = 0) =>
  (expected) =>
    count * ULP * Math.abs(expected) + floor;
const within = (error) => () => error;

const domain = (edges, draw) => ({ edges, draw });
const between = (low, high, ...edges) => domain([low, high, ...edges], (next) => low + next() * (high - low));
const whole = (low, high) => domain([low, high, 0, 1], (next) => low + Math.floor(next() * (high - low + 1)));
const spread = (low, high) => domain([1, 2, 0.5, 2 ** low, 2 ** high], (next) => 2 ** (low + next() * (high - low)));

const WORDS = domain(
  [0, 1, 2, 7, 31, 32, 0xffff, 2 ** 24 + 1, 2 ** 31 - 1, 2 ** 31, -7, -1],
  (next) => Math.floor(next() * 2 ** 32) >> Math.floor(next() * 24),
);
const BIT_COUNTS = domain([0, 1, 8, 31, 32, 33, 2 ** 32 - 1], (next) => Math.floor(next() * 36));
const FLOATS = domain(
  [0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 2 ** 23 - 0.5, 1e12, -1e-12],
  (next) => (next() - 0.5) * 2 ** (next() * 24 - 6),
);
const NONZERO = domain([1, -1, 3, 0.1], (next) => (next() < 0.5 ? -1 : 1) * 2 ** (next() * 20 - 10));
/** Short sums of their products are exact, so the order of a formula's operations does not matter. */
const QUARTERS = domain([0, 1, -1], (next) => Math.floor(next() * 33) / 4 - 4);
const SMALL = between(-4, 4, 1, -1);
const UNIT = between(-1, 1, 0, 0.5, -0.5);
/** No multiple of 255, 127, 65535 or 32767 of these is near a tie. */
const TO_PACK = domain([0, 1, -1, 2, -2], (next) => (2 * Math.floor(next() * 20) - 19) / 16);
/** Two finite halves that are not denormal. */
const HALF_PAIRS = domain(
  [0, 0x3c00bc00, 0x7bff0400],
  (next) => (Math.floor(next() * 2 ** 32) | 0x04000400) & 0xf7fff7ff,
);

const entry = (wgsl, kinds, inputs, result = kinds[0], error) => ({ wgsl, kinds, inputs, result, error });

/** Applies `form` to three components as vectors, and to the fourth as scalars. */
function eachWay(form, count) {
  const args = (part) => [...'abcd'].slice(0, count).map((name) => `${name}.${part}`);
  return `vec4(${form(...args('xyz'))}, ${form(...args('w'))})`;
}
const call = (name, count) => eachWay((...args) => `${name}(${args.join(', ')})`, count);
const infix = (operator) => eachWay((a, b) => `(${a} ${operator} ${b})`, 2);
const float = (name, inputs, error) => entry(call(name, inputs.length), 'f'.repeat(inputs.length), inputs, 'f', error);
const comparisons = (kind, inputs) =>
  ['==', '!=', '<', '<=', '>', '>='].map((operator) =>
    entry(`vec4u(${infix(operator)})`, kind + kind, [inputs, inputs], 'u'),
  );

function integers(kind) {
  const of = (wgsl, kinds = kind + kind, inputs = [...kinds].map(() => WORDS)) => entry(wgsl, kinds, inputs, kind);
  const counts = ['countLeadingZeros', 'countOneBits', 'countTrailingZeros', 'firstLeadingBit', 'firstTrailingBit'];
  return [
    ...['+', '-', '*', '/', '%', '&', '|', '^'].map((operator) => of(infix(operator))),
    ...['<<', '>>'].map((operator) => of(infix(operator), `${kind}u`)),
    ...[...counts, 'abs', 'reverseBits', '~'].map((name) => of(call(name, 1), kind)),
    ...['min', 'max'].map((name) => of(call(name, 2))),
    ...comparisons(kind, WORDS),
    of('vec4(a.xy / b.x, a.z % b.zw)'),
    of('clamp(a, min(b, c), max(b, c))', kind.repeat(3)),
    of('vec4(dot(a, b), dot(a.xyz, b.xyz), dot(a.xy, b.xy), 0)'),
    of('vec4(extractBits(a.xyz, b.x, c.x), extractBits(a.w, b.w, c.w))', `${kind}uu`, [WORDS, BIT_COUNTS, BIT_COUNTS]),
    of('vec4(insertBits(a.xyz, d.xyz, b.x, c.x), insertBits(a.w, d.w, b.w, c.w))', `${kind}uu${kind}`, [
      WORDS,
      BIT_COUNTS,
      BIT_COUNTS,
      WORDS,
    ]),
    entry('vec4f(a)', kind, [WORDS], 'f', ulps(0.5)),
    entry('vec4u(vec4<bool>(a))', kind, [WORDS], 'u'),
  ];
}

const MATRIX = 'mat4x4f(a, b, c, d)';
const quarters = (wgsl, count = 4) => entry(wgsl, 'f'.repeat(count), Array(count).fill(QUARTERS));
const packs = (names, kind, inputs) =>
  names.map((name) => entry(`vec4u(${name}(a${name.includes('2x') ? '.xy' : ''}))`, kind, [inputs], 'u'));

export const BUILTIN_GROUPS = {
  'unsigned integers': integers('u'),
  'signed integers': [...integers('i'), ...['-', 'sign'].map((name) => entry(call(name, 1), 'i', [WORDS]))],
  booleans: [
    ...['&', '|', '==', '!='].map((operator) =>
      entry(`vec4u((a > b) ${operator} (c > d))`, 'uuuu', Array(4).fill(WORDS)),
    ),
    entry('vec4u(vec4(any(a > b), all(a > b), any(a.xy > b.xy), !all(a.x > b.x)))', 'uu', [WORDS, WORDS]),
    entry('vec4u(!(a > b))', 'uu', [WORDS, WORDS]),
    entry('select(a, b, c > d) ^ select(a, b, c.x > d.x)', 'uuuu', Array(4).fill(WORDS)),
    entry('vec4f(a > b) + select(a, b, a < b)', 'ff', [QUARTERS, QUARTERS]),
  ],
  'float arithmetic': [
    ...['+', '-', '*'].map((operator) => entry(infix(operator), 'ff', [FLOATS, FLOATS], 'f', ulps(1))),
    entry(infix('/'), 'ff', [FLOATS, NONZERO], 'f', ulps(2.5)),
    // An odd number of eighths is never a multiple of a quarter, where the remainder jumps.
    entry('(a * 8 + 0.125) % (abs(b) + 0.25) * sign(c)', 'fff', [QUARTERS, QUARTERS, QUARTERS]),
    ...comparisons('f', FLOATS),
    ...['-', 'abs', 'ceil', 'floor', 'round', 'saturate', 'sign', 'trunc'].map((name) => float(name, [FLOATS])),
    ...['min', 'max', 'step'].map((name) => float(name, [FLOATS, FLOATS])),
    entry('clamp(a, min(b, c), max(b, c))', 'fff', [FLOATS, FLOATS, FLOATS]),
    float('fract', [FLOATS], ulps(1)),
    float('fma', [QUARTERS, QUARTERS, QUARTERS]),
    float('mix', [QUARTERS, QUARTERS, QUARTERS]),
    quarters('mix(a, b, c.x)', 3),
    float('smoothstep', [between(-2, -0.5), between(0.5, 2), SMALL], within(20 * ULP)),
    ...['degrees', 'radians'].map((name) => float(name, [FLOATS], ulps(3))),
    entry('vec4(modf(a.xy).fract, modf(a.z).whole, modf(a.w).fract)', 'f', [FLOATS]),
    entry('vec4(frexp(a.xyz).fract, frexp(a.w).fract)', 'f', [FLOATS]),
    entry('vec4(frexp(a.xyz).exp, frexp(a.w).exp)', 'f', [FLOATS], 'i'),
    entry(call('ldexp', 2), 'fi', [NONZERO, whole(-100, 100)]),
    float('quantizeToF16', [between(0.001, 65504, 1, 0.1)], (expected) => expected * 2 ** -10),
    entry('vec4i(a)', 'f', [FLOATS], 'i'),
    entry('vec4u(a)', 'f', [FLOATS], 'u'),
    entry('bitcast<vec4i>(a)', 'f', [NONZERO], 'i'),
  ],
  'powers and angles': [
    float('sqrt', [spread(-100, 100)], ulps(4.5)),
    float('inverseSqrt', [spread(-100, 100)], ulps(2)),
    ...['exp', 'exp2'].map((name) => float(name, [between(-20, 20, 0, 1)], ulps(43))),
    ...['log', 'log2'].map((name) => float(name, [spread(-100, 100)], ulps(3, 2 ** -21))),
    float('pow', [spread(-4, 4), SMALL], ulps(100)),
    ...['sin', 'cos'].map((name) => float(name, [between(-3.14159, 3.14159, 0)], within(2 ** -11))),
    float('tan', [between(-1.3, 1.3, 0)], (expected) => 2 ** -11 * (1 + Math.abs(expected)) * Math.hypot(1, expected)),
    ...['asin', 'acos'].map((name) => float(name, [UNIT], ulps(4096, 6.8e-5))),
    float('atan', [FLOATS], ulps(4096)),
    float('atan2', [NONZERO, NONZERO], ulps(4096)),
    ...['sinh', 'cosh'].map((name) => float(name, [between(-10, 10, 0)], ulps(25, 5 * ULP))),
    float('tanh', [between(-30, 30, 0, 0.001)], within(1e-5)),
    float('asinh', [between(-2, 1000, 0)], ulps(3, 60 * ULP)),
    float('acosh', [between(1.1, 1000)], ulps(3, 12 * ULP)),
    float('atanh', [between(-0.99, 0.99, 0)], ulps(3, 6 * ULP)),
  ],
  'vectors and matrices': [
    quarters('vec4(dot(a, b), cross(a.xyz, b.xyz))', 2),
    entry(
      'vec4(length(a), length(a.x), distance(a.xyz, b.xyz), distance(a.x, b.x))',
      'ff',
      [QUARTERS, QUARTERS],
      'f',
      ulps(4.5),
    ),
    entry('normalize(a)', 'f', [NONZERO], 'f', ulps(10)),
    quarters('faceForward(a, b, c)', 3),
    quarters('reflect(a, b)', 2),
    entry('refract(a, b, c.x)', 'fff', [QUARTERS, QUARTERS, QUARTERS], 'f', ulps(10, 0.01)),
    quarters(
      `vec4(determinant(${MATRIX}), determinant(mat3x3f(a.xyz, b.xyz, c.xyz)), determinant(mat2x2f(a.xy, b.xy)), 0)`,
    ),
    quarters(`${MATRIX} * a + b * ${MATRIX}`),
    quarters('(mat3x4f(a, b, c) * mat2x3f(d.xyz, a.wzy))[1]'),
    quarters('vec4(transpose(mat3x2f(a.xy, a.zw, b.xy))[1], (c.xy * mat3x2f(a.xy, a.zw, b.xy)).z)'),
    quarters(`(${MATRIX} * a.x - b.y * transpose(${MATRIX}) + ${MATRIX})[u32(abs(c.x)) % 4]`),
  ],
  packing: [
    ...packs(['pack4x8snorm', 'pack4x8unorm', 'pack2x16snorm', 'pack2x16unorm'], 'f', TO_PACK),
    ...packs(['pack2x16float'], 'f', QUARTERS),
    ...packs(['pack4xI8', 'pack4xI8Clamp'], 'i', WORDS),
    ...packs(['pack4xU8', 'pack4xU8Clamp'], 'u', WORDS),
    ...['snorm', 'unorm'].map((name) => entry(`unpack4x8${name}(a.x)`, 'u', [WORDS], 'f', ulps(3))),
    entry('vec4(unpack2x16snorm(a.x), unpack2x16unorm(a.y))', 'u', [WORDS], 'f', ulps(3)),
    entry('vec4(unpack2x16float(a.x), unpack2x16float(a.y))', 'u', [HALF_PAIRS], 'f'),
    entry('unpack4xI8(a.x)', 'u', [WORDS], 'i'),
    entry('unpack4xU8(a.x)', 'u', [WORDS]),
    entry('vec4(u32(dot4I8Packed(a.x, b.x)), dot4U8Packed(a.y, b.y), 0, 0)', 'uu', [WORDS, WORDS]),
  ],
};
