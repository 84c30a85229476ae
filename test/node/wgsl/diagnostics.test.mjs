import { expect } from 'chai';
import { compileWgsl } from '../../../src/wgsl/index.js';
import { errorOf } from './errors.mjs';
import { inMain, MAIN } from './programs.mjs';

const firstLine = ({ message }) => message.split('\n')[0].replace(/^\d+:\d+: /, '');

describe('diagnostics', () => {
  it('show the line, with carets under the fault', () => {
    const error = errorOf('compile', 'fn f() {\n\tlet a = 1u + 2i;\n}');
    expect(error).to.include({ line: 2, column: 10 });
    expect(error.message).to.equal("2:10: '+' cannot be applied to (u32, i32)\n\tlet a = 1u + 2i;\n\t        ^^^^^^^");
  });

  it('give the same place whatever the line ending, with or without a byte-order mark', () => {
    for (const ending of ['\n', '\r\n', '\r', '\u2028']) {
      for (const mark of ['', '\uFEFF']) {
        const source = mark + ['// größe', 'const größe = 1;', 'const b = größe + c;'].join(ending);
        expect(errorOf('compile', source)).to.include({ line: 3, column: 19 });
      }
    }
  });

  for (const [fragment, message] of [
    ['let a = 1 }', "expected ';', found '}'"],
    ['let a =\u00a01;', 'invalid character U+00A0'],
    ['let a = 007;', 'a whole number cannot have a leading zero'],
    ['let filter = 1;', "'filter' is a reserved word"],
    ['let a = id & 1 == 0;', "mixing '&' and '==' needs parentheses"],
    ['let a: u32 = 1.5f;', "expected 'u32', found 'f32'"],
    ['let a = id + -1;', "-1 does not fit in 'u32'"],
    ['let a = tile[4];', "index 4 is out of bounds for 'array<u32, 4>'"],
    ['let a = Pair().c;', "'Pair' has no member 'c'"],
    ['input[0] = 1;', 'this variable is read-only'],
    ['let a = dpdx(1.0);', "'dpdx' cannot be used in a compute shader"],
    ['if id > 0 { workgroupBarrier(); }', "'workgroupBarrier' needs uniform control flow"],
    [
      'fn sync() { storageBarrier(); } § if id > 0 { sync(); }',
      "'storageBarrier' needs uniform control flow, but 'main' calls 'sync' non-uniformly",
    ],
  ]) {
    it(message, () => expect(firstLine(errorOf('compile', inMain(fragment)))).to.equal(message));
  }

  it('reject a source that is not a string', () => {
    expect(errorOf('argument', new Uint8Array(4)).message).to.contain('must be a string');
  });
});

describe('entry points', () => {
  const source = `
    @group(0) @binding(1) var<uniform> late: f32;
    @group(0) @binding(0) var<storage, read_write> out: f32;
    @group(0) @binding(2) var sky: texture_cube<f32>;
    @compute @workgroup_size(1) fn first() { outer(); _ = late; }
    @compute @workgroup_size(2, 3) fn second() {}
    @fragment fn paint() { _ = sky; }
    fn outer() { inner(); }
    fn inner() { out = 1; }`;
  const names = (list) => list.map(({ name }) => name);

  it('bring only what they use', () => {
    const first = compileWgsl(source, { entryPoint: 'first' });
    expect(names(first.functions)).to.deep.equal(['inner', 'outer']);
    expect(names(first.globals)).to.deep.equal(['late', 'out']);
    expect(first.unusedBindings).to.deep.equal(['sky']);
    const second = compileWgsl(source, { entryPoint: 'second' });
    expect(second).to.deep.include({ workgroupSize: [2, 3, 1], globals: [], unusedBindings: ['late', 'out', 'sky'] });
  });

  it('must be named unless there is exactly one', () => {
    expect(errorOf('argument', source).message).to.equal("set 'entryPoint' to one of 'first', 'second'");
    expect(errorOf('argument', source, { entryPoint: 'paint' }).message).to.equal(
      "the module has no compute entry point named 'paint'; it has 'first', 'second'",
    );
    expect(errorOf('argument', '').message).to.equal('the module has no compute entry point');
  });
});

describe('features that are not supported', () => {
  const binding = '@group(0) @binding(0)';
  for (const [feature, directive, declaration, use] of [
    ['subgroupAdd', 'enable subgroups;', 'fn a() { _ = subgroupAdd(1); }', 'a();'],
    ['texture_cube', '', `${binding} var a: texture_cube<f32>;`, '_ = a;'],
    ['texture_depth_2d', '', `${binding} var a: texture_depth_2d;`, '_ = a;'],
    ['texture_multisampled_2d', '', `${binding} var a: texture_multisampled_2d<f32>;`, '_ = a;'],
    ['texture_external', '', `${binding} var a: texture_external;`, '_ = a;'],
    ['sampler_comparison', '', `${binding} var a: sampler_comparison;`, '_ = a;'],
    ['r8unorm', '', `${binding} var a: texture_storage_2d<r8unorm, write>;`, '_ = a;'],
    ['immediate', '', 'var<immediate> a: u32;', '_ = a;'],
    ['buffer', '', `${binding} var<storage> a: buffer;`, '_ = bufferLength(&a);'],
  ]) {
    it(`names ${feature} and its line, only where the entry point uses it`, () => {
      const source = `${directive}\n${declaration}\n@compute @workgroup_size(1) fn other() { ${use} }\n${MAIN}`;
      const error = errorOf('unsupported', source, { entryPoint: 'other' });
      expect(firstLine(error)).to.contain(`'${feature}'`);
      expect(error.line).to.equal(2);
      expect(compileWgsl(source, { entryPoint: 'main' }).entry.name).to.equal('main');
    });
  }
});
