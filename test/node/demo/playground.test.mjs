// Drives the playground as `npm run build:demo` writes it, served from deep in a site, at a phone's size.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { GALLERY } from '../../../demo/playground/documents/gallery.js';
import { randomNumbers } from '../../../demo/playground/plan/fill.js';
import { openPage } from '../../../scripts/lib/page.mjs';
import { readFolder, root } from '../../../scripts/lib/paths.mjs';

const BASE = 'some/deep.folder/';
const BACKENDS = ['cpu', 'wasm', 'webgl2', 'webgpu'];
const ALL_AGREE = 'WebAssembly, WebGL2 and WebGPU agree with the reference.';
const DOUBLE = `// Größe: 二倍 🙂
@group(0) @binding(0) var<storage, read_write> données: array<f32>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) { données[id.x] *= 2; }`;

function lifeAfter(steps, cells, width, height) {
  const next = cells.map((isAlive, at) => {
    const [x, y] = [at % width, Math.floor(at / width)];
    const around = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => [dx, dy])).filter(([dx, dy]) => dx || dy);
    const count = around.filter(([dx, dy]) => cells[((y + dy + height) % height) * width + ((x + dx + width) % width)]);
    return count.length === 3 || (isAlive && count.length === 2);
  });
  return steps > 1 ? lifeAfter(steps - 1, next, width, height) : next;
}

