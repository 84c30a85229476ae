import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { rollup } from 'rollup';
import { backticks } from '../../../scripts/lib/shrink/backticks.mjs';
import { shortNames } from '../../../scripts/lib/shrink/naming/index.mjs';
import { order } from '../../../scripts/lib/shrink/order/index.mjs';
import { polish } from '../../../scripts/lib/shrink/polish/index.mjs';
import { range, uints } from '../../cases/data.mjs';
import { makeFolder } from '../package/project.mjs';

const NAMES = {
  families: new Map(['first', 'second', 'lazy'].map((name) => [name, new Set(['one family'])])),
  kept: new Set(['e']),
  exports: new Set(['lazy']),
};

// Each is the body of an async function, with the value that JavaScript gives it.
const PROGRAMS = {
  'shadowed variables': [
    'let outer = 1; const inner = (given) => { let own = 2; return [outer, own, given]; }; return inner(3);',
    [1, 2, 3],
  ],
  'a var in a block': ['{ let near = 1; { var far; } far = near + 1; } return far;', 2],
  'a caught error': ['try { throw 1; } catch (unused) { let own = 2; return own; }', 2],
  'a default that reads an outer variable': [
    'let outer = 1; return ((given = outer) => { let own = 2; return [given, own]; })();',
    [1, 2],
  ],
  'a class that names itself': ['class Own { static is(it) { return it === Own; } } return Own.is(Own);', true],
  'a short global': [
    'globalThis.t = 5; let one = 1, two = 2; const sum = t + one + two; delete globalThis.t; return sum;',
    8,
  ],
  shorthands: [
    'let outer = 1, first$ = 2; const { outer: kept, first$: own, second$ = 3 } = { outer, first$ }; return [kept, own, second$];',
    [1, 2, 3],
  ],
  'a kept name beside marked ones': ['return Object.values({ e: 1, first$: 2, second$: 3 });', [1, 2, 3]],
  'a test for presence': ['const own = { first$: 1 }; return ["first$" in own, "second$" in own];', [true, false]],
  'a string that looks marked': ['return "first$";', 'first$'],
  'strings that no template could stand for': [
    'const own = { "a b": "${1}", "c": "`" }; return [own["a b"], own.c, "\\n\\"", "a b" in own];',
    ['${1}', '`', '\n"', true],
  ],
  'the exports of another chunk': [
    'const all = await import("./other.js"); return [all.lazy(), all.e, shared(1)];',
    [3, 4, 2],
  ],
};

describe('giving short names, and the steps after it', () => {
  async function build(body, top = '') {
    const folder = makeFolder();
    const files = {
      'package.json': '{ "type": "module" }',
      'main.js': `import { shared } from './shared.js'; ${top} export async function run() { ${body} }`,
      'other.js': `import { shared } from './shared.js'; export const lazy = () => shared(2), e = 4;`,
      'shared.js': 'export const shared = (given) => given + 1;',
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const plugins = [
      shortNames(
        () => ({ names: NAMES }),
        () => 1,
      ),
      backticks,
      order(() => 1),
      polish(() => 1),
    ];
    const bundle = await rollup({ input: join(folder, 'main.js'), treeshake: false, plugins });
    const { output } = await bundle.write({
      dir: join(folder, 'out'),
      chunkFileNames: '[name].js',
      minifyInternalExports: false,
    });
    const { run } = await import(pathToFileURL(join(folder, 'out/main.js')));
    return { run, code: output.map(({ code }) => code).join('\n') };
  }

  for (const [what, [body, expected]] of Object.entries(PROGRAMS)) {
    it(`keeps the meaning of ${what}`, async () => {
      const { run, code } = await build(body);
      expect(await run()).to.deep.equal(expected);
      expect(code).not.to.match(/\b(given|own|lazy)\b/);
    });
  }

  it('keeps in order what runs as a chunk loads', async () => {
    const { run } = await build(
      'return [log, new Late().sum(1), early(2)];',
      `const log = [early(0)];
      class Base { get one() { return 1; } set one(given) { log.push(given); } sum(given) { return given + this.one; } }
      class Late extends Base { static { log.push('late'); } sum(given) { return 2 * super.sum(given); } }
      new Base().one = 'set';
      function early(given) { return given + 10; }`,
    );
    expect(await run()).to.deep.equal([[10, 'late', 'set'], 4, 12]);
  });

  it('keeps the meaning of many functions that are alike, but for which variable is which', async () => {
    const names = ['p', 'q', 'r', 's'];
    const functions = range(60).map((n) => {
      const [a, b, c, d] = Array.from(uints(4, 977 * n, 4), (at) => names[at]);
      return `function f${n}(p, q) { let r = p - q; return [1, 2].map((s) => ${a} * 7 + ${b} * 5 - ${c} * 3 + ${d} + r); }`;
    });
    const body = `return [${range(60).map((n) => `f${n}(11, 300)`)}];`;
    const { run } = await build(body, functions.join(''));
    expect(await run()).to.deep.equal(new Function(functions.join('') + body)());
  });

  it('keeps the meaning of a function in a block, even outside strict mode', async () => {
    const { code } = await build(`let outer = 1;
      return (() => { const sum = [outer]; { function own() { return 2; } sum.push(own()); } return sum; })();`);
    const [run] = /async function[^]*?\}\)\(\); \}/.exec(code);
    expect(await new Function(`return ${run}`)()()).to.deep.equal([1, 2]);
  });
});
