// Code that two chunks share becomes a chunk apart, which costs a request and compresses worse. Where few visitors load
// both, one of them is given a copy of its own. Only modules that hold no state can be copied.
import { dirname, resolve } from 'node:path';
import { pathFrom, root } from '../paths.mjs';

const FOR_HALVES = ['bindings', 'lengths', 'paths'].map((name) => `src/backends/webgpu/halves/${name}`);
const FOR_ATOMICS = ['atomics/scan.', 'atomics/ranks', 'glsl/count-ones'].map((path) => `src/backends/webgl2/${path}`);

/** The modules under `owner` get their own copy of those under `of`. The first entry that fits is taken. */
const COPIES = [
  { owner: 'src/backends/webgpu/halves/native-halves', of: [...FOR_HALVES, 'src/ir/halves/'] },
  { owner: 'src/backends/wasm/', of: ['src/ir/flat/', 'src/ir/halves/'] },
  { owner: 'src/backends/webgpu/', of: ['src/ir/passes/', 'src/ir/halves/'] },
  { owner: 'src/backends/webgl2/halves', of: ['src/ir/flat/halves/', 'src/ir/halves/'] },
  { owner: 'src/backends/webgl2/limits/', of: ['src/ir/passes/'] },
  { owner: 'src/backends/webgl2/atomics/scanning', of: FOR_ATOMICS },
  { owner: 'src/backends/webgl2/atomics/sorting', of: FOR_ATOMICS },
];

const MARK = /\?copy=(\d+)$/;
const isUnder = (folder, id) => pathFrom(root, id).startsWith(folder);

export const privateCopies = {
  name: 'private-copies',
  async resolveId(source, importer) {
    if (!importer || importer.startsWith('\0')) return null;
    const own = Number(MARK.exec(importer)?.[1]);
    const entries = COPIES.filter(({ owner }, index) => index === own || isUnder(owner, importer));
    if (entries.length === 0) return null;
    const { id } = await this.resolve(source, importer.replace(MARK, ''));
    const entry = entries.find(({ of }) => of.some((folder) => isUnder(folder, id)));
    return entry ? `${id}?copy=${COPIES.indexOf(entry)}` : id;
  },
};

/** Modules that several chunks use. A copy costs less than a request for one, and a number less than its import. */
const SMALL = [
  'src/backends/webgpu/flags.ts',
  'src/backends/webgpu/limits.ts',
  'src/backends/webgpu/needs.ts',
  // So a kernel whose loops are watched fetches one chunk, and not two in turn.
  'src/backends/webgpu/supervision/budget-loops.ts',
  'src/backends/webgpu/supervision/estimate-work.ts',
  'src/backends/webgpu/supervision/index.ts',
  'src/backends/webgpu/supervision/launchers.ts',
  'src/backends/webgpu/supervision/ledger.ts',
  'src/backends/webgpu/supervision/loop-watch.ts',
  'src/backends/webgpu/supervision/supervisor.ts',
  'src/core/lender.ts',
  'src/core/successor.ts',
  'src/embed/elements/scenes/by-pixel.ts',
  'src/ir/leaves.ts',
  'src/ir/source-errors.ts',
  'src/verify/hash.ts',
];
/** The modules here share the originals, so that WebGL2's parts find them in its main chunk. */
const SHARERS = ['src/backends/webgl2/', 'src/ir/flat/'];

/** Gives any other module that imports one of `SMALL` a copy of its own. Must come before `privateCopies`. */
export const smallCopies = {
  name: 'small-copies',
  resolveId(source, importer) {
    if (!importer || !source.startsWith('.')) return null;
    const id = resolve(dirname(importer), source).replace(/\.js$/, '.ts');
    if (!SMALL.includes(pathFrom(root, id))) return null;
    const shares = !MARK.test(importer) && SHARERS.some((folder) => isUnder(folder, importer));
    return shares ? id : `${id}?for=${encodeURIComponent(pathFrom(root, importer))}`;
  },
};
