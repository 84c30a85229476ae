import { expect } from 'chai';
import { isPlainlyUniform } from '../../../src/wgsl/analysis/plain-uniformity.js';
import { checkUniformity } from '../../../src/wgsl/analysis/uniformity.js';
import { checkModule } from '../../../src/wgsl/check/module.js';
import { Fault } from '../../../src/wgsl/fault.js';
import { PARTS, parseWgsl } from '../../../src/wgsl/index.js';
import { random } from '../../cases/data.mjs';
import { inMain } from './programs.mjs';
import { validPrograms } from './valid-programs.mjs';

const runs = Number(process.env.WGSL_FUZZ_RUNS ?? 1500);
const seed = Number(process.env.WGSL_FUZZ_SEED ?? 1);

/** What the short proof and the full analysis each say of a source. Nothing, if it has another error or no barrier. */
function verdictsOn(source) {
  let verdicts;
  const barriers = {
    ...PARTS.barriers,
    isPlainlyUniform(functions) {
      verdicts = { isProved: isPlainlyUniform(functions), isUniform: false };
      checkUniformity(functions, () => {});
      return (verdicts.isUniform = true);
    },
  };
  try {
    checkModule(source, parseWgsl(source), {}, (name) => ({ ...PARTS, barriers })[name]);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
  }
  return verdicts;
}

/** Gives a function that makes a new kernel of jumps, variables, calls and barriers at each call. */
function createKernels() {
  const next = random(seed);
  const pick = (...choices) => choices[Math.floor(next() * choices.length)];
  const value = () => pick('a', 'b', 'a', 'b', 'v[1]', 'limit', 'limit', 'n', pick('id', 'seed', 'tile[0]'));
  const block = (depth, jumps, calls) =>
    `{ ${Array.from({ length: pick(1, 2, 3) }, () => statement(depth, jumps, calls)).join(' ')} }`;
  function statement(depth, jumps, calls) {
    const inner = (...more) => block(depth - 1, [...jumps, ...more], calls);
    const simple = [
      () => 'workgroupBarrier();',
      () => `${pick('a', 'b', `v[${value()}]`, '*p')} = ${value()};`,
      () => `if ${value()} > 0 { ${pick(...jumps)}; }`,
      () => `${pick('a', '_')} = ${calls ? `f(${value()}, ${value()}, &${pick('a', 'b', 'c')})` : '*p'};`,
    ];
    const compound = [
      () => `if ${value()} > 0 ${inner()} else ${pick('{}', inner())}`,
      () => `while ${value()} > 0 ${inner('break', 'continue')}`,
      () => `loop { ${inner('break', 'continue')} continuing { b = ${value()}; break if ${value()} > 0; } }`,
      () => `switch ${value()} { case 0 ${inner('break')} default {} }`,
    ];
    return pick(...simple, ...(depth ? compound : []))();
  }
  const locals = 'var a = 0u; var b = 0u; var c = 0u; var v = vec2u();';
  return () =>
    inMain(`fn f(n: u32, id: u32, p: ptr<function, u32>) -> u32 {
        ${locals} ${block(pick(0, 1), ['return a', 'return 0'], false)} return ${value()};
      } § ${locals} let n = group.x; let p = &c; ${block(2, ['return'], true)} ${pick('', 'workgroupBarrier();')}`);
}

describe('the short proof of uniformity', () => {
  it('proves nothing that the full analysis rejects', () => {
    const kernel = createKernels();
    const counts = { proved: 0, rejected: 0 };
    for (let run = 0; run < runs; run++) {
      const source = kernel();
      const { isProved, isUniform } = verdictsOn(source) ?? {};
      expect(isProved && !isUniform, source).not.to.equal(true);
      if (isProved) counts.proved++;
      if (isUniform === false) counts.rejected++;
    }
    expect(Math.min(counts.proved, counts.rejected)).to.be.above(runs / 10);
  }).timeout(0);

  it('hides no valid program that the full analysis would reject', () => {
    for (const { name, source } of Object.values(validPrograms).flat()) {
      expect(verdictsOn(source)?.isUniform, name).not.to.equal(false);
    }
  });

  for (const fragment of [
    'for (var step = 2u; step > 0; step /= 2) { if id < step { tile[id] += tile[id + step]; } workgroupBarrier(); }',
    'for (var i = group.x; i < arrayLength(&input); i += limit) { workgroupBarrier(); } if id > 0 { return; } seed = 1;',
    'fn share(i: u32) -> u32 { workgroupBarrier(); return tile[i]; } § seed = share(id); seed = share(seed);',
    'while workgroupUniformLoad(&tile[0]) > 0 { for (var i = 0u; i < id; i++) { if i > 2 { break; } } storageBarrier(); }',
  ]) {
    it(`is enough for ${fragment}`, () => expect(verdictsOn(inMain(fragment)).isProved).to.equal(true));
  }

  it('leaves to the full analysis a variable that varies only later', () => {
    const source = inMain('var a = limit; if a > 0 { workgroupBarrier(); } a = id;');
    expect(verdictsOn(source)).to.deep.equal({ isProved: false, isUniform: true });
  });
});
