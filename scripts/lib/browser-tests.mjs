import { join, relative } from 'node:path';
import { chooseBackends } from './browser.mjs';
import { runInPage } from './page.mjs';
import { findFiles, root } from './paths.mjs';
import { ISOLATION } from './serve.mjs';

const TEST_TIMEOUT = 60_000;
const SLOW = 500;

const withoutLibraryFrames = (stack) => stack.replace(/\n\s+at .*node_modules\/(mocha|chai)\/.*/g, '');

/** Runs test files in one page of Chromium. Gives the counts `passed` and `failed`. */
export async function runBrowserTests({ setup = 'swiftshader', backend, built, ...options } = {}) {
  const runner = join(root, 'test/support/page-runner.mjs');
  return runTestsWith(
    (request, how) => runInPage(runner, 'runTests', [request], { setup, built, headers: ISOLATION, ...how }),
    {
      ...options,
      backends: chooseBackends(setup, backend),
      // Mesa is there as a second GLSL compiler: other tests would only repeat themselves.
      topic: setup === 'mesa' ? 'webgl2' : '',
    },
  );
}

/** Prints results as they come from `run`, which hands a request to test/support/page-runner.mjs in some browser. */
export async function runTestsWith(run, { backends, topic, grep, files = [], patience = 180_000 }) {
  const paths = findFiles(files.length > 0 ? files : [join(root, 'test/browser')], '.test.mjs');
  const failures = [];
  let passed = 0;
  let running = ['starting the tests'];

  function onReport({ type, path, duration, stack }, mapStack) {
    const print = (text) => console.log('  '.repeat(path.length) + text);
    const title = path.at(-1);
    if (type === 'start') {
      running = path;
    } else if (type === 'suite') {
      print(title);
    } else if (type === 'pass') {
      passed++;
      print(`✔ ${title}${duration >= SLOW ? ` (${duration}ms)` : ''}`);
    } else if (type === 'inward') {
      print(`- ${title} (reaches into the engine, so runs only on the source)`);
    } else {
      failures.push({ path, stack: withoutLibraryFrames(mapStack(stack)) });
      print(`${failures.length}) ${title}`);
    }
  }

  const request = {
    files: paths.map((path, index) => ({ url: `/test${index}.js`, name: relative(root, path) })),
    backends,
    grep,
    topic,
    timeout: TEST_TIMEOUT,
  };
  const entryPoints = Object.fromEntries(paths.map((path, index) => [`test${index}`, path]));
  try {
    await run(request, { entryPoints, patience, onReport });
  } catch (error) {
    failures.push({ path: [`the run, which had reached "${running.join(' ')}"`], stack: error.message });
  }
  console.log();
  failures.forEach(({ path, stack }, index) => console.log(`  ${index + 1}) ${path.join(' › ')}\n${stack}\n`));
  return { passed, failed: failures.length };
}
