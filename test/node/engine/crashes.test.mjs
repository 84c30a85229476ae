import { expect } from 'chai';
import { openModule } from '../../../scripts/lib/page.mjs';

const CORNERS = [
  [0, 0],
  [63, 0],
  [0, 63],
];

function stateAfter(steps) {
  return Array.from({ length: 256 }, (_, index) => {
    let value = 0;
    for (let step = 0; step < steps; step++) value = (Math.imul(value, 1664525) + index + 1) >>> 0;
    return value;
  });
}

describe("engine: two crashes of the browser's GPU process", () => {
  for (const [backend, setup] of Object.entries({ webgpu: 'swiftshader', webgl2: 'no-webgpu' })) {
    it(`leave a simulation that began on ${backend} exact, and its view on the screen`, async function () {
      this.timeout(120_000);
      const module = new URL('fixtures/survivor.mjs', import.meta.url);
      const { browser, page, call, close } = await openModule(module, { setup, onConsole: () => undefined });
      try {
        const session = await browser.newBrowserCDPSession();
        await call('start', backend);
        let seen;
        for (let crashes = 0; crashes <= 2; crashes++) {
          if (crashes) await session.send('Browser.crashGpuProcess');
          seen = await call('stateAfter', crashes);
          expect(seen.state).to.eql(stateAfter(seen.steps));
          if (crashes < 2) expect(seen.backend).to.equal(backend);
          const screenshot = await page.screenshot({ clip: { x: 0, y: 0, width: 64, height: 64 } });
          expect(await call('pixelsOf', screenshot.toString('base64'), CORNERS)).to.eql([
            [0, 0, 51, 255],
            [255, 0, 51, 255],
            [0, 255, 51, 255],
          ]);
        }
        expect(seen.backend).not.to.equal(backend);
        expect(seen.events).to.eql(['lost', 'lost', 'backendchange']);
      } finally {
        await close();
      }
    });
  }
});
