import { roundUp, sizeOf, strideOf } from '../../../ir/layout.js';
import type { Global, Program } from '../../../ir/nodes.js';
import { rewriteProgram } from '../../../ir/passes/rewrite.js';
import type { Type } from '../../../ir/types.js';

/** Whether a type keeps to the 16-byte rules for uniforms, which only the newest browsers have dropped. */
function suitsUniform(type: Type): boolean {
  if (type.form === 'array') return strideOf(type) % 16 === 0 && suitsUniform(type.element);
  if (type.form !== 'struct') return true;
  return type.members.every(({ type: part, offset }, index) => {
    if (part.form !== 'array' && part.form !== 'struct') return true;
    const nextOffset = type.members[index + 1]?.offset ?? Infinity;
    return offset % 16 === 0 && nextOffset >= offset + roundUp(sizeOf(part), 16) && suitsUniform(part);
  });
}

/**
 * Puts every binding in group 0, so that the source's numbers meet no limit of the device. A uniform that a browser
 * might refuse becomes read-only storage, which has the same layout and is as uniform.
 */
export function assignBindings(program: Program): Program {
  const globals = program.globals.map((global, binding): Global => {
    const { type, slot } = global;
    const isRefused = type.form === 'pointer' && type.space === 'uniform' && !suitsUniform(type.target);
    return { ...global, type: isRefused ? { ...type, space: 'storage' } : type, slot: slot && { group: 0, binding } };
  });
  const replacements = new Map(program.globals.map((global, index) => [global, globals[index]]));
  return { ...rewriteProgram(program, () => undefined, replacements), globals };
}
