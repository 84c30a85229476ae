import { expect } from 'chai';
import { simplify } from '../../../src/backends/webgpu/refusals.js';
import { exposeResources, generateShader } from '../../../src/backends/webgpu/wgsl/index.js';
import { splitCountedLoops } from '../../../src/ir/passes/split-counted-loops.js';
import { compileWgsl } from '../../../src/wgsl/index.js';
import { cases } from '../../cases/index.mjs';
import { useTint } from './dawn.mjs';

function kernel(body, declarations = '') {
  return `${declarations}
    @group(0) @binding(0) var<storage, read_write> out: array<u32>;
    @group(0) @binding(1) var<storage> counts: array<u32>;
    @group(0) @binding(2) var<uniform> pick: u32;
    @compute @workgroup_size(8)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) { ${body} }`;
}

async function print(source, options) {
  return generateShader(await exposeResources(compileWgsl(source, options))).code;
}

const CONSTANTS_THAT_WERE_VARIABLES = {
  'a zero divisor': 'let z = 0u; out[0] = id.x / z + id.x % z; out[1] = (id / vec3(z)).y;',
  'a shift by 40': 'let n = 40u; out[0] = (id.x << n) + (id.x >> n);',
  'crossed limits':
    'let lo = 9u; out[0] = clamp(id.x, lo, 2u); let e = 1.0; out[1] = u32(smoothstep(e, 1.0, f32(id.x)));',
  'bit fields past the word': 'let n = 30u; out[0] = extractBits(id.x, n, n) + insertBits(id.x, 1u, n, n);',
  'a huge exponent': 'let e = 500; out[0] = u32(ldexp(f32(id.x), e));',
  'indices out of range':
    'let i = 7; let m = -1; var a = array(1u, 2u); a[i] = id[i]; out[m] = a[m] + array(3u, 4u)[i];',
  overflow: 'let big = 3e38; let top = 2147483647; out[0] = u32(big * big) + u32(top + top) + u32(-(-top - 1));',
  'overflow through a vector': 'let big = 3e38; out[0] = u32((vec2(big, big).yx * vec2(big)).x + vec2(big)[1] * big);',
  'domain errors': 'let x = -2.0; out[0] = u32(sqrt(x) + log(x) + acos(x) + normalize(vec2(x + 2)).x);',
  'bad bits and halves': 'let n = 0x7fc00000u; let x = 1e9; out[0] = u32(bitcast<f32>(n)) + pack2x16float(vec2(x));',
};

const UNIFORM_THROUGH_A_CHECK = {
  'a buffer element': kernel('for (var i = 0u; i < counts[group.x]; i++) { workgroupBarrier(); }'),
  'a local array': kernel('var a: array<u32, 4>; a[pick] = 2u; if a[group.x] > 1 { workgroupBarrier(); }'),
  'a struct': kernel('let a = array(S(1), S(2)); if a[pick].n > 1 { workgroupBarrier(); }', 'struct S { n: u32 }'),
  'a uniform load': kernel(
    'tile[id.x] = 1; if workgroupUniformLoad(&tile[pick]) > 0 { workgroupBarrier(); }',
    'var<workgroup> tile: array<u32, 8>;',
  ),
  'a pointer argument': kernel(
    'var a: array<u32, 4>; bump(&a[pick]); if a[0] > 0 { storageBarrier(); } wait(&counts[pick]);',
    'fn bump(p: ptr<function, u32>) { *p += 1; } fn wait(p: ptr<storage, u32>) { if *p > 0 { storageBarrier(); } }',
  ),
  'a texel': kernel(
    'if textureLoad(image, group.xy, pick).x > 0 { workgroupBarrier(); }',
    '@group(1) @binding(0) var image: texture_2d<u32>;',
  ),
};

const AWKWARD = {
  'names of built-ins and of our own': kernel(
    'let select = min(); let v_1 = grid(select); var arrayLength = array(v_1, 2u); out[id.x] = arrayLength[id.y] + Δ + _1;',
    'fn min() -> u32 { return 1; } fn grid(all: u32) -> u32 { return all; } var<private> Δ: u32; var<private> _1 = 2u;',
  ),
  'structs that WGSL cannot name': kernel(
    `var m = modf(1.5); m = modf(f32(id.x)); let f = array(frexp(vec2f(id.xy)), frexp(vec2f(2)));
     let r = atomicCompareExchangeWeak(&cells[id.x], 0, 1); out[0] = u32(m.whole) + u32(f[pick].exp.x) + r.old_value;`,
    'var<workgroup> cells: array<atomic<u32>, 4>;',
  ),
  'the least i32': kernel('switch i32(id.x) { case -2147483648, default { out[0] = u32(i32(id.x) - -2147483648); } }'),
  'a continuing block that uses the body': kernel(
    'var i = 0u; loop { let p = &out[i]; let n = *p; if n > 3 { continue; } continuing { *p = n; i++; break if i > n; } }',
  ),
  'a counter that outlives its loop': kernel('var i = 0u; for (; i < pick; i++) { out[i] = 1; } out[0] = i;'),
  'loops whose condition is constant': kernel(
    'out[0] = find(); for (; true;) { if pick > 1 { return; } }',
    'fn find() -> u32 { var i = 0u; while true { i++; if i > pick { return i; } } return 0; }',
  ),
  'a long sum': kernel(`out[0] = ${Array(300).fill('id.x').join(' + ')};`),
};

