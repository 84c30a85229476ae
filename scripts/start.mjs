import { networkInterfaces } from 'node:os';
import { command } from './lib/command.mjs';
import { buildDemo } from './lib/demo.mjs';
import { invitation, networkAddresses } from './lib/invitation.mjs';
import { ISOLATION, serve } from './lib/serve.mjs';

await command(
  {
    usage: 'npm start -- [--port NUMBER] [--host]',
    options: { port: { type: 'string', default: '8080' }, host: { type: 'boolean' } },
  },
  async ({ port, host }) => {
    if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Error(`--port takes 0 to 65535, and not "${port}".`);
    const { url } = await serve(await buildDemo(), {
      headers: ISOLATION,
      port: Number(port),
      host: host ? '0.0.0.0' : undefined,
    });
    const lines = [`The demo is at ${url}`];
    if (host) {
      const addresses = networkAddresses(networkInterfaces());
      lines.push(invitation(addresses, new URL(url).port || 80, { colored: process.stdout.isTTY }));
    }
    console.log([...lines, 'Press Ctrl+C to stop.'].join('\n'));
    return true;
  },
);
