// examples/three and examples/porting, with the files of the installed package.
import { join } from 'node:path';
import { expect } from 'chai';
import { launchBrowser } from '../../../scripts/lib/browser.mjs';
import { readFolder, root } from '../../../scripts/lib/paths.mjs';
import { serve } from '../../../scripts/lib/serve.mjs';
import { createProject, INSTALL_TIMEOUT } from './project.mjs';
import { visit } from './visit.mjs';

const VIEWPORT = { width: 320, height: 240 };

/** Counts the blue pixels in the top third of a screenshot. */
async function countBlueOnTop(page) {
  const picture = [...(await page.screenshot())];
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height / 3);
    return data.filter((value, at) => at % 4 === 2 && value > 100).length;
  }, picture);
}

describe('the examples beside a renderer', () => {
  let server;
  let browser;

  before(async function () {
    this.timeout(INSTALL_TIMEOUT);
    const filesOf = (folder, prefix) =>
      [...readFolder(folder, (path) => !path.endsWith('.map'))].map(([path, text]) => [prefix + path, text]);
    const project = await createProject('examples/porting');
    const files = [
      ...filesOf(project, ''),
      ...filesOf(join(root, 'examples/three'), '/three'),
      ...filesOf(join(project, 'node_modules'), '/three/node_modules'),
      ...filesOf(join(root, 'node_modules/three/build'), '/three/node_modules/three/build'),
    ];
    server = await serve(new Map(files));
    browser = await launchBrowser();
  });

  after(() => Promise.all([browser?.close(), server?.close()]));

  for (const [path, throughHost] of [
    ['webgl.html', false],
    ['webgpu.html', false],
    ['webgl.html?backend=wasm', true],
  ]) {
    it(`has three.js draw moving particles, in ${path}`, async () => {
      await visit(browser, `${server.url}package.json`, { viewport: VIEWPORT }, async (page) => {
        const warnings = [];
        page.on('console', (message) => warnings.push(message.text()));
        await page.goto(`${server.url}three/${path}`);
        // The particles start below the middle of the picture, and only the kernel can lift them.
        while ((await countBlueOnTop(page)) < 200) await page.waitForTimeout(300);
        expect(warnings.filter((text) => /GL_INVALID|WebGL: |validation/i.test(text))).to.deep.equal([]);
        expect(warnings.some((text) => text.includes('through the host'))).to.equal(throughHost);
      });
    });
  }

  for (const backend of ['webgpu', 'webgl2']) {
    it(`gets one histogram from plain WebGPU and from its port, on ${backend}`, async () => {
      const bins = Array(8).fill(0);
      for (let index = 0; index < 1000; index++) bins[Math.floor(Math.sqrt(index + 0.5) / 4)]++;
      await visit(browser, `${server.url}?backend=${backend}`, {}, async (page) => {
        for (const name of ['webgpu', 'downlevel']) {
          expect(await page.locator(`#${name}:not(:empty)`).textContent()).to.equal(String(bins));
        }
      });
    });
  }
});
