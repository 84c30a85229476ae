import { runBrowserTests } from './lib/browser-tests.mjs';
import { command, summarize } from './lib/command.mjs';
import { ensureBrowser } from './lib/find-browser.mjs';
import { runNodeTests } from './lib/node-tests.mjs';
import { chooseSuites } from './lib/suites.mjs';
import { hasMesa } from './lib/system.mjs';

async function timed(name, run) {
  const start = performance.now();
  const counts = await run();
  return { ...counts, name, seconds: Math.round((performance.now() - start) / 1000) };
}

const options = { grep: { type: 'string' }, all: { type: 'boolean' } };

await command({ usage: 'npm test -- [--all] [--grep TEXT]', options }, async ({ grep, all }) => {
  const suites = chooseSuites(all);
  // First, since an install may bring Mesa, and some of the tests in Node drive a browser.
  ensureBrowser();
  const setups = { SwiftShader: 'swiftshader', ...(hasMesa() && { Mesa: 'mesa' }) };
  if (!setups.Mesa) console.log('Mesa is not installed, so WebGL2 is tested on SwiftShader alone.');

  // Node's tests run beside the browser's, and their output follows.
  const nodeOutput = [];
  const inNode = timed('Node', () =>
    runNodeTests({ grep, files: suites.node, onOutput: (text) => nodeOutput.push(text) }),
  );
  const stages = [];
  for (const [renderer, setup] of Object.entries(setups)) {
    console.log(`\nChromium on ${renderer}`);
    stages.push(await timed(`Chromium on ${renderer}`, () => runBrowserTests({ setup, grep, files: suites[setup] })));
  }
  stages.push(await inNode);
  console.log(`\nNode\n${nodeOutput.join('')}`);

  for (const { name, passed, failed, seconds } of stages)
    console.log(`${name}: ${passed} of ${passed + failed} in ${seconds} s`);
  const total = (key) => stages.reduce((sum, stage) => sum + stage[key], 0);
  return summarize({ passed: total('passed'), failed: total('failed') });
});
