// The page of scripts/lib/other-browsers/run.mjs: runs the tests that the server asks for, and posts each event to it.
import { createEngine } from '../../src/index.js';
import { runTests } from './page-runner.mjs';

/** Synchronous, so that events arrive in order and before a test that hangs the page. */
function post(message) {
  const request = new XMLHttpRequest();
  request.open('POST', '/', false);
  request.send(JSON.stringify(message));
}

async function describeDevice(backend) {
  const engine = await createEngine({ backend });
  const { device } = engine.report.find(({ taken }) => taken);
  engine.destroy();
  return device;
}

async function run() {
  const request = await (await fetch('/request.json')).json();
  for (const backend of request.backends) {
    post({ type: 'device', backend, device: await describeDevice(backend).catch((error) => error.message) });
  }
  globalThis.report = post;
  await runTests(request);
}

run().then(
  () => post({ type: 'end' }),
  (error) => post({ type: 'end', error: `${error}\n${error.stack}` }),
);
