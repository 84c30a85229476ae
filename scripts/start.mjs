import { command } from './lib/command.mjs';
import { buildDemo } from './lib/demo.mjs';
import { serve } from './lib/serve.mjs';

await command(
  { usage: 'npm start -- [--port NUMBER]', options: { port: { type: 'string', default: '8080' } } },
  async ({ port }) => {
    if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Error(`--port takes 0 to 65535, and not "${port}".`);
    const { url } = await serve(await buildDemo(), { port: Number(port) });
    console.log(`The demo is at ${url}\nPress Ctrl+C to stop.`);
    return true;
  },
);
