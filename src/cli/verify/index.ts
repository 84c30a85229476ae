// `downlevel verify`
import { existsSync } from 'node:fs';
import { BACKEND_NAMES } from '../../core/device.js';
import { PROFILES } from '../../verify/profiles/index.js';
import { formatReport, titleOf } from '../../verify/report/format.js';
import { runEverywhere } from '../../verify/report/report.js';
import type { Arguments } from '../arguments.js';
import type { Command, Outcome } from '../command.js';
import { twoColumns } from '../help.js';
import { Browser } from './browser.js';
import { findBrowser } from './find-browser.js';
import { visitOn, type Visit } from './visit.js';

const WAIT_SECONDS = 2;
const TIMEOUT_SECONDS = 120;
const NATIVE_FLAGS = ['--enable-gpu', '--ignore-gpu-blocklist'];
const SOFTWARE_FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--use-webgpu-adapter=swiftshader'];
/** Without these, a WebGPU canvas on Linux loses the software device. */
const LINUX_FLAGS = ['--enable-features=Vulkan', '--use-vulkan=swiftshader'];

function parseUrl(operands: readonly string[]): string {
  if (operands.length !== 1) throw new Error('verify needs one URL, such as http://localhost:5173/');
  const [given] = operands;
  if (existsSync(given) || given.startsWith('file:')) {
    throw new Error(`${given} is a file, from which a page cannot load modules: serve it, and give its http:// URL`);
  }
  const url = /^(localhost|[^/]+:\d+)(\/|\?|$)/.test(given) ? `http://${given}` : given;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) throw new Error(`'${given}' is not an http:// or https:// URL`);
  return url;
}

function listProfiles(): Outcome {
  const rows = Object.entries(PROFILES).map(([name, { description }]) => [name, description] as const);
  return { status: 0, text: twoColumns(rows), data: { profiles: Object.fromEntries(rows) } };
}

async function run(given: Arguments): Promise<Outcome> {
  if (given.has('list-profiles')) return listProfiles();
  const visit: Visit = {
    url: parseUrl(given.operands),
    script: given.last('evaluate'),
    wait: given.number('wait', WAIT_SECONDS),
    timeout: given.number('timeout', TIMEOUT_SECONDS + given.number('wait', WAIT_SECONDS)),
  };
  const named = given.choices('backend', BACKEND_NAMES);
  const plan = {
    backends: named.length ? named : BACKEND_NAMES,
    profiles: given.choices('profile', Object.keys(PROFILES)),
    required: named.length > 0,
  };
  const softwareFlags = [...SOFTWARE_FLAGS, ...(process.platform === 'linux' ? LINUX_FLAGS : [])];
  const flags = [...(given.has('gpu') ? NATIVE_FLAGS : softwareFlags), ...given.all('browser-arg')];
  const browser = await Browser.launch(findBrowser(given.last('browser')), flags);
  try {
    const report = await runEverywhere(plan, (target) => {
      if (process.stderr.isTTY) console.error(`Opening the page on ${titleOf(target)}`);
      return visitOn(browser, target, visit);
    });
    return { status: report.ok ? 0 : 1, text: formatReport(report), data: report };
  } finally {
    await browser.close();
  }
}

export const verify: Command = {
  name: 'verify',
  operands: 'URL',
  summary: 'Open a page in headless Chrome on each backend, in test mode, and fail on any mismatch, race or error.',
  options: {
    backend: { value: 'LIST', help: `some of ${BACKEND_NAMES.join(',')}; each must start (default: all that can)` },
    profile: { value: 'LIST', help: 'run each backend under each of these device profiles too' },
    'list-profiles': { help: 'print the profiles, and open nothing' },
    evaluate: { value: 'CODE', help: 'JavaScript to run and await once the page has loaded, such as a click' },
    wait: {
      value: 'SECONDS',
      help: `keep watching for this long after the last new kernel (default: ${WAIT_SECONDS})`,
    },
    timeout: { value: 'SECONDS', help: `fail a run that takes longer (default: ${TIMEOUT_SECONDS} more than --wait)` },
    gpu: { help: "use this machine's GPU, and not the software one" },
    browser: { value: 'PATH', help: 'Chrome or Chromium (default: CHROME_PATH, or one that is installed)' },
    'browser-arg': { value: 'FLAG', help: 'one more flag for the browser; may be repeated' },
  },
  run,
};
