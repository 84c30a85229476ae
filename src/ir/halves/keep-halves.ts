import { rootOf, type Program } from '../nodes.js';
import { BOOL, constant, rewriteProgram, U32 } from '../passes/rewrite.js';
import { isRagged, Lengths } from './lengths.js';
import { passesBuffers, type Download, type Lowering } from './lowering.js';
import { targetOf } from './paths.js';

/** Keeps the padding after an array out of reach. Pointers must see their buffers. */
function useLengths(program: Program, lengths: Lengths): Program {
  const rewritten = rewriteProgram(program, (node, code) => {
    if (node.op !== 'arrayLength' && node.op !== 'access') return;
    const [array, index] = node.args;
    const [root, type] = [rootOf(array), targetOf(array)];
    if (!lengths.covers(root) || type.form !== 'array' || type.count) return;
    const length = lengths.load(code, root);
    if (node.op === 'arrayLength') return length;
    const unsigned = code.unsigned(index);
    const inRange = code.compute('<', BOOL, unsigned, length);
    return code.keep({
      ...node,
      args: [array, code.compute('select', U32, constant(U32, 0xffffffff), unsigned, inRange)],
    });
  });
  return { ...rewritten, globals: [...program.globals, lengths.uniform!] };
}

/** For a device that has halves, but binds only whole words. Most programs need no change. */
export async function keepHalves(original: Program, download: Download = (loading) => loading): Promise<Lowering> {
  const lengths = Lengths.of(original, isRagged);
  let program = original;
  if (lengths.uniform) {
    if (passesBuffers(program))
      program = (await download(import('../passes/specialise-calls.js'))).specialiseCalls(program);
    program = useLengths(program, lengths);
  }
  return { program, buffers: new Map(), lengths };
}
