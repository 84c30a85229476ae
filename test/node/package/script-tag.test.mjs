// examples/script-tag, and pages like it, with the files of the installed package.
import { expect } from 'chai';
import { launchBrowser } from '../../../scripts/lib/browser.mjs';
import { readFolder } from '../../../scripts/lib/paths.mjs';
import { ISOLATION, serve } from '../../../scripts/lib/serve.mjs';
import { createProject, INSTALL_TIMEOUT } from './project.mjs';
import { PLAIN_HTTP_FLAG, plainHttp, untilDrawn, visit } from './visit.mjs';

const DIST = 'node_modules/downlevel/dist';
const ALL_THREE = `
  <downlevel-nbody width="64" count="16"></downlevel-nbody>
  <downlevel-phantom width="64"></downlevel-phantom>
  <downlevel-shader width="64"><script type="text/wgsl">
    fn pixel(position: vec2f) -> vec4f { return vec4f(fract(time)); }
  </script></downlevel-shader>`;

describe('one script tag', () => {
  const servers = [];
  let files;
  let browser;

  before(async function () {
    this.timeout(INSTALL_TIMEOUT);
    files = readFolder(await createProject('examples/script-tag'), () => true);
    browser = await launchBrowser({ flags: [PLAIN_HTTP_FLAG] });
  });

  after(() => Promise.all([browser, ...servers].map((each) => each?.close())));

  /** Serves the example, with another page in its place if there is `html`. Gives the URL. */
  async function site(html, headers) {
    const page = html ? [['/index.html', `<!doctype html>${html}`]] : [];
    servers.push(await serve(new Map([...files, ...page]), { headers }));
    return servers.at(-1).url;
  }

  it("runs the example from one file, under default-src 'self' on plain http", async () => {
    const viewport = { width: 600, height: 900 };
    await visit(browser, plainHttp(await site()), { reducedMotion: 'reduce', viewport }, async (page) => {
      expect(await untilDrawn(page)).to.deep.equal(['paused', 'paused', 'paused']);
      const seen = await page.evaluate(() => ({
        isSecure: isSecureContext,
        fetched: performance.getEntriesByType('resource').map(({ name }) => name.split('/').pop()),
        box: ['offsetWidth', 'offsetHeight'].map((side) => document.querySelector('downlevel-nbody')[side]),
        api: typeof globalThis.Downlevel.createEngine,
      }));
      expect(seen.fetched.filter((name) => name.endsWith('.js'))).to.deep.equal(['downlevel.js']);
      expect(seen).to.deep.include({ isSecure: false, box: [480, 270], api: 'function' });
      expect(await page.locator('downlevel-nbody').ariaSnapshot()).to.equal('- img "Two galaxies colliding"');
    });
  });

  it('runs as a module from another origin, twice over, and as a classic script with no CORS', async () => {
    const [open, closed] = [await site('', { 'Access-Control-Allow-Origin': '*' }), await site()];
    const module = `<script type="module" src="${open}${DIST}/elements.js"></script>`;
    const classic = `<script src="${closed}${DIST}/downlevel.js"></script>`;
    for (const tags of [module, classic + module]) {
      await visit(browser, await site(tags + ALL_THREE), {}, async (page) => {
        expect(await untilDrawn(page)).to.deep.equal(['running', 'running', 'running']);
      });
    }
  });

  it("runs the N-body's tree on wasm's threads from the classic script", async () => {
    const url = await site(`<script src="${DIST}/downlevel.js"></script>`, ISOLATION);
    await visit(browser, url, {}, async (page) => {
      const { total, threads } = await page.evaluate(async () => {
        const { createEngine, createNBody, plummerSphere } = globalThis.Downlevel;
        const engine = await createEngine({ backend: 'wasm' });
        const system = await createNBody(engine, { ...plummerSphere({ count: 2048 }), method: 'fast' });
        system.step();
        const { total } = await system.energy();
        const kernel = await engine.kernel('@compute @workgroup_size(1) fn main() {}');
        return {
          total,
          threads: / threads /.test(kernel.explain().passes[0].name) === navigator.hardwareConcurrency > 1,
        };
      });
      // A Plummer sphere's energy, in Hénon units.
      expect(total).to.be.closeTo(-0.25, 0.03);
      expect(threads, 'threads on a machine with several cores').to.equal(true);
    });
  });

  it('follows the pixel ratio and the wish for less motion as they change', async () => {
    const html = `<script type="module" src="${DIST}/elements.js"></script>${ALL_THREE}`;
    const url = await site(html, { 'Content-Security-Policy': "default-src 'self'" });
    await visit(browser, url, { deviceScaleFactor: 2, reducedMotion: 'reduce' }, async (page) => {
      const untilWidth = (width) => page.locator(`canvas[width="${width}"]`).nth(2).waitFor();
      expect(await untilDrawn(page)).to.deep.equal(['paused', 'paused', 'paused']);
      await untilWidth(128);
      const session = await page.context().newCDPSession(page);
      const metrics = { width: 800, height: 600, deviceScaleFactor: 3, mobile: false };
      await session.send('Emulation.setDeviceMetricsOverride', metrics);
      await untilWidth(192);
      await page.emulateMedia({ reducedMotion: 'no-preference' });
      expect(await untilDrawn(page)).to.deep.equal(['running', 'running', 'running']);
    });
  });

  it('shows the fallback content alone where nothing can run', async () => {
    const html = `<script src="${DIST}/downlevel.js"></script>
      <downlevel-nbody backend="webgpu"><p>A galaxy</p></downlevel-nbody>`;
    await visit(browser, plainHttp(await site(html)), {}, async (page, complaints) => {
      expect(await untilDrawn(page)).to.deep.equal(['failed']);
      expect(await page.locator('downlevel-nbody').ariaSnapshot()).to.equal('- paragraph: A galaxy');
      expect(complaints.splice(0).join()).to.include('no backend could start');
    });
  });
});
