import { join } from 'node:path';
import { runTestsWith } from './lib/browser-tests.mjs';
import { chooseNames, command, summarize } from './lib/command.mjs';
import { firefox } from './lib/other-browsers/firefox.mjs';
import { ensureInstalled } from './lib/other-browsers/install.mjs';
import { runInBrowser } from './lib/other-browsers/run.mjs';
import { webkit } from './lib/other-browsers/webkit.mjs';
import { root } from './lib/paths.mjs';

const BROWSERS = { firefox, webkit };

await command(
  {
    usage: 'npm run test:browsers -- [--browser firefox,webkit] [--backend LIST] [--grep TEXT] [FILES]',
    options: { browser: { type: 'string' }, backend: { type: 'string' }, grep: { type: 'string' } },
    allowPositionals: true,
  },
  async ({ browser, backend, grep, files }) => {
    const names = chooseNames('browser', browser, Object.keys(BROWSERS));
    const wanted = chooseNames('backend', backend, [...new Set(names.flatMap((name) => BROWSERS[name].backends))]);
    if (files.length === 0) files = [join(root, 'test/browser/cases.test.mjs')];
    ensureInstalled(names.map((name) => BROWSERS[name]));

    const total = { passed: 0, failed: 0 };
    const lines = [];
    for (const name of names) {
      const backends = BROWSERS[name].backends.filter((each) => wanted.includes(each));
      if (backends.length === 0) continue;
      const run = (request, how) => runInBrowser(BROWSERS[name], request, how);
      const { passed, failed } = await runTestsWith(run, { backends, grep, files });
      total.passed += passed;
      total.failed += failed;
      lines.push(`${name} (${backends.join(', ')}): ${passed} of ${passed + failed}`);
    }
    console.log(lines.join('\n'));
    return summarize(total);
  },
);
