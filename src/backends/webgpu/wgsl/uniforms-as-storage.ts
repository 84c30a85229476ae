import { roundUp, sizeOf, strideOf } from '../../../ir/layout.js';
import type { Program } from '../../../ir/nodes.js';
import { replaceGlobals } from '../../../ir/passes/rewrite.js';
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
 * A uniform that a browser might refuse, or that is past the device's limits, becomes read-only storage, which has the
 * same layout and is as uniform.
 */
export function uniformsAsStorage(program: Program, limits?: GPUSupportedLimits): Program {
  const { maxUniformBufferBindingSize: largest = Infinity, maxUniformBuffersPerShaderStage: most = Infinity } =
    limits ?? {};
  let kept = 0;
  return replaceGlobals(program, (global) => {
    const { type } = global;
    if (type.form !== 'pointer' || type.space !== 'uniform') return global;
    const stays = suitsUniform(type.target) && sizeOf(type.target) <= largest && kept++ < most;
    return stays ? global : { ...global, type: { ...type, space: 'storage' } };
  });
}
