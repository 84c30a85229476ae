import { spawnSync } from 'node:child_process';
import { expect } from 'chai';
import { openModule } from '../../../scripts/lib/page.mjs';
import { root } from '../../../scripts/lib/paths.mjs';

const FAILURES = 'test/node/tooling/fixtures/failures.mjs';

function run(script, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], { cwd: root, encoding: 'utf8' });
  return { status, output: stdout + stderr, lastLine: stdout.trim().split('\n').at(-1) };
}

describe('the test runners', () => {
  for (const script of ['scripts/test-node.mjs', 'scripts/test-browser.mjs']) {
    it(`${script} fails on a throw and on a stray rejection, and names the source line`, () => {
      const { status, output, lastLine } = run(script, FAILURES);
      expect(status).to.equal(1);
      expect(lastLine).to.match(/^[12] passed, 2 failed$/);
      expect(output).to.contain('fixtures/failures.mjs:5:').and.contain('nobody caught this');
    });
  }

  it('fails a run that matched no test', () => {
    const { status, lastLine } = run('scripts/test-node.mjs', '--grep', 'no such title', FAILURES);
    expect([status, lastLine]).to.deep.equal([1, '0 passed, 0 failed']);
  });

  it('names the backends of a set-up when asked for another', () => {
    const { status, output } = run('scripts/test-browser.mjs', '--setup', 'mesa', '--backend', 'webgpu');
    expect([status, output]).to.deep.equal([1, 'Set-up mesa runs webgl2, and not "webgpu".\n']);
  });

  it('gives up on a page that never answers', async () => {
    const { call, close } = await openModule(new URL('fixtures/page.mjs', import.meta.url), { patience: 3000 });
    try {
      expect(await call('add', 2, 3)).to.equal(5);
      expect(await call('spin').catch((error) => error.message)).to.contain('no answer for 3 s');
    } finally {
      await close();
    }
  });
});
