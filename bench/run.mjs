import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { chooseBackends } from '../scripts/lib/browser.mjs';
import { command } from '../scripts/lib/command.mjs';
import { markdownTable } from '../scripts/lib/markdown.mjs';
import { openModule } from '../scripts/lib/page.mjs';
import { ISOLATION } from '../scripts/lib/serve.mjs';

// These let the page collect garbage and weigh its heap.
const flags = ['--js-flags=--expose-gc', '--enable-precise-memory-info'];
// The start-up table loads this afresh, in frames of its own.
const entryPoints = { 'first-result': fileURLToPath(new URL('lib/first-result.mjs', import.meta.url)) };

await command(
  {
    usage: 'npm run bench -- [--only TEXT] [--backend LIST] [--setup swiftshader|mesa|native]',
    options: {
      only: { type: 'string', default: '' },
      backend: { type: 'string' },
      setup: { type: 'string', default: 'swiftshader' },
    },
  },
  async ({ only, backend, setup }) => {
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
      const tables = await call('runSections', request);
      if (tables.length === 0) throw new Error(`No benchmark on these backends has "${only}" in its name.`);
      const machine = `${cpus().length} cores of ${cpus()[0]?.model}`;
      console.log(`\nChromium ${browser.version()}, ${machine}, ${await call('describeRenderer')}.`);
      for (const { title, caption, columns, rows } of tables) {
        console.log(`\n### ${title}\n\n${caption}\n\n${markdownTable(columns, rows)}`);
      }
      return !tables.some(({ failed }) => failed);
    } finally {
      await close();
    }
  },
);
