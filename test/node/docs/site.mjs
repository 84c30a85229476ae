// One server and one browser for all the snippets that need a page.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { bundle } from '../../../scripts/lib/bundle.mjs';
import { openPage } from '../../../scripts/lib/page.mjs';
import { untilDrawn } from '../package/visit.mjs';
import { findLibrary } from './library.mjs';
import { inRoot } from './pages.mjs';
import { capturePrinting } from './printing.mjs';

/** Left to itself, an engine would pass over a software GPU. */
const QUERY = '?backend=webgl2';
const SCRIPT_TAG = '<script src="downlevel.js"></script>';

function watchEngines() {
  globalThis.engines = [];
  globalThis.__downlevelObserver = (engine) => globalThis.engines.push(engine);
}

/** In the page: lets any frame loop run, and rejects if queued work has failed. */
async function settle() {
  for (let frame = 0; frame < 3; frame++) {
    await new Promise(requestAnimationFrame);
    const results = await Promise.allSettled(globalThis.engines.map((engine) => engine.finish()));
    const failure = results.find(({ reason }) => reason && reason.code !== 'destroyed');
    if (failure) throw failure.reason;
  }
}

function clearPage() {
  for (const engine of globalThis.engines.splice(0)) engine.destroy();
  delete globalThis.engine;
  document.body.replaceChildren();
}

/** Writes the programs and the files that they name to `folder`, and gives what the server needs. */
async function buildSite(folder, { programs, files, documents }) {
  for (const { marks, code } of files) writeFileSync(join(folder, marks.file), code, { flag: 'wx' });
  for (const { file, code } of programs) writeFileSync(join(folder, file), code, { flag: 'wx' });
  const inPage = programs.filter(({ marks }) => !marks.node).map(({ name, file }) => [name, join(folder, file)]);
  const { alias, classic } = await findLibrary(folder);
  const modules = await bundle(
    { 'in-page': inRoot('test/node/docs/in-page.mjs'), ...Object.fromEntries(inPage) },
    { alias, nodePaths: [inRoot('node_modules')], sourcemap: false },
  );
  const withScript = (code) => (code.includes('<script src') ? code : SCRIPT_TAG + code);
  return new Map([
    ...files.map(({ marks, code }) => [`/${marks.file}`, code]),
    ...documents.map(({ name, code }) => [`/${name}.html`, `<!doctype html>${withScript(code)}`]),
    ...modules,
    ['/downlevel.js', classic],
  ]);
}

/** Gives `run(program)`, which resolves to what it printed, `load(document)` and `close()`. */
export async function openSite(folder, contents) {
  const context = { viewport: { width: 320, height: 720 } };
  const { page, url, errors, close } = await openPage(await buildSite(folder, contents), { context, onConsole() {} });
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.addInitScript(watchEngines);

  /** `tidy` stops whatever still runs, so that its errors are not blamed on the next snippet. */
  async function withoutErrors(work, tidy) {
    try {
      const result = await work();
      await page.evaluate(settle);
      return result;
    } finally {
      await tidy();
      const complaints = errors.splice(0);
      expect(complaints, complaints.join('\n')).to.have.lengthOf(0);
    }
  }

  async function runInNode({ file }) {
    globalThis.page = page;
    return capturePrinting(() => import(pathToFileURL(join(folder, file)))).finally(() => delete globalThis.page);
  }

  const runInPage = (program) => page.evaluate(async (each) => (await import('/in-page.js')).runProgram(each), program);

  /** Programs share one blank page, which saves loading the library again for each. */
  async function run(program) {
    if (page.url() !== url + QUERY) await page.goto(url + QUERY);
    return withoutErrors(
      () => (program.marks.node ? runInNode(program) : runInPage(program)),
      () => page.evaluate(clearPage),
    );
  }

  async function show({ name }) {
    await page.goto(`${url}${name}.html${QUERY}`);
    expect(await untilDrawn(page)).not.to.include('failed');
    await page.locator('canvas').first().waitFor({ timeout: 30_000 });
  }

  const load = (document) =>
    withoutErrors(
      () => show(document),
      () => page.goto('about:blank'),
    );

  return { run, load, close };
}
