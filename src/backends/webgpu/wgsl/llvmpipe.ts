// Two faults of Mesa 22's software OpenGL ES.
import {
  textureArgument,
  type Instruction,
  type Program,
  type SwitchCase,
  type TextureCall,
  type Value,
} from '../../../ir/nodes.js';
import { Builder, constant, rewriteProgram, U32 } from '../../../ir/passes/rewrite.js';
import { VOID, type Type } from '../../../ir/types.js';

/** A texture of 16,384 texels a side has this many. */
const MOST_LEVELS = 15;

/**
 * A load from workgroup memory can move past `workgroupBarrier()` and see a later store. `storageBarrier()` comes with
 * a fence on memory, which nothing moves past.
 */
function fence(node: Instruction, code: Builder): Value {
  if (node.op === 'uniformLoad') code.add('barrier', VOID, [], { memory: 'storage' });
  code.keep(node);
  code.add('barrier', VOID, [], { memory: 'storage' });
  return node;
}

/** Invocations that run side by side all get the size of the first one's mip level. So each level has a call of its own. */
function callByLevel(call: TextureCall, level: Value, code: Builder): Value {
  const pointer: Type = { form: 'pointer', space: 'function', access: 'read_write', target: call.type };
  const result = code.add('variable', pointer, [], { name: 'at_level' });
  const cases = Array.from({ length: MOST_LEVELS }, (_, number): SwitchCase => {
    const branch = new Builder([], call.span);
    const args = call.args.map((arg, at) => (call.roles[at] === 'level' ? constant(U32, number) : arg));
    branch.add('store', VOID, [result, branch.keep({ ...call, args })]);
    return { selectors: number ? [number] : [], isDefault: !number, body: branch.block };
  });
  code.add('switch', VOID, [level], { cases });
  return code.add('load', call.type, [result]);
}

export function rewrite(program: Program): { program: Program } {
  return {
    program: rewriteProgram(program, (node, code) => {
      if (node.op === 'uniformLoad' || (node.op === 'barrier' && node.memory === 'workgroup')) return fence(node, code);
      if (node.op !== 'texture' || node.roles.includes('sampler')) return;
      const level = textureArgument(node, 'level');
      return level && level.op !== 'constant' ? callByLevel(node, level, code) : undefined;
    }),
  };
}
