// examples/next: a React page that is rendered on the server, and then hydrated.
import { expect } from 'chai';
import { run } from '../node/package/project.mjs';
import { untilDrawn, visit } from '../node/package/visit.mjs';
import { useExample, whileRunning } from './support.mjs';

const SERVER = ['node_modules/next/dist/bin/next', 'start', '--hostname', '127.0.0.1', '--port', '0'];

describe('a server-rendered React page', function () {
  this.timeout(300_000);
  const example = useExample('next');

  it('runs a kernel on the server and in the browser, and hydrates an element', async () => {
    await run(example.project, 'npm', 'run', 'build');
    await whileRunning(example.project, SERVER, async (untilPrinted) => {
      const url = await untilPrinted(/http:\/\/127\.0\.0\.1:\d+/);
      await untilPrinted(/Ready/);
      expect(await (await fetch(url)).text())
        .to.include('0,1,4,9 on wasm')
        .and.match(/<downlevel-nbody [^>]*>A galaxy</);
      await visit(example.browser, url, {}, async (page) => {
        await page.getByText('0,1,4,9,16 on').waitFor();
        expect(await untilDrawn(page)).to.deep.equal(['running']);
        await page.getByRole('button').click();
        expect(await untilDrawn(page)).to.deep.equal(['paused']);
      });
    });
  });
});
