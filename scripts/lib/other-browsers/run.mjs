// Runs tests in a browser that only has to open an address: the page posts its results back to the server.
import { join } from 'node:path';
import { bundle, mapStack } from '../bundle.mjs';
import { root } from '../paths.mjs';
import { serve } from '../serve.mjs';

const PAGE = '<!doctype html><meta charset="utf-8"><body><script type="module" src="runner.js"></script></body>';

/** The arguments after `kind` are those that `runTestsWith` gives. */
export async function runInBrowser(kind, request, { entryPoints, patience, onReport }) {
  const files = await bundle({ ...entryPoints, runner: join(root, 'test/support/posting-runner.mjs') });
  files.set('/index.html', PAGE).set('/request.json', JSON.stringify(request));

  let end;
  const outcome = new Promise((resolve) => (end = resolve));
  const watchdog = setTimeout(() => end(new Error(`The page gave no answer for ${patience / 1000} s.`)), patience);
  function onPost(text) {
    const message = JSON.parse(text);
    watchdog.refresh();
    if (message.type === 'end') end(message.error && new Error(message.error));
    else if (message.type === 'device') console.log(`${message.backend}: ${message.device}`);
    else onReport(message, (stack) => mapStack(stack, files));
  }

  const server = await serve(files, { onPost });
  let browser;
  try {
    browser = await kind.open(server.url);
    console.log(browser.version);
    const error = await Promise.race([outcome, browser.ended]);
    if (error) throw error;
  } finally {
    clearTimeout(watchdog);
    await Promise.all([browser?.close(), server.close()]);
  }
}
