import { expect } from 'chai';
import { typeName } from '../../../src/ir/types.js';
import { compileWgsl } from '../../../src/wgsl/index.js';
import { errorOf } from './errors.mjs';
import { openTint } from './tint.mjs';

function valueOf(expression, declarations = '', constants = {}) {
  const source = `${declarations}\n@compute @workgroup_size(1) fn main() { var x = ${expression}; }`;
  const [{ type, values }] = compileWgsl(source, { constants }).entry.body[0].args;
  return [typeName(type), ...values];
}

const VALUES = [
  ['7 / 2', 'i32', 3],
  ['-7 % 3', 'i32', -1],
  ['7 / 2.0', 'f32', 3.5],
  ['1--1', 'i32', 2],
  ['2 + 3 * 4 - 6 / 2 - 1', 'i32', 10],
  ['9007199254740993 - 9007199254740992', 'i32', 1],
  ['(1 << 62) >> 61', 'i32', 2],
  ['-9 >> 1', 'i32', -5],
  ['~0x100000000 & 0x100000003', 'i32', 3],
  ['(16777216.0 + 1) - 16777216', 'f32', 1],
  ['(16777216f + 1) - 16777216', 'f32', 0],
  ['1e300 / 1e299', 'f32', 10],
  ['0.1', 'f32', Math.fround(0.1)],
  ['0x1.8p1', 'f32', 3],
  ['0x.1p-145f', 'f32', 2 ** -149],
  ['0x1f', 'i32', 31],
  ['0x1.f', 'f32', 1.9375],
  ['0u - 1', 'u32', 2 ** 32 - 1],
  ['65536i * 65537', 'i32', 65536],
  ['u32(-1i)', 'u32', 2 ** 32 - 1],
  ['i32(-3.9)', 'i32', -3],
  ['i32(1e20)', 'i32', 2 ** 31 - 1],
  ['i32(1e20f)', 'i32', 2 ** 31 - 128],
  ['bool(0.5)', 'bool', 1],
  ['bitcast<u32>(1.0)', 'u32', 0x3f800000],
  ['bitcast<u32>(-2)', 'u32', 2 ** 32 - 2],
  ['false && 1 / 0 == 0', 'bool', 0],
  ['false || 2 > 1', 'bool', 1],
  ['select(1, 2.5, true)', 'f32', 2.5],
  ['abs(-4294967296) / 65536', 'i32', 65536],
  ['sign(-5) * clamp(9, 0, 4)', 'i32', -4],
  ['round(vec3(0.5, 1.5, -2.5))', 'vec3<f32>', 0, 2, -2],
  ['vec4(vec2(1, 2), 3, 4u).wzx', 'vec3<u32>', 4, 3, 1],
  ['vec3()', 'vec3<i32>', 0, 0, 0],
  ['10 - vec2(1, 2)', 'vec2<i32>', 9, 8],
  ['mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10)', 'vec3<f32>', 41, 52, 63],
  ['vec3(1, 10, 100) * mat2x3(1, 2, 3, 4, 5, 6)', 'vec2<f32>', 321, 654],
  ['transpose(mat2x3(1, 2, 3, 4, 5, 6))[2]', 'vec2<f32>', 3, 6],
  ['determinant(mat2x2(1, 2, 3, 4))', 'f32', -2],
  ['cross(vec3(1, 0, 0), vec3(0, 1, 0))', 'vec3<f32>', 0, 0, 1],
  ['length(vec2(3, 4))', 'f32', 5],
  ['array(array(1, 2), array(3, 4.5))[1][1]', 'f32', 4.5],
  ['array<vec2u, 1000>()[999]', 'vec2<u32>', 0, 0],
  ['array(array<i32, 2>(), array(5, 6))[1][0]', 'i32', 5],
  ['modf(-2.25).fract', 'f32', -0.25],
  ['frexp(vec2(12.0, 1e300)).exp', 'vec2<i32>', 4, 997],
  ['ldexp(0.75, 4)', 'f32', 12],
  ['firstLeadingBit(vec2(-1, 256))', 'vec2<i32>', -1, 8],
  ['extractBits(0xf0, 4, 4)', 'i32', -1],
  ['pack4x8unorm(vec4(1, 0, 0, 1))', 'u32', 0xff0000ff],
  ['unpack2x16float(0xc0003c00)', 'vec2<f32>', 1, -2],
];

