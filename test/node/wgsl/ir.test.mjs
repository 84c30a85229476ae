import { expect } from 'chai';
import { printFunction, printProgram } from '../../../src/ir/print.js';
import { validateProgram } from '../../../src/ir/validate.js';
import { compileWgsl } from '../../../src/wgsl/index.js';
import { inMain } from './programs.mjs';

const unindent = (text) => text.replace(/^\n/, '').replace(/^ {6}/gm, '');
const bodyOf = (fragment) => printFunction(compileWgsl(inMain(fragment)).entry);

describe('the IR as text', () => {
  it('shows variables, functions and loops', () => {
    const program = compileWgsl(`
      @group(0) @binding(1) var<storage, read_write> out: array<u32>;
      var<private> step = 1u + 1;
      fn twice(x: u32) -> u32 { return x * step; }
      @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {
        for (var i = 0u; i < 4; i++) { out[id.x] = twice(i); }
      }`);
    expect(printProgram(program)).to.equal(
      unindent(`
      @group(0) @binding(1) out: ptr<storage, array<u32>, read_write>
      step: ptr<private, u32> = u32(2)
      fn twice(%x: u32) -> u32
        %1: u32 = load step
        %2: u32 = * %x, %1
        return %2
      @workgroup_size(8, 1, 1) fn main()
        %i: ptr<function, u32> = variable u32(0)
        loop
          body:
            %1: u32 = load %i
            %2: bool = < %1, u32(4)
            if %2
              else:
                break
            %3: u32 = extract @global_invocation_id, u32(0)
            %4: ptr<storage, u32, read_write> = access out, %3
            %5: u32 = load %i
            %6: u32 = call twice %5
            store %4, %6
          continuing:
            %7: u32 = load %i
            %8: u32 = + %7, u32(1)
            store %i, %8`),
    );
  });

  it('shows that `||` skips its right side', () => {
    expect(bodyOf('_ = id == 0 || seed == 1;')).to.equal(
      unindent(`
      fn main()
        %1: bool = == @local_invocation_index, u32(0)
        %either: ptr<function, bool> = variable %1
        if %1
          else:
            %2: u32 = load seed
            %3: bool = == %2, u32(1)
            store %either, %3
        %4: bool = load %either`),
    );
  });

  it('shows that a `let` is its value, and that unreachable code is dropped', () => {
    expect(bodyOf('let zero = 0u; switch id / zero { case 1, default { return; seed = 1; } } seed = 2;')).to.equal(
      unindent(`
      fn main()
        %1: u32 = / @local_invocation_index, u32(0)
        switch %1
          case 1, default:
            return`),
    );
  });
});

describe('the IR validator', () => {
  const breaking = (fragment, damage) => {
    const program = compileWgsl(inMain(fragment));
    damage(program.entry.body, program);
    return () => validateProgram(program);
  };

  it('finds a value that is used before it is made, or outside its block', () => {
    expect(breaking('seed = id + 1;', (body) => body.reverse())).to.throw("line 14: a 'compute' is not visible");
    expect(breaking('if true { seed = id + 1; }', (body) => body.push(body[0].accept.pop()))).to.throw('not visible');
  });

  it('finds types that do not agree', () => {
    expect(breaking('seed = id + 1;', ([sum]) => (sum.operation = '<'))).to.throw('wrong type');
    expect(breaking('seed = 1; _ = f32(id);', (body) => (body[0].args[1].values = [-1]))).to.throw('not of kind u32');
    expect(breaking('let a = f32(id); seed = 1;', ([a, store]) => (store.args[1] = a))).to.throw("types of 'store'");
  });

  it('finds a jump that is out of place', () => {
    expect(breaking('loop { break; }', (body) => body.push(body[0].body.pop()))).to.throw("'break' is out of place");
    expect(breaking('seed = 1; return;', (body) => body.reverse())).to.throw("'return' is out of place");
  });

  it('finds a variable or a function that the program does not list', () => {
    expect(breaking('seed = 1;', (_, { globals }) => globals.pop())).to.throw("a 'global' is not visible");
    expect(breaking('fn f() {} § f();', (_, { functions }) => functions.pop())).to.throw('callee must be listed');
  });
});
