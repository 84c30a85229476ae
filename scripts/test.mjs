import { runBrowserTests } from './lib/browser-tests.mjs';
import { command, summarize } from './lib/command.mjs';
import { ensureBrowser, hasMesa } from './lib/find-browser.mjs';
import { runNodeTests } from './lib/node-tests.mjs';

await command({ usage: 'npm test -- [--grep TEXT]', options: { grep: { type: 'string' } } }, async ({ grep }) => {
  // First, since an install may bring Mesa, and some of the tests in Node drive a browser.
  ensureBrowser();
  const stages = {
    Node: () => runNodeTests({ grep }),
    'Chromium on SwiftShader': () => runBrowserTests({ setup: 'swiftshader', grep }),
  };
  if (hasMesa()) stages['Chromium on Mesa'] = () => runBrowserTests({ setup: 'mesa', grep });
  else console.log('Mesa is not installed, so WebGL2 is tested on SwiftShader alone.');

  const total = { passed: 0, failed: 0 };
  const lines = [];
  for (const [name, run] of Object.entries(stages)) {
    console.log(`\n${name}`);
    const start = performance.now();
    const { passed, failed } = await run();
    total.passed += passed;
    total.failed += failed;
    lines.push(`${name}: ${passed} of ${passed + failed} in ${Math.round((performance.now() - start) / 1000)} s`);
  }
  console.log(lines.join('\n'));
  return summarize(total);
});
