// Runs kernels from the built package in a browser, adds up what each page fetched, and fails if that is too much.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { command } from './lib/command.mjs';
import { markdownTable } from './lib/markdown.mjs';
import { openPage } from './lib/page.mjs';
import { readFolder, root } from './lib/paths.mjs';
import { KERNELS } from './lib/size-kernels.mjs';

/** Bytes, minified and gzipped. */
const BUDGETS = { webgpu: 45_000, webgl2: 70_000 };
/** The kernels that are over budget. Each is held to its present size instead. Lower these as it shrinks. */
const CEILINGS = {
  webgpu: { 'barriers and atomics': 50_000, pixels: 47_000, 'N-body': 53_000 },
  webgl2: { 'barriers and atomics': 93_000, pixels: 83_400, 'N-body': 80_000 },
};

/** For each browser set-up, the values of `backend` to visit with. The last name is the one that has to run. */
const VISITS = {
  swiftshader: [['webgpu'], ['webgl2'], ['wasm'], ['cpu']],
  // This draws in software, which 'auto' would pass over for wasm.
  'no-webgpu': [['webgpu', 'webgl2']],
};

/** The paths that a new page fetches to run one kernel, those that it fetches in the background included. */
async function visit({ browser, url }, backend, kernel) {
  const page = await browser.newPage();
  const fetched = new Set();
  page.on('request', (request) => fetched.add(new URL(request.url()).pathname));
  await page.goto(url);
  const engine = await page.evaluateHandle(
    async (backend) => (await import('/index.js')).createEngine({ backend }),
    backend,
  );
  const isRight = await engine.evaluate(KERNELS[kernel]);
  const ranOn = await engine.evaluate((engine) => engine.finish().then(() => engine.backend));
  if (!isRight || ranOn !== backend.at(-1)) throw new Error(`The ${kernel} kernel failed on ${backend.at(-1)}.`);
  await page.close();
  return [...fetched];
}

async function measure(files) {
  const visits = [];
  for (const [setup, backends] of Object.entries(VISITS)) {
    const site = await openPage(files, { setup, onConsole() {} });
    try {
      for (const backend of backends) {
        for (const kernel of Object.keys(KERNELS)) {
          const paths = (await visit(site, backend, kernel)).filter((path) => files.has(path));
          visits.push({ row: backend.join(', then '), backend: backend.at(-1), kernel, paths });
        }
      }
    } finally {
      await site.close();
    }
  }
  return visits;
}

const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;

await command({ usage: 'npm run size' }, async () => {
  const files = readFolder(join(root, 'dist'), (path) => path.endsWith('.js'));
  const sizeOf = (path) => gzipSync(files.get(path), { level: 9 }).length;
  const totalOf = ({ paths }) => paths.reduce((total, path) => total + sizeOf(path), 0);
  const visits = await measure(files);

  const usersOf = (path) =>
    [...new Set(visits.map(({ backend }) => backend))].flatMap((backend) => {
      const kernels = visits.filter(({ row, paths }) => row === backend && paths.includes(path)).map((v) => v.kernel);
      if (kernels.length === Object.keys(KERNELS).length) return backend;
      return kernels.length > 0 ? `${backend} (${kernels.join(', ')})` : [];
    });
  const chunks = [...files.keys()].map((path) => [path.slice(1), kilobytes(sizeOf(path)), usersOf(path).join(', ')]);
  console.log(markdownTable(['file', 'gzipped', 'fetched on'], chunks));

  const rows = [...new Set(visits.map(({ row }) => row))].map((name) => {
    const own = visits.filter(({ row }) => row === name);
    const budget = BUDGETS[own[0].backend];
    const cells = own.map((each) => kilobytes(totalOf(each)) + (totalOf(each) > budget ? ', over' : ''));
    return [name, budget ? kilobytes(budget) : '', ...cells];
  });
  console.log('\nTo run one kernel, minified and gzipped:\n');
  console.log(markdownTable(['backend', 'budget', ...Object.keys(KERNELS)], rows));

  const limitOf = ({ backend, kernel }) => CEILINGS[backend]?.[kernel] ?? BUDGETS[backend];
  const tooLarge = visits.filter((each) => totalOf(each) > limitOf(each));
  for (const each of tooLarge) {
    console.error(
      `Too large: ${each.kernel} on ${each.row} takes ${totalOf(each)} bytes, and may take ${limitOf(each)}.`,
    );
  }
  return tooLarge.length === 0;
});
