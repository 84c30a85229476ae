// Compiles a kernel that enables f16 for a device that has it, but binds only whole words.
import type { CompileOptions, DeviceKernel } from '../../../core/backend.js';
import { download } from '../../../core/deadline.js';
import type { DownlevelError } from '../../../ir/errors.js';
import { rootOf, type Program } from '../../../ir/nodes.js';
import { BOOL, constant, rewriteProgram, U32 } from '../../../ir/passes/rewrite.js';
import { exposeResources } from '../wgsl/assemble.js';
import { withLoweredBindings, type Compile, type Lowering } from './bindings.js';
import { isRagged, Lengths } from './lengths.js';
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

/** Most programs need no change. */
export async function keepHalves(original: Program): Promise<Lowering> {
  const lengths = Lengths.of(original, isRagged);
  const program = lengths.uniform ? useLengths(await exposeResources(original), lengths) : original;
  return { program, lengths, notes: [] };
}

export async function compileWithHalves(
  compile: Compile,
  original: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  const lowering = await keepHalves(original);
  const { program } = lowering;
  // A program that has been rewritten is no longer what its source says.
  const unchecked = options.unchecked && program === original;
  try {
    return withLoweredBindings(await compile(program, { ...options, unchecked }), lowering);
  } catch (error) {
    if ((error as DownlevelError).code !== 'unsupported') throw error;
    // Firefox has halves, but not every built-in for them.
    const emulated = await download(import('./emulated-halves.js'));
    return emulated.compileWithHalves(compile, original, options, "refused this kernel's use of f16");
  }
}
