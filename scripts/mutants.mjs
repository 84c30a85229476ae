// Measures how many planted faults test mode catches. docs/test-runners.md describes the method.
import { command, wholeNumber } from './lib/command.mjs';
import { markdownTable } from './lib/markdown.mjs';
import { openModule } from './lib/page.mjs';

/** `count` is how many mutants that change behaviour to find. WebGL2's take the longest to compile. */
const KINDS = [
  { group: 'races', fault: 'barrier', backend: 'webgpu', count: 50 },
  { group: 'races', fault: 'atomic', backend: 'webgpu', count: 40 },
  ...['index', 'constant', 'operator'].flatMap((fault) => [
    { group: 'miscompiles', fault, backend: 'webgpu', count: 30 },
    { group: 'miscompiles', fault, backend: 'webgl2', count: 10 },
  ]),
];
const TARGET = 0.95;
/** The kinds share their seeds, and so their programs, each of which is then tried unchanged only once. */
const SEEDS_PER_SET = 10_000;
/** For each mutant that is wanted. */
const MOST_TRIES = 25;
const OUTCOMES = ['harmless', 'unusable', 'false alarm', 'missed', 'warned', 'caught'];

const usage = `npm run mutants -- [--seed N] [--only TEXT]
  --seed  another set of mutants (default: 0)
  --only  the kinds whose name contains the text, such as "barrier" or "webgl2"`;
const options = { seed: { type: 'string', default: '0' }, only: { type: 'string', default: '' } };

const nameOf = ({ group, fault, backend }) => `${group}: ${fault}${group === 'races' ? '' : ` on ${backend}`}`;

async function cpuSeconds(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  return Math.round(processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0));
}

async function runKind(call, kind, firstSeed) {
  const counts = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0]));
  for (
    let tries = 0;
    counts.caught + counts.warned + counts.missed < kind.count && tries < MOST_TRIES * kind.count;
    tries++
  ) {
    const { outcome, description, report } = await call('tryMutant', kind, firstSeed + tries);
    counts[outcome]++;
    if (['missed', 'false alarm'].includes(outcome))
      console.error(`${outcome.toUpperCase()} ${description}\n${report}\n`);
  }
  return counts;
}

await command({ usage, options }, async ({ seed, only }) => {
  const firstSeed = wholeNumber('seed', seed) * SEEDS_PER_SET;
  const kinds = KINDS.filter((kind) => nameOf(kind).includes(only));
  if (!kinds.length) throw new Error(`No kind matches "${only}". They are: ${KINDS.map(nameOf).join(', ')}.`);
  const results = [];
  const module = new URL('../test/support/mutation/trial.mjs', import.meta.url);
  const { browser, call, close } = await openModule(module, { onConsole() {} });
  try {
    for (const kind of kinds) {
      const counts = await runKind(call, kind, firstSeed);
      results.push({ ...kind, ...counts });
      console.error(`${nameOf(kind)}: ${counts.caught} caught, and ${await cpuSeconds(browser)} s of CPU so far`);
    }
  } finally {
    await close();
  }

  const rows = results.map((result) => [nameOf(result), ...OUTCOMES.map((outcome) => `${result[outcome]}`)]);
  console.log(`${markdownTable(['mutants', ...OUTCOMES], rows)}\n`);
  const met = [...new Set(kinds.map(({ group }) => group))].map((group) => {
    const total = (key) => results.reduce((sum, result) => sum + (result.group === group ? result[key] : 0), 0);
    const found = total('caught') + total('warned');
    const changed = found + total('missed');
    const percent = ((100 * found) / changed).toFixed(1);
    console.log(`${group}: ${found} of ${changed} found (${percent}%), ${total('warned')} of them by a warning`);
    return changed >= total('count') && found >= TARGET * changed && !total('false alarm');
  });
  return met.every(Boolean);
});
