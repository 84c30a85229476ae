import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { launchBrowser } from '../../../scripts/lib/browser.mjs';
import { bundle } from '../../../scripts/lib/bundle.mjs';
import { ISOLATION, serve } from '../../../scripts/lib/serve.mjs';

const visitor = fileURLToPath(new URL('visitor.mjs', import.meta.url));

describe('wasm: workers', () => {
  it('keep Node alive during a dispatch, and no longer', async () => {
    const files = await bundle({ visitor }, { splitting: false, sourcemap: false, minify: true });
    const script = `const chunks = []; for await (const chunk of process.stdin) chunks.push(chunk);
      const { visit } = await import('data:text/javascript;base64,' + Buffer.concat(chunks).toString('base64'));
      console.log(JSON.stringify(await visit('threaded')));`;
    const running = promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { timeout: 50_000 });
    running.child.stdin.end(files.get('/visitor.js'));
    expect(JSON.parse((await running).stdout)).to.include({ right: true, backend: 'wasm' });
  });

  describe('in a page that loads a minified build from another origin', () => {
    let browser, library;
    before(async () => {
      const files = await bundle({ visitor }, { minify: true, keepNames: true });
      library = await serve(files, { headers: { 'Access-Control-Allow-Origin': '*' } });
      browser = await launchBrowser({ setup: 'no-gpu' });
    });
    after(() => Promise.all([browser?.close(), library?.close()]));

    /** A policy does not bind code that the driver evaluates, so the page's own script does the work. */
    async function visit(headers, mode) {
      const script = `Object.defineProperty(navigator, 'hardwareConcurrency', { value: 4 });
        window.outcome = import('${library.url}visitor.js').then(({ visit }) => visit(${JSON.stringify(mode)}));`;
      const files = new Map([
        ['/index.html', '<script src="/page.js"></script>'],
        ['/page.js', script],
      ]);
      const site = await serve(files, { headers });
      const page = await browser.newPage();
      try {
        await page.goto(site.url);
        const outcome = await page.evaluate('window.outcome');
        expect(outcome.right).to.equal(true);
        return outcome;
      } finally {
        await Promise.all([page.close(), site.close()]);
      }
    }
    const policy = (more) => ({ ...ISOLATION, 'Content-Security-Policy': `script-src 'self' ${library.url} ${more}` });

    it('do the work where the page is isolated', async () => {
      expect(await visit(ISOLATION, 'threaded')).to.include({ backend: 'wasm' });
      expect((await visit(ISOLATION)).report).to.match(/with SIMD, on 4 threads/);
    });

    it('are done without where it is not', async () => {
      expect((await visit({})).report).to.match(/one thread, since the page is not cross-origin isolated/);
    });

    it('are done without where a policy blocks them', async () => {
      const { backend, report } = await visit(policy("'wasm-unsafe-eval'"));
      expect(backend).to.equal('wasm');
      expect(report).to.match(/one thread, since workers are blocked.*Content-Security-Policy/);
    });

    it('give way to cpu where a policy blocks WebAssembly', async () => {
      const { backend, report } = await visit(policy(''));
      expect(backend).to.equal('cpu');
      expect(report).to.match(/WebAssembly is blocked/);
    });
  });
});
