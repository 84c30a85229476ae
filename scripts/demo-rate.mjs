// Measures the frame rate that the demo settles at, on each backend.
import { loadavg } from 'node:os';
import { chooseBackends } from './lib/browser.mjs';
import { command } from './lib/command.mjs';
import { buildDemo } from './lib/demo.mjs';
import { openPage } from './lib/page.mjs';

const VIEWPORT = { width: 1280, height: 720 };
const SETTLING_MS = 10_000;
const MEASURING_MS = 6000;

/** In the page: the mean of the rates that the meter shows, each weighted by the time that it covers. */
async function watchMeter(milliseconds) {
  const meter = document.querySelector('#rate');
  const rates = [];
  const timer = setInterval(() => rates.push(parseFloat(meter.textContent)), 100);
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  clearInterval(timer);
  return rates.reduce((sum, rate) => sum + rate, 0) / rates.length;
}

/** The processor time of all the browser's processes. It depends less than the frame rate on what else is running. */
async function cpuSeconds(session) {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

async function measure(page, session) {
  await page.locator('#rate').getByText('fps').waitFor({ timeout: 120_000 });
  await page.waitForTimeout(SETTLING_MS);
  const before = await cpuSeconds(session);
  const rate = await page.evaluate(watchMeter, MEASURING_MS);
  const cpu = (1000 * ((await cpuSeconds(session)) - before)) / ((rate * MEASURING_MS) / 1000);
  const scene = await page.textContent('#stage figcaption span');
  const picture = await page.$eval('#stage canvas', (canvas) => {
    return `${canvas.width} × ${canvas.height} pixels${canvas.closest('.coarse') ? ', coarse' : ''}`;
  });
  return `${rate.toFixed(0)} fps, ${cpu.toFixed(0)} ms of processor time a frame; ${picture}; ${scene}`;
}

await command(
  {
    usage: 'npm run bench:demo -- [--setup NAME] [--backend LIST] [--effort NUMBER]',
    options: {
      setup: { type: 'string', default: 'swiftshader' },
      backend: { type: 'string' },
      effort: { type: 'string' },
    },
  },
  async ({ setup, backend, effort }) => {
    const backends = chooseBackends(setup, backend);
    if (effort !== undefined && !(effort > 0)) throw new Error(`--effort takes a number above 0, and not "${effort}".`);
    const options = { setup, path: 'icon.svg', context: { viewport: VIEWPORT }, onConsole() {} };
    const { browser, page, url, close } = await openPage(await buildDemo(), options);
    try {
      const session = await browser.newBrowserCDPSession();
      for (const name of backends) {
        await page.goto(`${url}?${new URLSearchParams({ backend: name, ...(effort && { effort }) })}`);
        console.log(`${name}: ${await measure(page, session)}; load average ${loadavg()[0].toFixed(1)}`);
      }
    } finally {
      await close();
    }
    return true;
  },
);
