// Drives the demo's device check in a browser, at a phone's size, on a few of its steps.
import { expect } from 'chai';
import { bundle } from '../../../scripts/lib/bundle.mjs';
import { buildDemo } from '../../../scripts/lib/demo.mjs';
import { openPage } from '../../../scripts/lib/page.mjs';
import { cases } from '../../cases/index.mjs';

const SUBSET = 'histogram';
const count = Object.values(cases)
  .flat()
  .filter(({ name }) => name.toLowerCase().includes(SUBSET)).length;
const ALL_CASES = `${count} of ${count}`;

describe('the device check', function () {
  this.timeout(120_000);
  let opened;
  let imitations;
  let page;

  before(async () => {
    const options = { splitting: false, format: 'iife', globalName: 'imitations', sourcemap: false };
    const script = (await bundle({ script: 'src/verify/profiles/index.ts' }, options)).get('/script.js');
    imitations = (...names) => `${script};imitations.imitate(${JSON.stringify(names)});`;
    opened = await openPage(await buildDemo(), { path: 'icon.svg' });
  });
  afterEach(() => page.close());
  after(() => opened?.close());

  async function open(query, script = '') {
    page = await opened.browser.newPage({ viewport: { width: 390, height: 844 } });
    page.setDefaultTimeout(100_000);
    await page.addInitScript(script);
    await page.goto(`${opened.url}check.html?${query}`);
  }

  async function finish() {
    await page.waitForSelector('#verdict.good, #verdict.bad');
    const rows = await page.$$eval('tbody tr', (all) =>
      all.map((row) => [...row.cells].map((cell) => cell.textContent)),
    );
    const table = Object.fromEntries(rows.map(([heading, ...cells]) => [heading, cells]));
    return { table, verdict: await page.textContent('#verdict'), report: await page.inputValue('#report') };
  }

  it('runs the self-test, cases and benchmark on each backend, with the library of iOS 15', async () => {
    await open(`only=${SUBSET}`, `${imitations('ios-15-library')}; delete Navigator.prototype.clipboard;`);
    const { table, verdict, report } = await finish();
    expect(verdict, report).to.equal('Everything passed on WebGPU, WebGL2, Wasm, CPU.');
    expect(count).to.be.above(0);
    expect(table['Self-test']).to.deep.equal(Array(4).fill('passed'));
    expect(table.Cases).to.deep.equal(Array(4).fill(ALL_CASES));
    for (const time of table['Histogram of 16,384']) expect(time).to.match(/^[\d.]+ ms$/);
    expect(report).to.match(/SwiftShader/);
    expect(await page.$eval('progress', (bar) => bar.position)).to.equal(1);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).to.equal(390);

    await page.click('#copy');
    await page.evaluate(() => document.body.append(Object.assign(document.createElement('textarea'), { id: 'bug' })));
    await page.press('#bug', 'ControlOrMeta+V');
    expect(await page.inputValue('#bug')).to.equal(report);
  });

  it('carries on past a backend that hangs and one that is absent', async () => {
    await open('only=benchmark dispatch&timeout=5', imitations('stuck-adapter', 'no-webgl2'));
    const { table, verdict, report } = await finish();
    expect(verdict, report).to.equal('Something failed on WebGPU.');
    expect(table['Self-test']).to.deep.equal(['failed', 'unavailable', 'passed', 'passed']);
    expect(table['Dispatch and read back'][2]).to.match(/ ms$/);
    expect(report).to.contain('Self-test: no answer in 5 s');
  });

  it('carries on after a reload, which is how a phone ends a page that crashes', async () => {
    await open('only=benchmark dispatch&backend=webgpu,cpu', imitations('stuck-adapter'));
    await page.waitForSelector('text=WebGPU: Self-test');
    await page.reload();
    const { table, report } = await finish();
    expect(table['Self-test']).to.deep.equal(['failed', 'passed']);
    expect(report).to.contain('Self-test: the page crashed or was reloaded here');
  });

  it('reports a wrong answer', async () => {
    await open(`only=${SUBSET}&backend=webgpu`, () => {
      const { createShaderModule } = GPUDevice.prototype;
      GPUDevice.prototype.createShaderModule = function ({ code }) {
        const isAtWork = !document.querySelector('#verdict').textContent.includes('Self-test');
        return createShaderModule.call(this, { code: isAtWork ? code.replaceAll('atomicAdd', 'atomicSub') : code });
      };
    });
    const { table, verdict, report } = await finish();
    expect(verdict).to.equal('Something failed on WebGPU.');
    expect(table.Cases).not.to.deep.equal([ALL_CASES]);
    expect(table['Histogram of 16,384']).to.deep.equal(['failed']);
    expect(report).to.match(/Histogram of 16,384: output\[0\] is \d+, expected \d+/);
  });

  it('explains a mistake in its address', async () => {
    await open('backend=metal');
    expect(await page.textContent('#errors:visible')).to.equal(
      '?backend= takes webgpu, webgl2, wasm, cpu, and not "metal".',
    );
  });
});
