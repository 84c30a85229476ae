// Runs mocha inside the page, and reports each event to scripts/lib/browser-tests.mjs.
import 'mocha/mocha.js';
import { enforceGlslRules } from './glsl-rules.mjs';

const { mocha } = globalThis;

function describeError(error) {
  const stack = error.stack?.includes(error.message) ? error.stack : `${error.message}\n${error.stack ?? ''}`;
  return error.cause instanceof Error ? `${stack}\nCaused by ${describeError(error.cause)}` : stack;
}

function Reporter(runner) {
  const send = (type, item, more) => globalThis.report({ type, path: item.titlePath(), ...more });
  runner.on('suite', (suite) => suite.root || send('suite', suite));
  runner.on('test', (test) => send('start', test));
  runner.on('pass', (test) => send('pass', test, { duration: test.duration }));
  runner.on('fail', (test, error) =>
    send(error.needsSource ? 'inward' : 'fail', test, { stack: describeError(error) }),
  );
  runner.on('pending', (test) => send('fail', test, { stack: 'The test was skipped.' }));
}

function keepTests(suite, isWanted) {
  suite.tests = suite.tests.filter(isWanted);
  for (const child of suite.suites) keepTests(child, isWanted);
}

/** `files` have a `url` and a `name`. With `topic`, only tests that have it in their file's name or title run. */
export async function runTests({ files, backends, grep = '', topic = '', timeout }) {
  globalThis.testBackends = backends;
  enforceGlslRules();
  mocha.setup({ ui: 'bdd', reporter: Reporter, timeout, fullTrace: true });
  for (const { url, name } of files) {
    mocha.suite.emit('pre-require', globalThis, name, mocha);
    await import(url).catch((error) =>
      globalThis.report({ type: 'fail', path: [`loading ${name}`], stack: describeError(error) }),
    );
  }
  keepTests(mocha.suite, (test) => {
    const title = test.fullTitle();
    return title.includes(grep) && `${test.file} ${title}`.toLowerCase().includes(topic);
  });
  await new Promise((resolve) => mocha.run(resolve));
}
