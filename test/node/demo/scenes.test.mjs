// Drives the demo in a browser, at a phone's size.
import { expect } from 'chai';
import { buildDemo } from '../../../scripts/lib/demo.mjs';
import { openPage } from '../../../scripts/lib/page.mjs';

const BACKENDS = { webgpu: 'WebGPU', webgl2: 'WebGL2', wasm: 'WebAssembly', cpu: 'CPU' };
const TABS = { galaxy: 'Galaxy', phantom: 'Phantom', slime: 'Slime', filter: 'Your picture', bits: 'Bit pattern' };
const GREEN_PICTURE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0H9V9H0" fill="#0f0"/></svg>';

/** Counts, in the page, the moments at which data is asked back from a GPU, and those at which it is given work. */
function countCalls() {
  window.calls = { reads: 0, work: 0 };
  function count(kind, { prototype }, name, counts = () => true) {
    const original = prototype[name];
    let counted = false;
    prototype[name] = function (...args) {
      if (!counts(...args)) return original.apply(this, args);
      if (!counted) window.calls[kind]++;
      counted = true;
      queueMicrotask(() => (counted = false));
      return original.apply(this, args);
    };
  }
  count('reads', WebGL2RenderingContext, 'readPixels');
  count('work', WebGL2RenderingContext, 'drawArrays');
  // A dispatch that may be long leaves a receipt of eight bytes, which is read to find out if the driver dropped it.
  count('reads', GPUBuffer, 'mapAsync', (mode, offset, size) => !(size <= 64));
  count('work', GPUQueue, 'submit');
}

