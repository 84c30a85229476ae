import { command, summarize } from './lib/command.mjs';
import { runNodeTests } from './lib/node-tests.mjs';

await command(
  {
    usage: 'npm run test:node -- [--grep TEXT] [FILES]',
    options: { grep: { type: 'string' } },
    allowPositionals: true,
  },
  async (options) => summarize(await runNodeTests(options)),
);
