// The lean front end exists only once it is built, so this builds it, without the renaming and minifying.
// For a long run: WGSL_FUZZ_RUNS=100000 WGSL_FUZZ_SEED=2 npm run test:node -- test/node/wgsl/lean.test.mjs
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { rollup } from 'rollup';
import { findFiles, root } from '../../../scripts/lib/paths.mjs';
import { compile } from '../../../scripts/lib/shrink/compile.mjs';
import { leanCompiler } from '../../../scripts/lib/shrink/lean-compiler.mjs';
import { compileWgsl } from '../../../src/wgsl/index.js';
import { cases } from '../../cases/index.mjs';
import { invalidPrograms } from './invalid/index.mjs';
import { createMutator } from './mutate.mjs';
import { uncommonPrograms } from './uncommon-programs.mjs';
import { validPrograms } from './valid-programs.mjs';

const runs = Number(process.env.WGSL_FUZZ_RUNS ?? 1500);
const seed = Number(process.env.WGSL_FUZZ_SEED ?? 1);

const sourcesOf = (groups) => Object.values(groups).flatMap((group) => group.map(({ source, wgsl }) => source ?? wgsl));

/** All of a program, its places and the sharing of its nodes included. */
function serialise(program) {
  const ids = new Map();
  return JSON.stringify(program, (_, value) => {
    if (!value?.op && !value?.body) return Object.is(value, -0) ? '-0' : value;
    if (ids.has(value)) return ids.get(value);
    ids.set(value, ids.size);
    return value;
  });
}

describe('the lean front end', () => {
  let folder;
  let compileLean;

  before(async function () {
    this.timeout(120_000);
    folder = mkdtempSync(join(tmpdir(), 'downlevel-lean-'));
    const paths = findFiles([join(root, 'src')], '.ts');
    const texts = new Map(paths.map((path) => [path, readFileSync(path, 'utf8')]));
    const unmarked = () => ({ texts });
    const bundle = await rollup({
      input: join(root, 'src/wgsl/on-demand.ts'),
      plugins: [leanCompiler(unmarked), compile(unmarked)],
      onwarn() {},
    });
    await bundle.write({ dir: folder, entryFileNames: 'lean.mjs', chunkFileNames: '[name].mjs' });
    const { compileOnDemand } = await import(pathToFileURL(join(folder, 'lean.mjs')));
    const partsOnly = async (loading) => {
      const part = await loading;
      if (part.compileWgsl) throw Object.assign(new Error(), { gaveUp: true });
      return part;
    };
    compileLean = (source, options = {}) =>
      compileOnDemand(source, options, partsOnly).catch((error) => (error.gaveUp ? undefined : Promise.reject(error)));
  });
  after(() => rmSync(folder, { recursive: true }));

  /** Gives whether the lean front end compiled the source. */
  async function compare(source, options) {
    const program = await compileLean(source, options);
    if (!program) return false;
    expect(() => compileWgsl(source, options), source).not.to.throw();
    expect(serialise(program), source).to.equal(serialise(compileWgsl(source, options)));
    return true;
  }

  it('gives up at every invalid program', async () => {
    for (const source of sourcesOf(invalidPrograms)) expect(await compileLean(source), source).to.equal(undefined);
  });

  it('gives the same IR for each valid program, unless it has code that no compute shader could use', async () => {
    const surprises = [];
    for (const source of sourcesOf(validPrograms)) {
      if (!(await compare(source)) && !/fn unused\(|var depth:/.test(source)) surprises.push(source);
    }
    expect(surprises).to.deep.equal([]);
  }).timeout(0);

  it('gives the same IR for each case', async () => {
    for (const { name, wgsl, steps } of Object.values(cases).flat()) {
      for (const step of steps) expect(await compare(wgsl, step), name).to.equal(true);
    }
  }).timeout(0);

  for (const { name, source } of Object.values(uncommonPrograms).flat()) {
    it(`gives the same IR for ${name}`, async () => expect(await compare(source)).to.equal(true));
  }

  for (const [name, groups] of Object.entries({
    valid: validPrograms,
    invalid: invalidPrograms,
    uncommon: uncommonPrograms,
    conformance: cases,
  })) {
    it(`gives the same IR or gives up, for mutants of the ${name} programs`, async () => {
      const mutant = createMutator(sourcesOf(groups), seed);
      let accepted = 0;
      for (let run = 0; run < runs; run++) accepted += await compare(mutant());
      expect(accepted).to.be.above(0);
    }).timeout(0);
  }
});
