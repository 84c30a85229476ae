import { expect } from 'chai';
import { OFFLINE_FLAGS } from '../../../scripts/lib/browser.mjs';
import { bundle } from '../../../scripts/lib/bundle.mjs';
import { ensureBrowser } from '../../../scripts/lib/find-browser.mjs';
import { serve } from '../../../scripts/lib/serve.mjs';
import { BACKEND_NAMES } from '../../../src/core/device.js';
import * as kernels from '../../support/faulty-kernels.mjs';
import { useCli } from './support.mjs';

/** As a careless site might, it names a backend, turns test mode off and swallows every error. */
const SITE = `
  import { createEngine } from '/index.js';
  const kernels = ${JSON.stringify(kernels)};
  export async function run(name, options) {
    const engine = await createEngine({ backend: 'cpu', verify: false });
    engine.on('error', () => {});
    const data = engine.buffer(new Float32Array([1, 2, 3, 4, 5, 6, 7, 8]));
    await engine.kernel(kernels[name], options).then((kernel) => kernel.dispatch({ data }, { threads: 8 }), () => {});
  }`;
const SCRIPTS = {
  good: "run('DOUBLE');",
  large: "const worker = new Worker('/worker.js', { type: 'module' }); worker.onmessage = () => run('LARGE');",
  racy: "await run('DOUBLE', { verify: false }); run('RACY');",
  broken: "await run('DOUBLE'); await run('INVALID'); throw new Error('oops');",
  button: "document.body.onclick = () => run('DOUBLE');",
  hung: 'setTimeout(() => { for (;;); });',
};

describe('downlevel verify', () => {
  const cli = useCli();
  let server;
  let browserArgs;

  before(async () => {
    const importing = "import { run } from '/site.js';";
    const files = new Map([...(await bundle({ index: 'src/index.ts' })), ['/site.js', SITE]]);
    files.set('/worker.js', `${importing} await run('LARGE'); postMessage('');`);
    for (const [name, script] of Object.entries(SCRIPTS)) {
      files.set(`/${name}.js`, `${importing} ${script}`);
      files.set(`/${name}.html`, `<!doctype html><body><script type="module" src="/${name}.js"></script>`);
    }
    server = await serve(files, { headers: { 'Content-Security-Policy': "default-src 'self' 'wasm-unsafe-eval'" } });
    browserArgs = ['--browser', ensureBrowser(), ...OFFLINE_FLAGS.map((flag) => `--browser-arg=${flag}`)];
  });
  after(() => server.close());

  const argsFor = (page, ...args) => ['verify', `${server.url}${page}.html`, '--wait=0.2', ...browserArgs, ...args];
  const verify = (...args) => cli.json(argsFor(...args));
  const outcomes = ({ runs }) => runs.map(({ backend, profile = '', status }) => `${backend} ${profile} ${status}`);

  it('passes a good page on every backend, whatever options the page sets', async () => {
    const { status, ok, runs } = await verify('good');
    expect([status, ok], JSON.stringify(runs)).to.eql([0, true]);
    const checked = runs.map(({ kernels }) => kernels.map(({ backend, checked }) => [backend, checked]));
    expect(checked).to.eql(BACKEND_NAMES.map((backend) => [[backend, 8]]));
  });

  it('fails on a mismatch in a worker or a page, and skips a backend that a profile takes away', async () => {
    const report = await verify('large', '--wait=1', '--backend=webgl2', '--profile=large-shaders-wrong,no-webgl2');
    expect(report.status).to.equal(1);
    expect(outcomes(report)).to.eql([
      'webgl2  passed',
      'webgl2 large-shaders-wrong failed',
      'webgl2 no-webgl2 skipped',
    ]);
    const mismatch = ['data[0]', kernels.large(1)];
    expect(report.runs[1].findings.map(({ path, expected }) => [path, expected])).to.eql([mismatch, mismatch]);
  });

  it('fails on a race, prints its line, and names a kernel that it may not check', async () => {
    const { status, stdout } = await cli.run(argsFor('racy', '--backend=cpu'));
    expect(status).to.equal(1);
    expect(stdout).to.match(/error: race in main\(data\), on cpu\n {2}4:\d+: /);
    expect(stdout).to.include('kernel(data) was not checked');
  });

  it('fails on an uncaught error, and on a compile error that the page hides', async () => {
    const { status, runs } = await verify('broken', '--backend=cpu');
    expect(status).to.equal(1);
    expect(runs[0].findings.map(({ line, message }) => line ?? message)).to.eql([4, 'oops']);
  });

  it('fails if no dispatch ran, and can start a page that waits for a click', async () => {
    const idle = await verify('button', '--backend=cpu');
    expect(idle.status).to.equal(1);
    expect(idle.runs[0].findings[0].message).to.include('no dispatch ran');
    expect(await verify('button', '--backend=cpu', '--evaluate', 'document.body.click()')).to.include({ status: 0 });
  });

  it('gives up on a page that hangs', async () => {
    const { status, runs } = await verify('hung', '--backend=cpu', '--timeout=1.5');
    expect(status).to.equal(1);
    expect(runs[0].findings[0].message).to.include('within --timeout 1.5');
  });

  it('names the cause in one line when it cannot do its work', async () => {
    const page = `${server.url}good.html`;
    await Promise.all([
      cli.expectRefusal(argsFor('absent'), 'absent.html: the server answered'),
      cli.expectRefusal(['verify', page], 'CHROME_PATH is absent', { env: { CHROME_PATH: 'absent' } }),
      cli.expectRefusal(['verify', page, '--browser', process.execPath], 'stopped'),
      cli.expectRefusal(['verify', page, '--profile', 'nokia'], "unknown --profile 'nokia'"),
      cli.expectRefusal(['verify', 'package.json'], 'serve it'),
    ]);
  });
});
