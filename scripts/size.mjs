// Runs kernels from the built package in a browser, adds up what each page fetched, and fails if that is too much.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { command } from './lib/command.mjs';
import { markdownTable } from './lib/markdown.mjs';
import { readFolder, root } from './lib/paths.mjs';
import { CASES, CROWDED_KERNELS, makeVisits, TYPICAL_KERNELS } from './lib/visits.mjs';

const BACKENDS = ['webgpu', 'webgl2', 'wasm', 'cpu'];
/** Bytes, minified and gzipped. */
const BUDGETS = { webgpu: 45_000, webgl2: 70_000 };

const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;
const unique = (items) => [...new Set(items)];
const isOver = ({ backend, total }) => total > BUDGETS[backend];
const cellOf = (visit) => kilobytes(visit.total) + (isOver(visit) ? ', over' : '');

const visitsOf = (programs, backend, backends = [backend]) =>
  programs.map((program) => ({
    program,
    backend,
    backends,
    row: backends.length > 1 ? `${backend}, by default` : backend,
  }));

function fileTable(sizes, visits, nameOf) {
  const usersOf = (path) =>
    unique(visits.map(({ backend }) => backend)).flatMap((backend) => {
      const users = visits.filter(({ row, paths }) => row === backend && paths.includes(path));
      if (users.length === TYPICAL_KERNELS.length) return backend;
      return users.length > 0 ? `${backend} (${users.map(({ program }) => program.name).join(', ')})` : [];
    });
  const rows = [...sizes].map(([path, size]) => [nameOf(path), kilobytes(size), usersOf(path).join(', ')]);
  return markdownTable(['file for', 'gzipped', 'fetched on'], rows);
}

function kernelTable(visits) {
  const rows = unique(visits.map(({ row }) => row)).map((name) => {
    const own = visits.filter(({ row }) => row === name);
    const budget = BUDGETS[own[0].backend];
    return [name, budget ? kilobytes(budget) : '', ...own.map(cellOf)];
  });
  return markdownTable(['backend', 'budget', ...unique(visits.map(({ program }) => program.name))], rows);
}

function caseTable(visits) {
  const columns = unique(visits.filter(({ program }) => program.group).map(({ row }) => row));
  const rows = unique(CASES.map(({ group }) => group)).map((name) => {
    const cells = columns.map((column) => {
      const own = visits.filter(({ row, program }) => row === column && program.group === name);
      return cellOf(own.reduce((largest, each) => (each.total > largest.total ? each : largest)));
    });
    return [name, String(CASES.filter(({ group }) => group === name).length), ...cells];
  });
  return markdownTable(['group', 'cases', ...columns], rows);
}

await command({ usage: 'npm run size' }, async () => {
  const files = readFolder(join(root, 'dist'), (path) => path.endsWith('.js'));
  const sizes = new Map([...files].map(([path, text]) => [path, gzipSync(text, { level: 9 }).length]));
  const contents = JSON.parse(readFileSync(join(root, 'dist/chunks/contents.json'), 'utf8'));
  const nameOf = (path) => contents[path.slice(1)] ?? path.slice(1);
  const made = [
    ...(await makeVisits(files, 'swiftshader', [
      ...BACKENDS.flatMap((backend) => visitsOf(TYPICAL_KERNELS, backend)),
      ...Object.keys(BUDGETS).flatMap((backend) => visitsOf([...CASES, ...CROWDED_KERNELS], backend)),
    ])),
    // The order of 'auto' on a device with a GPU. This one draws in software, which 'auto' would pass over for wasm.
    ...(await makeVisits(files, 'no-webgpu', visitsOf([...TYPICAL_KERNELS, ...CASES], 'webgl2', BACKENDS))),
  ];
  const visits = made.map((each) => ({ ...each, total: each.paths.reduce((sum, path) => sum + sizes.get(path), 0) }));
  const typical = visits.filter(({ program }) => TYPICAL_KERNELS.includes(program));

  console.log(fileTable(sizes, typical, nameOf));
  console.log(`\nTo run one kernel, minified and gzipped:\n\n${kernelTable(typical)}\n\n${caseTable(visits)}`);
  const crowded = visits.filter(({ program }) => CROWDED_KERNELS.includes(program));
  console.log(`\nThese kernels are not held to the budgets:\n\n${kernelTable(crowded)}`);
  const tooLarge = visits.filter((each) => isOver(each) && !crowded.includes(each));
  for (const { program, row, total, paths } of tooLarge) {
    const fetched = paths.map((path) => `${nameOf(path)} ${sizes.get(path)}`).join(', ');
    console.error(`Too large: "${program.name}" on ${row} takes ${total} bytes: ${fetched}`);
  }
  return tooLarge.length === 0;
});