describe('the demo', function () {
  this.timeout(120_000);
  let opened;
  let page;

  before(async () => {
    const context = { viewport: { width: 390, height: 844 }, hasTouch: true };
    opened = await openPage(await buildDemo(), { path: 'icon.svg', context });
    page = opened.page;
    page.setDefaultTimeout(60_000);
    await page.addInitScript(countCalls);
  });
  after(() => opened?.close());

  const text = (selector) => page.textContent(selector);
  const calls = () => page.evaluate(() => window.calls);

  async function expectNoErrors() {
    expect(await text('#errors')).to.equal('');
    expect(opened.errors.splice(0)).to.deep.equal([]);
  }

  /** Waits until the scenes run and the page has then reported on some frames, which it does after `finish`. */
  async function waitForFrames() {
    await page.waitForFunction(() => {
      const captions = [...document.querySelectorAll('.stage:not([hidden]) figcaption span')];
      const running = captions.every((caption) => /\d/.test(caption.textContent));
      return running || !document.querySelector('#errors').hidden;
    });
    await page.evaluate(() => document.querySelector('#rate').replaceChildren());
    await page.waitForFunction(
      () => document.querySelector('#rate').textContent || !document.querySelector('#errors').hidden,
    );
    await expectNoErrors();
  }

  async function visit(query) {
    await page.goto(`${opened.url}?effort=0.25&${query}`);
    await waitForFrames();
  }

  /** The colours on the screen in a stage, between its caption and its hint, as 'red,green,blue'. */
  async function colorsIn(selector) {
    const { x, y, width, height } = await page.locator(selector).boundingBox();
    const shot = await page.screenshot({ clip: { x: x + 10, y: y + 52, width: width - 20, height: height - 96 } });
    return page.evaluate(
      async (bytes) => {
        const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
        const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
        context.drawImage(image, 0, 0);
        const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
        return [...new Set(pixels)].map((pixel) => `${[pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255]}`);
      },
      [...shot],
    );
  }

  for (const [backend, label] of Object.entries(BACKENDS)) {
    it(`draws every scene on ${backend}, and the cross-check finds nothing`, async () => {
      await visit(`backend=${backend}&crosscheck=1`);
      expect(await text('#running')).to.include(label);
      const companion = await page.locator('#companion').boundingBox();
      expect(companion.y + companion.height, 'both stages are on the first screen').to.be.below(844);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).to.equal(390);

      for (const [scene, tab] of Object.entries(TABS)) {
        await page.getByRole('link', { name: tab, exact: true }).tap();
        await waitForFrames();
        expect(page.url()).to.include(`scene=${scene}`);
        expect(await colorsIn('#stage'), scene).to.have.length.above(20);
        for (const name of scene === 'filter' ? ['Halftone', 'Ripple'] : []) {
          await page.getByRole('button', { name }).dispatchEvent('click');
          await waitForFrames();
        }
      }
      expect(await text('#checked')).to.match(/^[1-9][\d,]* of [\d,]+ dispatches .*: no mismatch/);
    });
  }

  for (const backend of ['webgpu', 'webgl2']) {
    it(`reads nothing back to draw on ${backend}, and does nothing while hidden`, async () => {
      // The galaxy runs here too, but only as the main scene does it measure its energy.
      await visit(`backend=${backend}&scene=phantom`);
      expect((await calls()).reads, 'timing the force kernels is seen to read').to.be.above(0);
      // A checkpoint reads each resource back now and then, so some stretches of frames do have reads.
      const reads = [];
      while (reads.length < 6 && !reads.includes(0)) {
        const before = await calls();
        await waitForFrames();
        const after = await calls();
        expect(after.work).to.be.above(before.work);
        reads.push(after.reads - before.reads);
      }
      expect(reads).to.include(0);

      const setHidden = (value) => {
        Object.defineProperty(document, 'hidden', { value, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      };
      await page.evaluate(setHidden, true);
      await expectWorkToStop();
      await page.evaluate(setHidden, false);
      await waitForFrames();
    });
  }

  /** A frame that has begun still ends, so this waits for ten animation frames in a row with no work. */
  function expectWorkToStop() {
    return page.waitForFunction(() => {
      window.quiet = window.quiet?.work === window.calls.work ? window.quiet : { work: window.calls.work, frames: 0 };
      return ++window.quiet.frames > 10 && document.hidden;
    });
  }

  it('keeps the bodies and coarsens the picture below the least effort of a scene', async () => {
    await page.goto(`${opened.url}?effort=0.0625&backend=wasm`);
    await waitForFrames();
    expect(await text('#stage figcaption span')).to.match(/^128 bodies/);
    const stretch = await page.$eval('#stage canvas', (canvas) => canvas.getBoundingClientRect().width / canvas.width);
    expect(stretch).to.be.closeTo(2, 0.02);
    expect(await colorsIn('#stage')).to.have.length.above(20);
    expect(await colorsIn('#companion')).to.have.length.above(1);
  });

  it('holds the galaxy still when paused, turns and zooms it by touch, and changes its preset', async () => {
    await visit('backend=cpu');
    await page.getByRole('button', { name: 'Pause' }).tap();
    async function picture() {
      await waitForFrames();
      return page.locator('#stage canvas').evaluate((canvas) => canvas.toDataURL());
    }
    const session = await page.context().newCDPSession(page);
    async function swipe(from, to) {
      for (const [type, columns] of [
        ['touchStart', from],
        ['touchMove', to],
        ['touchEnd', []],
      ]) {
        await session.send('Input.dispatchTouchEvent', {
          type,
          touchPoints: columns.map((x, id) => ({ x, y: 350, id })),
        });
      }
    }
    const pictures = [await picture(), await picture()];
    await swipe([100], [200]);
    pictures.push(await picture());
    await swipe([150, 230], [100, 280]);
    pictures.push(await picture());
    expect(pictures.map((each) => pictures.indexOf(each))).to.deep.equal([0, 0, 2, 3]);

    await page.getByRole('button', { name: 'Figure eight' }).tap();
    await page.getByText('3 bodies').waitFor();
    expect(page.url()).to.include('preset=figure-eight');
  });

  it("runs the visitor's bodies, plots their energy, and names the line of a fault", async () => {
    await visit('backend=cpu');
    const pick = (name, rows) =>
      page.setInputFiles('input[type=file]', {
        name,
        mimeType: 'text/csv',
        buffer: Buffer.from(`x;y;z;vx;vy;vz;m\n${rows}`),
      });
    await pick('bad.csv', '1;2;3;4;5;six;7');
    await page.getByText("bad.csv, line 2: vz is 'six'").waitFor();
    await pick('pair.csv', '1000;0;0;0;0,5;0;50\n1100;0;0;0;-0,4;0;50');
    await page.getByText('2 bodies').waitFor();
    const plot = () => page.locator('.plot').evaluate((canvas) => canvas.toDataURL());
    const first = await plot();
    while ((await plot()) === first) await waitForFrames();
    expect(await colorsIn('#stage'), 'far from the origin, they are still in view').to.have.length.above(5);
  });

  it('names the invocation that made the pixel under the pointer', async () => {
    await visit('backend=cpu&scene=bits');
    const [width, height] = (await text('#stage figcaption span')).match(/\d+/g).map(Number);
    const box = await page.locator('#stage .picture').boundingBox();
    await page.touchscreen.tap(box.x + (21.5 * box.width) / width, box.y + (35.5 * box.height) / height);
    await page.getByText('(21, 35)').waitFor();
    expect(await text('.label')).to.match(/workgroup \(2, 4\)\s+local +\(5, 3\), index 29/);
  });

  it("filters the visitor's picture, picked or dropped, and says when a file is not one", async () => {
    await visit('backend=cpu&scene=filter');
    await page.setInputFiles('input[type=file]', {
      name: 'a.txt',
      mimeType: 'text/plain',
      buffer: Buffer.from('text'),
    });
    await page.getByText('a.txt is not a picture').waitFor();

    const picked = { name: 'green.svg', mimeType: 'image/svg+xml', buffer: Buffer.from(GREEN_PICTURE) };
    await page.setInputFiles('input[type=file]', picked);
    await page.getByText('green.svg').waitFor();
    await waitForFrames();
    expect(await colorsIn('#stage')).to.include('0,255,0');

    const dataTransfer = await page.evaluateHandle(
      (picture) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([picture], 'blue.svg', { type: 'image/svg+xml' }));
        return transfer;
      },
      GREEN_PICTURE.replace('#0f0', '#00f'),
    );
    await page.dispatchEvent('#stage', 'drop', { dataTransfer });
    await page.getByText('blue.svg').waitFor();
    await waitForFrames();
    expect(await colorsIn('#stage')).to.include('0,0,255');
  });

  it('shows a mismatch when the device computes wrongly', async () => {
    await page.addInitScript(() => {
      if (!location.search.includes('miscompile')) return;
      const { createShaderModule } = GPUDevice.prototype;
      GPUDevice.prototype.createShaderModule = function ({ code }) {
        return createShaderModule.call(this, { code: code.replaceAll('inverseSqrt(', 'sqrt(') });
      };
    });
    await page.goto(`${opened.url}?backend=webgpu&crosscheck=1&miscompile`);
    await page.locator('#checked.failed').waitFor();
    expect(await text('#checked')).to.match(/\d+ mismatch/);
    expect(await text('#errors')).to.include('sums[');
  });

  it('shows why a forced backend cannot start, and still offers the others', async () => {
    await page.addInitScript(() => location.search.includes('webgpu') && delete Navigator.prototype.gpu);
    await page.goto(`${opened.url}?backend=webgpu`);
    await page.locator('#errors').waitFor();
    expect(await text('#errors')).to.include('webgpu');
    await page.getByRole('link', { name: 'CPU', exact: true }).tap();
    await page.waitForURL(/backend=cpu/);
    await waitForFrames();
  });
});
