import { join } from 'node:path';
import { runTestsWith } from './lib/browser-tests.mjs';
import { command, summarize } from './lib/command.mjs';
import { firefox } from './lib/engines/firefox.mjs';
import { ensureInstalled } from './lib/engines/install.mjs';
import { runInEngine } from './lib/engines/run.mjs';
import { webkit } from './lib/engines/webkit.mjs';
import { root } from './lib/paths.mjs';

const ENGINES = { firefox, webkit };

/** The names in a comma-separated list, or all that are valid if there is no list. */
function choose(option, list, valid) {
  const names = list?.split(',').map((name) => name.trim()) ?? valid;
  const unknown = names.find((name) => !valid.includes(name));
  if (unknown !== undefined) throw new Error(`--${option} takes ${valid.join(', ')}, and not "${unknown}".`);
  return names;
}

await command(
  {
    usage: 'npm run test:browsers -- [--browser firefox,webkit] [--backend LIST] [--grep TEXT] [FILES]',
    options: { browser: { type: 'string' }, backend: { type: 'string' }, grep: { type: 'string' } },
    allowPositionals: true,
  },
  async ({ browser, backend, grep, files }) => {
    const names = choose('browser', browser, Object.keys(ENGINES));
    const wanted = choose('backend', backend, [...new Set(names.flatMap((name) => ENGINES[name].backends))]);
    if (files.length === 0) files = [join(root, 'test/browser/cases.test.mjs')];
    ensureInstalled(names.map((name) => ENGINES[name]));

    const total = { passed: 0, failed: 0 };
    const lines = [];
    for (const name of names) {
      const backends = ENGINES[name].backends.filter((each) => wanted.includes(each));
      if (backends.length === 0) continue;
      const run = (request, how) => runInEngine(ENGINES[name], request, how);
      const { passed, failed } = await runTestsWith(run, { backends, grep, files });
      total.passed += passed;
      total.failed += failed;
      lines.push(`${name} (${backends.join(', ')}): ${passed} of ${passed + failed}`);
    }
    console.log(lines.join('\n'));
    return summarize(total);
  },
);
