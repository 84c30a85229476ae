// Runs code in a page of headless Chromium.
import { fileURLToPath } from 'node:url';
import { launchBrowser } from './browser.mjs';
import { builtPackage } from './built-package.mjs';
import { bundle, mapStack } from './bundle.mjs';
import { serve } from './serve.mjs';

const BLANK_PAGE = '<!doctype html><meta charset="utf-8"><title>Downlevel</title><body></body>';

/**
 * Serves `files` (see `serve`), launches a browser and opens `path`. Gives Playwright's `browser` and `page`, the
 * server's `url`, the page's uncaught `errors` so far, and `close`, which the caller must call.
 */
export async function openPage(files, { setup, flags, headers, path = '', context, onConsole = console.log } = {}) {
  const server = await serve(new Map([['/index.html', BLANK_PAGE], ...files]), { headers });
  let browser;
  const close = () => Promise.all([browser?.close(), server.close()]);
  try {
    browser = await launchBrowser({ setup, flags });
    const page = await browser.newPage(context);
    const errors = [];
    page.on('pageerror', (error) => errors.push(mapStack(error.stack || error.message, files)));
    page.on('console', (message) => onConsole(mapStack(message.text(), files)));
    await page.goto(server.url + path, { timeout: 120_000 });
    return { browser, page, url: server.url, errors, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * Bundles a module, given by path or file URL, into a blank page. Gives what `openPage` does, and
 * `call(name, ...args)`, which runs one of the module's exports there. A call rejects if the page throws or crashes,
 * or goes `patience` milliseconds without a result or a call of `globalThis.report(value)`, which reaches `onReport`.
 * With `built`, a `dist` folder, the module's imports of the package's entries get that build.
 */
export async function openModule(module, { entryPoints, built, patience = 300_000, onReport, ...options } = {}) {
  const dist = built && builtPackage(built);
  const path = module instanceof URL ? fileURLToPath(module) : module;
  const files = new Map([...(await bundle({ ...entryPoints, module: path }, dist?.options)), ...(dist?.files ?? [])]);
  const opened = await openPage(files, options);
  const { page, errors } = opened;
  let watchdog;
  await page.exposeFunction('report', (value) => {
    watchdog?.refresh();
    onReport?.(value, (stack) => mapStack(stack, files));
  });

  async function call(name, ...args) {
    const stalled = new Promise((_, reject) => {
      watchdog = setTimeout(() => reject(new Error(`The page gave no answer for ${patience / 1000} s.`)), patience);
    });
    const running = page.evaluate(async ([name, args]) => (await import('/module.js'))[name](...args), [name, args]);
    try {
      const result = await Promise.race([running, stalled]);
      if (errors.length > 0) throw new Error(`Uncaught in the page: ${errors.splice(0).join('\n')}`);
      return result;
    } catch (error) {
      throw new Error(mapStack(error.message, files), { cause: error });
    } finally {
      clearTimeout(watchdog);
    }
  }
  return { ...opened, call };
}

/** Runs one export of a module in a browser of its own, and gives its result. `options` are `openModule`'s. */
export async function runInPage(module, name, args = [], options = {}) {
  const { call, close } = await openModule(module, options);
  try {
    return await call(name, ...args);
  } finally {
    await close();
  }
}