describe('const-expressions', () => {
  for (const [expression, ...expected] of VALUES) {
    it(expression, () => expect(valueOf(expression)).to.deep.equal(expected));
  }

  it('Tint finds the same values', async () => {
    const tint = await openTint();
    for (const [expression, type, ...values] of VALUES) {
      const source = `const x: ${type} = ${expression}; const_assert all(x == ${type}(${values}));`;
      expect(await tint.verdict(source), expression).to.equal(undefined);
    }
    tint.close();
  });
});

describe('overrides', () => {
  const declarations = `
    @id(7) override width: u32;
    override area = width * width;
    override gain = 0.5;
    override on = false;
    override spare: i32;`;
  const failure = (constants, body = '_ = area;') =>
    errorOf('argument', `${declarations}\n@compute @workgroup_size(1) fn main() { ${body} }`, { constants });

  it('are set by name or by id, and flow into other overrides', () => {
    expect(valueOf('area', declarations, { width: 3 })).to.deep.equal(['u32', 9]);
    expect(valueOf('area', declarations, { 7: 4 })).to.deep.equal(['u32', 16]);
    expect(valueOf('area', declarations, { width: 3, area: 5 })).to.deep.equal(['u32', 5]);
  });

  it('keep their own value unless given one', () => {
    expect(valueOf('gain', declarations, { gain: undefined })).to.deep.equal(['f32', 0.5]);
    expect(valueOf('gain', declarations, { gain: 0.1 })).to.deep.equal(['f32', Math.fround(0.1)]);
    for (const on of [true, 2]) expect(valueOf('on', declarations, { on })).to.deep.equal(['bool', 1]);
  });

  it('size workgroups and workgroup arrays', () => {
    const source = `override n = 2u; var<workgroup> a: array<f32, n * 3>;
      @compute @workgroup_size(n, 4) fn main() { a[10] = 1; }`;
    const { workgroupSize, globals } = compileWgsl(source, { constants: { n: 8 } });
    expect(workgroupSize).to.deep.equal([8, 4, 1]);
    expect(typeName(globals[0].type.target)).to.equal('array<f32, 24>');
    expect(errorOf('compile', source).message).to.contain('index 10 is out of bounds');
    expect(errorOf('compile', source, { constants: { n: 0 } }).message).to.contain('at least');
  });

  it('reject a missing, unknown or unrepresentable value', () => {
    expect(failure({}).message).to.contain("2:21: the override 'width' needs a value");
    expect(failure({ width: 1, wdith: 2 }).message).to.equal(
      "'wdith' is not an override; the module has width, area, gain, on, spare",
    );
    for (const width of [-1, 1.5, 2 ** 32, NaN]) expect(failure({ width }).message).to.contain(`cannot hold ${width}`);
    expect(failure({ gain: 1e39 }, '').message).to.contain("has type 'f32'");
    expect(failure({ width: '3' }).message).to.contain('a number or a boolean');
    expect(failure({ width: 3, 7: 3 }).message).to.contain('both by name and by id');
  });

  it('report an error in the source before one in the values', () => {
    expect(errorOf('compile', 'override n: u32; @compute @workgroup_size(n) fn main() {\nm = 1; }').line).to.equal(2);
  });

  it('take nothing from Object.prototype', () => {
    expect(valueOf('constructor', 'override constructor = 3;')).to.deep.equal(['i32', 3]);
    expect(failure(JSON.parse('{ "__proto__": 1 }'), '').message).to.contain("'__proto__' is not an override");
  });
});
