// Makes WGSL programs that are valid, have no race, stay in bounds and use only integers, so that each has one right
// answer and any WebGPU can say what it is.
import { append, ownAtomics, storageAtomics, usedResults, workgroupAtomics } from './atomics.mjs';
import { digest } from './expressions.mjs';
import { INPUT_LENGTH, Module, Place, braces } from './module.mjs';
import { ID_VALUES, declareHelper, fold, statements } from './statements.mjs';
import { ownElements, scatter } from './stores.mjs';
import { broadcast, sharedStorage, tileCache, workgroupMemory } from './workgroup.mjs';

const OUTPUTS = [
  ownElements,
  ownElements,
  ownElements,
  ownElements,
  scatter,
  scatter,
  storageAtomics,
  storageAtomics,
  append,
  usedResults,
  ownAtomics,
];
const COOPERATION = [
  workgroupMemory,
  workgroupMemory,
  tileCache,
  tileCache,
  workgroupAtomics,
  broadcast,
  sharedStorage,
];
const ENTRY_PARAMETERS = [
  '@builtin(global_invocation_id) id: vec3u',
  '@builtin(local_invocation_index) lane: u32',
  '@builtin(workgroup_id) group: vec3u',
  '@builtin(num_workgroups) groups: vec3u',
].join(', ');

function entryBody(module, outputs, cooperation) {
  const { dice } = module;
  const place = new Place(module);
  Object.assign(place, { uniform: module.waits, functionWaits: module.waits });
  for (let count = dice.pick([0, 0, 1, 2]); count > 0; count--) declareHelper(place);
  place.values.push(...ID_VALUES);
  place.variables.push({ name: 'acc', type: 'u32' }, ...module.privates);

  const lines = [];
  const guarded = outputs.find(({ guard }) => guard);
  if (guarded && !module.waits && dice.chance(0.6)) {
    lines.push(`if !(${guarded.guard}) { return; }`);
    guarded.guard = undefined;
  }
  lines.push(`var acc = input[${module.invocationIndex()} % ${INPUT_LENGTH}u] + id.x;`);
  lines.push(...cooperation.flatMap((feature) => feature.start?.(place) ?? []));
  lines.push(...statements(place, module.small ? dice.int(1, 2) : dice.int(2, 4)));
  lines.push(...cooperation.flatMap((feature) => feature.finish?.(place) ?? []));
  // No barrier follows, so invocations may now return as they please.
  Object.assign(place, { uniform: false, functionWaits: false });
  lines.push(
    ...statements(place, module.small ? 0 : dice.int(0, 1)),
    ...module.privates.map((variable) => fold(digest(variable))),
  );
  return [...lines, ...outputs.flatMap((feature) => feature.finish(place))];
}

/**
 * Gives `{ seed, wgsl, workgroups, buffers }`. Each buffer is `{ name, binding, access, data, unordered }`, in group 0.
 * Most programs have few features, so that they also meet the backends' short cuts.
 */
export function generateProgram(seed) {
  const module = new Module(seed);
  const { dice, declarations } = module;
  // A software GPU spends nearly all of a run compiling shaders, and small programs need few.
  module.small = seed % 5 > 0;
  declarations.push(
    'alias Table = array<u32, 5>;',
    'struct Record { count: u32, offset: vec2i, items: array<u32, 3> }',
  );
  const params = module.buffer('params', 'uniform', 'Params');
  module.buffer('input', 'read', 'array<u32>', dice.words(INPUT_LENGTH));
  if (dice.chance(0.25)) {
    const [type, initial] = dice.pick([
      ['u32', ' = 7u'],
      ['vec3i', ''],
      ['Table', ' = Table(1, 2, 3, 4, 5)'],
      ['Record', ''],
    ]);
    declarations.push(`var<private> state: ${type}${initial};`);
    module.privates.push({ name: 'state', type, space: 'private' });
  }

  // With `input`, these stay within WebGPU's eight storage buffers.
  const some = (makers, counts) => Array.from({ length: dice.pick(counts) }, () => dice.pick(makers)(module));
  const cooperation = some(COOPERATION, module.small ? [0, 0, 1] : [0, 0, 0, 1, 1, 2]);
  const outputs = some(OUTPUTS, module.small ? [1] : cooperation.length > 1 ? [1, 2] : [1, 1, 1, 2, 2, 3]);
  module.waits = cooperation.length > 0;
  module.features = [...outputs, ...cooperation];

  const body = entryBody(module, outputs, cooperation);
  module.param(1);
  params.data = new Uint32Array(4 * Math.ceil(module.params.length / 4));
  params.data.set(module.params);
  const wgsl = [
    `struct Params { ${module.params.map((_, i) => `p${i}: u32`).join(', ')} }`,
    ...declarations,
    `@compute @workgroup_size(${module.workgroupSize.join(', ')})`,
    ...braces(`fn main(${ENTRY_PARAMETERS})`, body),
  ].join('\n');
  return { seed, wgsl, workgroups: module.workgroups, buffers: module.buffers };
}

/** The buffers that a program may write. */
export const outputsOf = ({ buffers }) => buffers.filter(({ access }) => access === 'read_write');
