// Finds what a visitor fetches: each visit is a new page, which runs one program from the built package.
import { join } from 'node:path';
import { cases } from '../../test/cases/index.mjs';
import { openPage } from './page.mjs';
import { readFolder, root } from './paths.mjs';
import { CROWDED, KERNELS } from './size-kernels.mjs';

/** A program has a `name`, and a function to `run` in the page with an engine and `argument`. That says if it was right. */
const programsOf = (kernels) => Object.entries(kernels).map(([name, run]) => ({ name, run }));

export const TYPICAL_KERNELS = programsOf(KERNELS);
export const CROWDED_KERNELS = programsOf(CROWDED);

async function runOneCase(engine, [group, index]) {
  const [{ cases }, { runCase }] = await Promise.all([import('/cases/index.mjs'), import('/cases/run-case.mjs')]);
  return (await runCase(engine, cases[group][index])).length === 0;
}

export const CASES = Object.entries(cases).flatMap(([group, members]) =>
  members.map(({ name }, index) => ({ name, group, run: runOneCase, argument: [group, index] })),
);

/** Includes what the page fetches in the background. */
async function pathsFetched({ page, url }, { backends, backend, program: { name, run, argument } }) {
  await page.goto(url);
  const fetched = new Set();
  const hear = (request) => fetched.add(new URL(request.url()).pathname);
  page.on('request', hear);
  const engine = await page.evaluateHandle(
    async (backend) => (await import('/index.js')).createEngine({ backend }),
    backends,
  );
  const isRight = await engine.evaluate(run, argument);
  const ranOn = await engine.evaluate((engine) => engine.finish().then(() => engine.backend));
  if (!isRight || ranOn !== backend) throw new Error(`"${name}" failed on ${backend}.`);
  await engine.evaluate((engine) => engine.destroy());
  page.off('request', hear);
  return [...fetched];
}

/**
 * Makes each of `visits`, which have a `program`, the `backends` to ask for and the `backend` that has to run. Gives
 * them back with the `paths` that they fetched among `files`.
 */
export async function makeVisits(files, setup, visits) {
  const caseFiles = [...readFolder(join(root, 'test/cases'), (path) => path.endsWith('.mjs'))];
  const served = new Map([...files, ...caseFiles.map(([path, text]) => [`/cases${path}`, text])]);
  const site = await openPage(served, { setup, onConsole() {} });
  try {
    const made = [];
    for (const visit of visits) {
      const paths = await pathsFetched(site, visit);
      made.push({ ...visit, paths: paths.filter((path) => files.has(path)) });
    }
    return made;
  } finally {
    await site.close();
  }
}
