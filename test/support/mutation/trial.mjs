// Makes mutants and tries test mode on them. For use in a page. docs/test-runners.md describes the method.
import { createEngine } from '../../../src/index.js';
import { crossCheck, formatReport } from '../../../src/testing/index.js';
import { execute, runCase } from '../../cases/run-case.mjs';
import { Dice } from '../generator/dice.mjs';
import { findMiscompiles, MOST_TURNS, withCompiler } from './miscompiles.mjs';
import { withOnePlainVariable, withoutOneBarrier } from './races.mjs';
import { SUBJECTS } from './subjects.mjs';

const RACES = { barrier: withoutOneBarrier, atomic: withOnePlainVariable };
const ENGINE = { loopBudget: MOST_TURNS };

const known = new Map();
const tried = new Set();

function once(key, find) {
  if (!known.has(key)) known.set(key, find());
  return known.get(key);
}

/** A mutant is a case, and perhaps a compiler. That is put in once the engine has started, past its self-test. */
const runWith = (run, { testCase, rewrite }) =>
  rewrite ? (engine) => withCompiler(rewrite, () => run(engine, testCase)) : (engine) => run(engine, testCase);

/** With test mode off: `'right'` or `'wrong'` by the case's own answer, or `'refused'` if there is an error instead. */
async function observe(mutant, backend) {
  const engine = await createEngine({ ...ENGINE, backend, recover: false });
  engine.on('error', () => {});
  try {
    return (await runWith(runCase, mutant)(engine)).length ? 'wrong' : 'right';
  } catch {
    return 'refused';
  } finally {
    engine.destroy();
  }
}

/** Test mode is told only which lists are in no order, as their author would tell it. */
function executeAsAuthor(engine, testCase) {
  const verify = { unordered: testCase.unordered?.length ? testCase.unordered : undefined };
  return execute({ ...engine, kernel: (wgsl, options) => engine.kernel(wgsl, { ...options, verify }) }, testCase);
}

const check = (mutant, backend) =>
  crossCheck(runWith(executeAsAuthor, mutant), { backends: [backend], engine: ENGINE });
const finds = ({ runs }, wanted) => runs[0].findings.some(({ kind }) => kind === wanted);

/** What the backend compiles for a case: nothing if the case cannot be run within `MOST_TURNS`. */
async function shadersOf(testCase, backend) {
  const shaders = new Set();
  const rewrite = (code) => (shaders.add(code), code);
  return (await observe({ testCase, rewrite }, backend)) === 'right' ? [...shaders] : [];
}

async function mutate(dice, { fault, backend }) {
  const findRaces = RACES[fault];
  const pool = dice.pick(SUBJECTS);
  const testCase = dice.pick(
    findRaces ? once(`${fault} ${pool[0].name}`, () => pool.filter(({ wgsl }) => findRaces(wgsl).length)) : pool,
  );
  await testCase.prepare?.();
  const shaders = await once(`shaders ${backend} ${testCase.name}`, () => shadersOf(testCase, backend));
  if (!shaders.length) return undefined;
  if (findRaces) {
    const { wgsl, change } = dice.pick(findRaces(testCase.wgsl));
    return { original: { testCase }, testCase: { ...testCase, wgsl }, change };
  }
  const miscompile = dice.pick(findMiscompiles(shaders, fault));
  const rewrite = (code) => (code === miscompile.shader ? miscompile.mutated : code);
  return (
    miscompile && { original: { testCase, rewrite: (code) => code }, testCase, rewrite, change: miscompile.change }
  );
}

/**
 * Tries the mutant of one kind and seed. `backend` is where it must show a wrong answer. Gives its `outcome`:
 * `'caught'`, `'warned'`, `'missed'`, `'false alarm'` if the original fails too, or else why it does not count.
 */
export async function tryMutant(kind, seed) {
  const mutant = await mutate(new Dice(seed), kind);
  if (!mutant) return { outcome: 'unusable' };
  const { name } = mutant.testCase;
  const description = `${name}: ${mutant.change}`;
  if (tried.size === tried.add(description).size) return { outcome: 'unusable' };
  const behaviour = await observe(mutant, kind.backend);
  if (behaviour !== 'wrong') return { outcome: behaviour === 'right' ? 'harmless' : 'unusable' };

  // On `cpu` no mismatch can help: a race has to be found as a race.
  const [backend, wanted] = RACES[kind.fault] ? ['cpu', 'race'] : [kind.backend, 'mismatch'];
  const control = await once(`control ${backend} ${name}`, () => check(mutant.original, backend));
  if (control.runs[0].status === 'failed')
    return { outcome: 'false alarm', description, report: formatReport(control) };
  const report = await check(mutant, backend);
  const isWarned = finds(report, 'atomic-order') && !finds(control, 'atomic-order');
  const outcome = finds(report, wanted) ? 'caught' : isWarned ? 'warned' : 'missed';
  return { outcome, description, report: formatReport(report) };
}
