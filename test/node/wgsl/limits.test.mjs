import { expect } from 'chai';
import { compileWgsl } from '../../../src/wgsl/index.js';
import { errorOf } from './errors.mjs';
import { inMain, inModule, MAIN } from './programs.mjs';

const repeat = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');
const nest = (count, open, middle, close = '') => open.repeat(count) + middle + close.repeat(count);
const MANY = 10_000;

describe("the compiler's limits", () => {
  for (const [name, source] of Object.entries({
    'a source over 4 MB': () => MAIN + ' '.repeat(2 ** 22),
    'a source over 4 MB once encoded': () => `${MAIN}//${'変'.repeat(1.5e6)}`,
    parentheses: () => inMain(`_ = ${nest(MANY, '(', '1', ')')};`),
    'prefix operators': () => inMain(`_ = ${nest(MANY, '!', 'true')};`),
    'calls in calls': () => inMain(`_ = ${nest(MANY, 'abs(', '1', ')')};`),
    swizzles: () => inMain(`_ = group${'.xy'.repeat(MANY)};`),
    templates: () => inMain(`var a: ${nest(MANY, 'array<', 'f32', ', 1>')};`),
    blocks: () => inMain(nest(MANY, '{', '', '}')),
    'else-if chains': () => inMain(nest(MANY, 'if true {} else ', '{}')),
    'types by alias': () => inModule(`alias A0 = f32;${repeat(MANY, (i) => `alias A${i + 1} = array<A${i}, 1>;`)}`),
    'types by inference': () => inMain(`let a0 = id;${repeat(MANY, (i) => `let a${i + 1} = array(a${i});`)}`),
    'structs that double': () =>
      inModule(`alias S0 = f32;${repeat(99, (i) => `struct S${i + 1} { a: S${i}, b: S${i} }`)}`),
    'constants that double': () =>
      inModule(`const c0 = 1;${repeat(99, (i) => `const c${i + 1} = array(c${i}, c${i});`)}`),
    'many large constants': () => inModule(repeat(999, (i) => `const c${i} = array(array<f32, 200000>());`)),
    'a huge variable': () => inMain('var a: array<vec4f, 1000000>;'),
    'a huge type': () => inModule('alias A = array<array<f32, 100000>, 100000>;'),
    'deep calls': () => inMain(`fn g0() {} ${repeat(MANY, (i) => `fn g${i + 1}() { g${i}(); }`)} § g${MANY}();`),
    'calls that double': () =>
      inMain(`fn g0() {} ${repeat(40, (i) => `fn g${i + 1}() { g${i}(); g${i}(); }`)} § g40();`),
  })) {
    it(`stop ${name}`, () => expect(errorOf('limit', source()).message).to.contain('over the limit of'));
  }

  it('stop at the first of a million zeros', () => expect(errorOf('compile', '0'.repeat(1e6)).column).to.equal(1));

  for (const [name, source] of Object.entries({
    'a long sum': () => inMain(`seed = id${' + id * 2'.repeat(MANY)};`),
    'a long conjunction': () => inMain(`if limit > 0${' && limit > 1'.repeat(MANY)} { workgroupBarrier(); }`),
    'a long chain of constants, last first': () =>
      inModule(`${repeat(MANY, (i) => `const c${i} = c${i + 1};`)} const c${MANY} = 1;`),
    'a large table used many times': () =>
      inMain(`const t = array(${'1,'.repeat(MANY)}); ${'_ = t[id];'.repeat(MANY)}`),
    'many variables and many exits': () =>
      inMain(
        `${repeat(4000, (i) => `var v${i} = 0;`)} loop { ${repeat(4000, (i) => `if id > 0 { v${i} = 1; break; }`)} } workgroupBarrier();`,
      ),
    'many variables and many exits, where only the full analysis finds the barrier uniform': () =>
      inMain(
        `${repeat(4000, (i) => `var v${i} = 0;`)} if v0 == 0 { workgroupBarrier(); } loop { ${repeat(4000, (i) => `if id > 0 { v${i} = 1; break; }`)} }`,
      ),
    'nested comments': () => nest(MANY, '/*', '', '*/') + MAIN,
    'the deepest expression in the deepest statement': () =>
      inMain(
        nest(126, 'while limit > 0 {', `workgroupBarrier(); _ = ${nest(254, 'abs(1 + 2 * ', 'limit', ')')};`, '}'),
      ),
  })) {
    it(`allow ${name}`, () => expect(compileWgsl(source()).entry.name).to.equal('main'));
  }
});
