import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from 'chai';
import { root } from '../../../scripts/lib/paths.mjs';

describe('npm start', () => {
  let child;
  after(() => child.kill());

  it('prints a loopback URL that serves the demo', async () => {
    const options = { cwd: root, stdio: ['ignore', 'pipe', 'inherit'] };
    child = spawn(process.execPath, ['scripts/start.mjs', '--port', '0'], options);
    const [output] = await Promise.race([once(child.stdout, 'data'), once(child, 'close')]);
    expect(String(output)).to.contain('http://127.0.0.1:');
    const [url] = /http:\S+/.exec(output);
    expect(await (await fetch(url)).text()).to.contain('main.js');
    expect((await fetch(`${url}main.js`)).status).to.equal(200);
  });
});
