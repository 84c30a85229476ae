// Code that two chunks share becomes a chunk apart, which costs a request and compresses worse. Where few visitors load
// both, one of them is given a copy of its own. Only modules that hold no state can be copied.
import { dirname, resolve } from 'node:path';
import { pathFrom, root } from '../paths.mjs';

const FOR_HALVES = ['src/core/half-bindings', 'src/ir/halves/', 'src/ir/passes/'];
const FOR_ATOMICS = ['atomics/scan.', 'atomics/ranks', 'glsl/count-ones'].map(
  (path) => `src/backends/webgl2/${path}`,
);

/** The modules under `owner` get their own copy of those under `of`. */
const COPIES = [
  { owner: 'src/core/rounded-halves', of: FOR_HALVES },
  { owner: 'src/core/mediump-halves', of: FOR_HALVES },
  { owner: 'src/core/native-halves', of: FOR_HALVES },
  { owner: 'src/backends/wasm/', of: ['src/ir/flat/'] },
  { owner: 'src/backends/webgpu/', of: ['src/ir/passes/'] },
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
    const index = MARK.exec(importer)?.[1] ?? COPIES.findIndex(({ owner }) => isUnder(owner, importer));
    if (index < 0) return null;
    const { id } = await this.resolve(source, importer.replace(MARK, ''));
    return COPIES[index].of.some((folder) => isUnder(folder, id)) ? `${id}?copy=${index}` : id;
  },
};

/** Modules that several chunks use. A copy costs less than a request for one, and a number less than its import. */
const SMALL = [
  'src/backends/webgpu/flags.ts',
  'src/backends/webgpu/limits.ts',
  'src/backends/webgpu/needs.ts',
  // So a kernel whose loops are watched fetches one chunk, and not two in turn.
  'src/backends/webgpu/supervision/estimate-work.ts',
  'src/backends/webgpu/supervision/index.ts',
  'src/backends/webgpu/supervision/launchers.ts',
  'src/backends/webgpu/supervision/ledger.ts',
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
