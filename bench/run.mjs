import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { chooseBackends } from '../scripts/lib/browser.mjs';
import { command } from '../scripts/lib/command.mjs';
import { openModule } from '../scripts/lib/page.mjs';
import { ISOLATION } from '../scripts/lib/serve.mjs';
import { describeTable, publish } from './report/publish.mjs';

// These let the page collect garbage and weigh its heap.
const flags = ['--js-flags=--expose-gc', '--enable-precise-memory-info'];
// The start-up table loads this afresh, in frames of its own.
const entryPoints = { 'first-result': fileURLToPath(new URL('lib/first-result.mjs', import.meta.url)) };

await command(
  {
    usage: 'npm run bench -- [--only TEXT]... [--backend LIST] [--setup swiftshader|mesa|native] [--write]',
    options: {
      only: { type: 'string', multiple: true, default: [] },
      backend: { type: 'string' },
      setup: { type: 'string', default: 'swiftshader' },
      write: { type: 'boolean' },
    },
  },
  async ({ only, backend, setup, write }) => {
    const request = { only, backends: chooseBackends(setup, backend), available: chooseBackends(setup) };
    // Progress goes to stderr, so that stdout is Markdown alone.
    const options = {
      setup,
      entryPoints,
      flags,
      headers: ISOLATION,
      onReport: (line) => console.error(line),
      onConsole: console.error,
    };
    const { call, browser, close } = await openModule(new URL('page.mjs', import.meta.url), options);
    try {
      const titles = await call('listSections', request);
      if (titles.length === 0)
        throw new Error(`No benchmark on these backends has "${only.join('" or "')}" in its name.`);
      const renderer = await call('describeRenderer');
      const processor = `${cpus().length} cores of ${cpus()[0]?.model}`;
      // ANGLE's name for SwiftShader runs to a hundred characters.
      const machine = `Chromium ${browser.version()}, ${processor}, ${/SwiftShader/.exec(renderer)?.[0] ?? renderer}.`;
      console.log(machine);
      let succeeded = true;
      for (const title of titles) {
        const began = performance.now();
        const table = await call('runSection', title, request);
        console.error(`${title} took ${Math.round((performance.now() - began) / 1000)} s.`);
        console.log(`\n### ${title}\n\n${describeTable(table)}`);
        succeeded &&= !table.failed;
        if (write && table.whole && !table.failed) await publish(table, machine);
        else if (write) console.error(`${title} is not written, since some of its rows failed or were left out.`);
      }
      return succeeded;
    } finally {
      await close();
    }
  },
);
