import { runBrowserTests } from './lib/browser-tests.mjs';
import { command, summarize } from './lib/command.mjs';

await command(
  {
    usage: 'npm run test:browser -- [--setup swiftshader|mesa] [--backend LIST] [--grep TEXT] [--built DIST] [FILES]',
    options: {
      setup: { type: 'string' },
      backend: { type: 'string' },
      grep: { type: 'string' },
      built: { type: 'string' },
    },
    allowPositionals: true,
  },
  async (options) => summarize(await runBrowserTests(options)),
);