describe('the WGSL that the WebGPU backend prints', () => {
  const tint = useTint();

  async function expectValid(source, options) {
    expect(await tint(source), 'the source').to.equal(undefined);
    expect(await tint(await print(source, options))).to.equal(undefined);
  }

  for (const [group, members] of Object.entries(cases)) {
    it(`is valid for the ${group} cases`, async () => {
      for (const { wgsl, steps } of members) {
        for (const { entryPoint, constants } of steps) await expectValid(wgsl, { entryPoint, constants });
      }
    });
  }

  for (const [name, body] of Object.entries(CONSTANTS_THAT_WERE_VARIABLES)) {
    it(`leaves to run time ${name}`, () => expectValid(kernel(body)));
  }

  for (const [name, source] of Object.entries(UNIFORM_THROUGH_A_CHECK)) {
    it(`keeps ${name} uniform`, () => expectValid(source));
  }

  for (const [name, source] of Object.entries(AWKWARD)) {
    it(`is valid with ${name}`, () => expectValid(source));
  }

  it('gives every variable an initialiser and every workgroup array a literal size', async () => {
    const declarations = 'override n = 4u; var<workgroup> tile: array<u32, n * 2>;';
    const code = await print(kernel('loop { var x: u32; x++; tile[x] = x; break; }', declarations), {
      constants: { n: 5 },
    });
    expect(code).to.match(/var x_\d+ = /);
    expect(code).to.include('array<u32, 10>').and.not.include('override');
  });

  it('keeps a counted loop as a for loop, which Tint can prove finite', async () => {
    expect(await print(kernel('for (var i = 0u; i < 4; i++) { out[i] = i; }'))).to.match(
      /for \(var (i_\d+) = 0u; ; \1 = \(\1 \+ 1u\)\) \{\s+if \(\1 < 4u\)/,
    );
  });

  it('gives a loop over an array a copy with no checks, and keeps its result uniform', async () => {
    const body = 'var sum = 0u; for (var k = 0u; k < pick; k++) { sum += counts[k]; } if sum > 0 { storageBarrier(); }';
    const { code } = generateShader(splitCountedLoops(compileWgsl(kernel(body))));
    expect(
      code
        .split('for (')
        .slice(1)
        .map((loop) => loop.includes('select(')),
    ).to.deep.equal([false, true]);
    expect(await tint(code)).to.equal(undefined);
  });

  it('refuses calls whose pointers would multiply without end', async () => {
    const levels = Array.from({ length: 12 }, (_, n) => n + 1);
    const declarations = levels.map(
      (n) => `struct S${n} { a: S${n - 1}, b: S${n - 1} }
        fn f${n}(p: ptr<private, S${n}>) { f${n - 1}(&p.a); f${n - 1}(&p.b); }`,
    );
    const base = 'alias S0 = u32; fn f0(p: ptr<private, S0>) { *p = 1; } var<private> tree: S12;';
    const error = await print(kernel('f12(&tree);', base + declarations.join('\n'))).catch((reason) => reason);
    expect(error).to.include({ code: 'limit' });
    expect(error.message).to.include('too many different pointers');
  });

  it("can be simplified so that a chain of else if stays within Tint's nesting, and stays uniform", async () => {
    const links = Array.from({ length: 100 }, (_, n) => `if group.x == ${n} && pick > 1 { workgroupBarrier(); }`);
    const program = compileWgsl(kernel(`${links.join(' else ')} workgroupBarrier();`));
    expect(await tint(generateShader(simplify(program)).code)).to.equal(undefined);
  });

  it('can be simplified so that only uniforms with the 16-byte layout remain uniforms', () => {
    const declarations = `struct One { n: u32 } struct Tight { a: One, b: u32 } struct Roomy { a: One, @align(16) b: u32 }
      @group(1) @binding(0) var<uniform> packed: array<u32, 4>;
      @group(1) @binding(1) var<uniform> tight: Tight;
      @group(1) @binding(2) var<uniform> roomy: array<Roomy, 2>;`;
    const { globals } = simplify(compileWgsl(kernel('out[0] = packed[0] + tight.b + roomy[0].b;', declarations)));
    expect(globals.slice(0, 3).map(({ type }) => type.space)).to.deep.equal(['storage', 'storage', 'uniform']);
  });
});
