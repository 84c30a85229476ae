// Which parts a kernel needs.
import { primitiveOf } from '../../ir/flat/flatten.js';
import { walkProgram, type Program } from '../../ir/nodes.js';
import { needsLibrary } from './glsl/math.js';
import { atomics, formulas, heavy, library, MissingPart, sampling, textures, tiles, type Part } from './parts.js';

/** All that its source shows. Only a plan shows whether it needs records, or the general method. */
function partsFor(program: Program): Part<unknown>[] {
  const parts = new Set<Part<unknown>>();
  for (const { type } of program.globals) {
    if (type.form !== 'pointer') parts.add(type.form === 'texture' ? textures : sampling);
    else if (type.space === 'workgroup') parts.add(tiles);
  }
  walkProgram(program, (node) => {
    if (node.op === 'loop') parts.add(heavy);
    if (node.op === 'atomic') parts.add(atomics);
    if (node.op !== 'compute') return;
    const primitive = primitiveOf(node);
    if (!primitive || needsLibrary(primitive)) parts.add(primitive ? library : formulas);
  });
  return [...parts];
}

/** Fetches together the parts that the source calls for, and then any that `compile` finds missing. */
export async function withParts<Result>(program: Program, compile: () => Result): Promise<Result> {
  await Promise.all(partsFor(program).map((part) => part.load()));
  for (;;) {
    try {
      return compile();
    } catch (error) {
      if (!(error instanceof MissingPart)) throw error;
      await error.part.load();
    }
  }
}
