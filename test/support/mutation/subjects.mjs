// The programs that are mutated. Each is a case (see test/cases/README.md), whose right answer owes nothing to Downlevel.
import { cases } from '../../cases/index.mjs';
import { requestBareDevice, runBare } from '../generator/bare-webgpu.mjs';
import { generateProgram, outputsOf } from '../generator/index.mjs';

const CASES = Object.values(cases).flat();
const GENERATED = 150;

let bareDevice;

/** Its answer is what the browser's own WebGPU makes of it. */
function generatedCase(seed) {
  const program = generateProgram(seed);
  const { wgsl, buffers, workgroups } = program;
  const outputs = outputsOf(program);
  let words;
  return {
    name: `generated program ${seed}`,
    wgsl,
    resources: () => Object.fromEntries(buffers.map(({ name, data }) => [name, data])),
    steps: [{ bind: buffers.map(({ name }) => name), workgroups }],
    unordered: outputs.filter(({ unordered }) => unordered).map(({ name }) => name),
    prepare: async () => (words ??= await runBare(await (bareDevice ??= requestBareDevice()), program)),
    expect: () => Object.fromEntries(outputs.map(({ name }, index) => [name, words[index]])),
  };
}

/** The cases have floats and textures. The generated programs are all integers, and have more barriers and atomics. */
export const SUBJECTS = [CASES, Array.from({ length: GENERATED }, (_, seed) => generatedCase(seed))];
