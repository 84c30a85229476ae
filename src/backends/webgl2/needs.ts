// Which parts a kernel needs.
import { primitiveOf } from '../../ir/flat/flatten.js';
import { walkProgram, type Program } from '../../ir/nodes.js';
import { needsLibrary } from './glsl/math.js';
import {
  atomics,
  floatAddition,
  formulas,
  heavy,
  library,
  MissingPart,
  sampling,
  textures,
  type Part,
} from './parts.js';

/** All that its source shows. Only a plan shows whether it needs records, or the general method. */
function partsFor(program: Program): Set<Part<unknown>> {
  const parts = new Set<Part<unknown>>();
  for (const { type } of program.globals) {
    if (type.form !== 'pointer') parts.add(type.form === 'texture' ? textures : sampling);
  }
  walkProgram(program, (node) => {
    if (node.op === 'loop') parts.add(heavy);
    if (node.op === 'atomic') parts.add(atomics);
    if (node.op === 'atomic' && node.operation === 'CompareExchangeWeak') parts.add(floatAddition);
    if (node.op !== 'compute') return;
    const primitive = primitiveOf(node);
    if (!primitive || needsLibrary(primitive)) parts.add(primitive ? library : formulas);
  });
  return parts;
}

/** Fetches the parts that the source calls for together with the first that `compile` finds missing, and then any more. */
export async function withParts<Result>(program: Program, compile: () => Result): Promise<Result> {
  const parts = partsFor(program);
  for (;;) {
    try {
      return compile();
    } catch (error) {
      if (!(error instanceof MissingPart)) throw error;
      parts.add(error.part);
    } finally {
      await Promise.all([...parts].map((part) => part.load()));
    }
  }
}
