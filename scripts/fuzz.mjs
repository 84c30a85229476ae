// Compares the backends with the browser's own WebGPU on generated programs.
import { generateProgram } from '../test/support/generator/index.mjs';
import { TARGETS } from '../test/support/generator/targets.mjs';
import { chooseNames, command, summarize, wholeNumber } from './lib/command.mjs';
import { openModule } from './lib/page.mjs';
import { ISOLATION } from './lib/serve.mjs';

const TARGET_NAMES = Object.keys(TARGETS);
/** Engines are made afresh for each batch, so that a long run holds few shaders at a time. */
const BATCH = 250;
const SOURCES_SHOWN = 3;

const usage = `npm run fuzz -- [--from SEED] [--count N] [--backends LIST] [--setup NAME] [--verify] [--print]
  --backends  some of ${TARGET_NAMES.join(',')};
              -general turns short cuts off, -lanes specialises every shader, and -restless pauses in every loop
  --verify    turns test mode on too, so that a false alarm is a failure
  --print     shows the program of --from, and runs nothing`;
const options = {
  from: { type: 'string', default: '0' },
  count: { type: 'string', default: '5000' },
  backends: { type: 'string', default: TARGET_NAMES.join(',') },
  setup: { type: 'string', default: 'swiftshader' },
  verify: { type: 'boolean', default: false },
  print: { type: 'boolean', default: false },
};

function printProgram(seed) {
  const { wgsl, workgroups, buffers } = generateProgram(seed);
  console.log(
    `// Seed ${seed}: workgroups [${workgroups.join(', ')}], params [${buffers[0].data.join(', ')}]\n${wgsl}\n`,
  );
}

await command({ usage, options }, async ({ backends, setup, verify, print, ...numbers }) => {
  const [from, count] = ['from', 'count'].map((name) => wholeNumber(name, numbers[name]));
  const targets = chooseNames('backends', backends, TARGET_NAMES);
  if (print) {
    printProgram(from);
    return true;
  }

  const failed = new Set();
  const started = Date.now();
  let finished = from - 1;
  const onReport = ({ seed }) => (finished = seed);
  const { call, close } = await openModule(new URL('../test/support/generator/compare.mjs', import.meta.url), {
    setup,
    headers: ISOLATION,
    onReport,
  });
  try {
    for (let done = 0; done < count;) {
      const seeds = Array.from({ length: Math.min(BATCH, count - done) }, (_, i) => from + done + i);
      const failures = await call('compareSeeds', seeds, targets, { verify }).catch((error) => {
        throw new Error(`Stopped at seed ${finished + 1}: ${error.message}`);
      });
      for (const { seed, target, problem } of failures) {
        if (!failed.has(seed) && failed.size < SOURCES_SHOWN) printProgram(seed);
        failed.add(seed);
        console.log(`FAILED seed ${seed} on ${target}: ${problem}`);
      }
      done += seeds.length;
      console.log(
        `${done} of ${count} programs, ${failed.size} failed, ${Math.round((Date.now() - started) / 1000)} s`,
      );
    }
  } finally {
    await close();
  }
  return summarize({ passed: count - failed.size, failed: failed.size });
});
