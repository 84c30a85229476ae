import { expect } from 'chai';
import { serve } from '../../../scripts/lib/serve.mjs';

describe('the server', () => {
  const files = new Map([['/index.html', 'home']]);
  let server;
  before(async () => (server = await serve(files)));
  after(() => server.close());

  it('serves index.html for a folder, whatever the query', async () => {
    const response = await fetch(`${server.url}?backend=cpu`);
    expect(response.headers.get('content-type')).to.contain('text/html');
    expect(await response.text()).to.equal('home');
  });

  it('serves only the files that it was given', async () => {
    expect((await fetch(`${server.url}package.json`)).status).to.equal(404);
  });

  it('moves to a free port when its own is taken', async () => {
    const second = await serve(new Map([['/index.html', 'second']]), { port: Number(new URL(server.url).port) });
    const text = await (await fetch(second.url)).text();
    await second.close();
    expect(text).to.equal('second');
  });
});