describe('the built demo', function () {
  this.timeout(120_000);
  let files;
  let opened;
  let page;
  const missing = [];

  before(async () => {
    const folder = mkdtempSync(join(tmpdir(), 'downlevel-demo-'));
    execFileSync(process.execPath, [join(root, 'scripts/build-demo.mjs'), '--out', join(folder, BASE)]);
    files = readFolder(folder, () => true);
    rmSync(folder, { recursive: true });
    const context = { viewport: { width: 390, height: 844 }, reducedMotion: 'reduce', permissions: ['clipboard-read'] };
    opened = await openPage(files, { path: `${BASE}icon.svg`, context, onConsole() {} });
    page = opened.page;
    page.setDefaultTimeout(100_000);
    page.on('response', (response) => response.ok() || missing.push(response.url()));
  });
  after(() => opened?.close());
  afterEach(async () => {
    expect([await text('#errors'), ...opened.errors.splice(0), ...missing.splice(0)]).to.deep.equal(['']);
  });

  const text = (selector) => page.textContent(selector);
  const editor = () => page.getByRole('textbox', { name: 'WGSL source' });
  const source = async () => (await editor().locator('.cm-line').allTextContents()).join('\n');
  const headlines = () => page.locator('.verdict b').allTextContents();
  const runEnds = () =>
    page.waitForFunction(
      () =>
        !/…$|^Edited/.test(document.querySelector('#summary').textContent) &&
        document.querySelector('#run').textContent === 'Run',
    );

  async function pick(title) {
    await page.getByRole('link', { name: title, exact: true }).click();
    await runEnds();
  }

  async function write(code) {
    await editor().press('ControlOrMeta+a');
    await page.keyboard.insertText(code);
  }

  async function run(code) {
    await write(code);
    await page.keyboard.press('ControlOrMeta+Enter');
    await runEnds();
  }

  /** The rows of a backend's list of numbers, by label. */
  async function listed(backend) {
    const rows = (await text(`#${backend} pre`)).split('\n').map((row) => row.split(/ +/));
    return Object.fromEntries(rows.map(([label, value]) => [label, Number(value)]));
  }

  it('runs its other pages under any base path, and carries the licences of what it bundles', async () => {
    await page.goto(`${opened.url}${BASE}check.html?backend=wasm&only=read%20back`);
    await page.locator('#verdict.good').waitFor();
    await page.goto(`${opened.url}${BASE}?backend=wasm&scene=bits`);
    await page.getByText('workgroups').waitFor();
    expect(await page.getByRole('link', { name: 'Playground' }).getAttribute('href')).to.equal('playground.html');
    expect(String(files.get(`/${BASE}licenses.txt`)))
      .to.include('# @codemirror/view')
      .and.include('# twgl.js');
  });

  describe('the playground', () => {
    before(async () => {
      await page.goto(`${opened.url}${BASE}playground.html`);
      await runEnds();
    });

    it('opens on Life, which every backend plays as plain JavaScript does', async () => {
      expect(await text('#summary')).to.equal(ALL_AGREE);
      const [width, height, steps] = [72, 48, 90];
      const random = randomNumbers('before');
      const start = Array.from({ length: width * height }, () => Math.floor(3 * random()) === 1);
      const living = () =>
        page.$$eval('.figure canvas', (canvases) =>
          canvases.map((canvas) => {
            const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
            return [...data].filter((_, at) => at % 4 === 0).map((red) => red === 255);
          }),
        );
      const last = lifeAfter(steps, start, width, height);
      expect(last.filter(Boolean)).to.have.length.above(100);
      expect(await living()).to.deep.equal(BACKENDS.map(() => last));
      await page.getByRole('slider').press('Home');
      expect(await living()).to.deep.equal(BACKENDS.map(() => lifeAfter(1, start, width, height)));
      for (const backend of BACKENDS) expect(await text(`#${backend} .time`)).to.match(/\d ms$/);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).to.equal(390);
    });

    it('counts a histogram as plain JavaScript does', async () => {
      await pick('Histogram');
      expect(await text('#summary')).to.equal(ALL_AGREE);
      const random = randomNumbers('throws');
      const die = () => Math.floor(12 * random());
      const bins = new Array(45).fill(0);
      for (let count = 0; count < 16_384; count++) bins[die() + die() + die() + die()]++;
      for (const backend of BACKENDS) {
        const titles = await page.$$eval(`#${backend} .bars i`, (bars) => bars.map(({ title }) => title));
        expect(titles, backend).to.deep.equal(bins.map((count, bin) => `bins[${bin}] is ${count}`));
      }
    });

    it('reduces to π, and shows the GLSL', async () => {
      await pick('Reduction');
      expect(await text('#summary')).to.equal(ALL_AGREE);
      const strips = Array.from({ length: 64 }, (_, at) => 4 / (1 + ((at + 0.5) / 4096) ** 2) / 4096);
      for (const backend of BACKENDS) {
        const rows = await listed(backend);
        // Twelve rounds of sums, and the terms' own rounding, each of up to 2⁻²³.
        expect(rows.pi, backend).to.be.closeTo(Math.PI, 16 * 2 ** -23 * Math.PI);
        expect(rows['parts[0]'], backend).to.be.closeTo(
          strips.reduce((a, b) => a + b),
          16 * 2 ** -27,
        );
      }
      await page.getByRole('button', { name: 'GLSL' }).click();
      expect(await page.getByRole('textbox', { name: 'Generated GLSL' }).textContent()).to.match(
        /strips: .*#version 300 es/,
      );
      await page.getByRole('button', { name: 'Output' }).click();
    });

    for (const { title } of GALLERY.filter(({ id }) => !['life', 'histogram', 'reduction', 'race'].includes(id))) {
      it(`agrees on ${title} on every backend`, async () => {
        await pick(title);
        expect(await text('#summary')).to.equal(ALL_AGREE);
      });
    }

    it('marks a race where it is, and agrees once it is mended', async () => {
      await pick('A race');
      expect(await headlines()).to.deep.equal(BACKENDS.map(() => 'Data race on line 11'));
      expect(await text('.cm-problem')).to.equal('copy[lane] = values[lane]');
      expect(await text('.cm-message')).to.match(/^data race.* line 13/);
      await run((await source()).replace('// workgroupBarrier', 'workgroupBarrier'));
      expect(await text('#summary')).to.equal(ALL_AGREE);
      expect(await page.locator('.cm-message').count()).to.equal(0);
    });

    it('marks a compile error as it is typed, leads the keyboard to it, and lets Tab out', async () => {
      await write(DOUBLE.replace('*= 2', '*= twice'));
      await page.locator('.cm-message').waitFor();
      expect(await text('.cm-problem')).to.equal('twice');
      expect(await text('.cm-message'))
        .to.include('twice')
        .and.not.include('^');
      expect(await text('#go-to-problem')).to.equal('Line 4:70');
      await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
      await page.keyboard.type('3+');
      expect(await source()).to.include('*= 3+twice');
    });

    it('stops a loop that never ends, and keeps it from the GPUs', async () => {
      await run(`//> threads 1\n${DOUBLE.replace('données[id.x] *= 2;', 'loop { if données[0] < 0 { break; } }')}`);
      expect(await headlines()).to.deep.equal(['Failed', 'Not run', 'Not run', 'Not run']);
      expect(await text('.cm-message')).to.include('loop');
    });

    it('answers its Stop button during a kernel that would take days', async () => {
      await write(
        DOUBLE.replace('données[id.x] *= 2;', 'for (var i = 0u; i < 4000000000; i++) { données[id.x] += 1; }'),
      );
      await page.locator('#cpu[data-state=running]').waitFor();
      await page.getByRole('button', { name: 'Stop' }).click();
      expect(await headlines()).to.deep.equal(BACKENDS.map(() => 'Stopped'));
    });

    it('says which backend computes wrongly, and on what line', async () => {
      await page.evaluate(() => {
        const { createShaderModule } = GPUDevice.prototype;
        GPUDevice.prototype.createShaderModule = function ({ code }) {
          return createShaderModule.call(this, { code: code.replaceAll('4321', '1234') });
        };
      });
      await run(DOUBLE.replace('*= 2', '*= 4321'));
      expect(await headlines()).to.deep.equal(['The reference', 'Agrees', 'Agrees', 'Differs']);
      expect(await text('.cm-message')).to.match(/^On WebGPU: données\[1] is 1234 .* 4321/);
      expect(await text('#go-to-problem')).to.equal('Line 4:53');
    });

    it('runs a pasted kernel that has no settings, and writes down its guesses', async () => {
      await run(DOUBLE);
      expect(await text('#summary')).to.equal(ALL_AGREE);
      for (const backend of BACKENDS) expect(await listed(backend)).to.include({ '[0]': 0, '[21]': 42, '[255]': 510 });
      await page.getByRole('button', { name: 'Settings' }).click();
      await page.getByRole('button', { name: 'Write these' }).click();
      expect(await source())
        .to.include('//> threads 1024\n')
        .and.include('//> fill données index\n');
    });

    it('keeps edits through a reload, an example and a damaged link, and carries them in a link', async () => {
      const draft = `${DOUBLE} nonsense`;
      await write(draft);
      await page.reload();
      await runEnds();
      expect(await source()).to.equal(draft);
      await page.getByRole('button', { name: 'Copy link' }).click();
      const link = await page.evaluate(() => navigator.clipboard.readText());

      await page.getByRole('link', { name: 'Blur' }).click();
      expect(await text('#notice')).to.include('Drafts');
      await page.getByRole('combobox').selectOption({ index: 1 });
      expect(await source()).to.equal(draft);

      await page.goto(link.slice(0, -4));
      await page.getByText('This link is damaged').waitFor();
      await page.reload();
      await page.getByText('This link is damaged').waitFor();
      expect(await source()).to.equal(draft);

      await page.evaluate(() => localStorage.clear());
      await page.goto(`${opened.url}${BASE}icon.svg`);
      await page.goto(link);
      await runEnds();
      expect(await source()).to.equal(draft);
    });

    it('leaves alone a draft that another tab has changed, and deletes only the one that is open', async () => {
      const stored = () => page.evaluate(() => Object.values(localStorage).map((draft) => JSON.parse(draft).source));
      await run('a fault');
      await page.evaluate(() => localStorage.clear());
      await write('mine');
      await page.evaluate(() => {
        const [[key, draft]] = Object.entries(localStorage);
        localStorage.setItem(key, draft.replace('mine', 'theirs'));
      });
      await page.keyboard.type('!');
      expect(await stored()).to.have.members(['theirs', 'mine!']);
      await runEnds();
      page.once('dialog', (dialog) => dialog.accept());
      await page.getByRole('button', { name: 'Delete this draft' }).click();
      expect(await stored()).to.deep.equal(['theirs']);
    });

    it("works under default-src 'self' with no storage, and says why a backend is unavailable", async () => {
      await page.route('**/playground.html', (route) =>
        route.fulfill({
          body: files.get(`/${BASE}playground.html`),
          headers: { 'Content-Type': 'text/html', 'Content-Security-Policy': "default-src 'self'" },
        }),
      );
      await page.addInitScript(() => {
        window.violations = [];
        addEventListener('securitypolicyviolation', ({ blockedURI }) => window.violations.push(blockedURI));
        Object.defineProperty(window, 'localStorage', { get: () => JSON.parse('blocked') });
        delete Navigator.prototype.gpu;
      });
      await page.reload();
      await run(DOUBLE);
      expect(await headlines()).to.deep.equal(['The reference', 'Unavailable', 'Agrees', 'Unavailable']);
      expect(await text('#wasm .detail')).to.match(/Content.Security.Policy/);
      expect(await text('#notice')).to.include('not storing');
      expect(await page.$eval('#editor .cm-scroller', (element) => getComputedStyle(element).display)).to.equal('flex');
      expect(await page.evaluate(() => window.violations.filter((what) => what !== 'wasm-eval'))).to.deep.equal([]);
      await page.reload();
      await runEnds();
      expect(await source()).to.equal(DOUBLE);
    });
  });
});
