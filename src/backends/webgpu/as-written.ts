import type { Program } from '../../ir/nodes.js';
import type { WebGpuKernel } from './kernel.js';
import { createPipeline } from './pipeline.js';
import type { Quirks } from './self-test.js';
import { hasBarriers, lacksBarrier } from './wgsl/assemble.js';

/** Why the source would go wrong if the device were given it as written. */
function obstacleToSource(program: Program, hasLoops: boolean, quirks: Quirks): string | undefined {
  const { globals, source } = program;
  if (quirks.capsLoops && hasLoops) return 'the driver cuts long loops short';
  if (quirks.isLlvmpipe && hasBarriers(program)) return "the driver's barriers are too weak";
  if (lacksBarrier(program)) return 'its workgroup memory needs a barrier on some drivers';
  for (const { type } of globals) {
    if (type.form === 'texture' && type.storage?.format === 'bgra8unorm') return 'it stores to bgra8unorm';
    // Safari runs nothing if the array's size is an override, and the IR no longer says whether it was.
    const isWorkgroupArray = type.form === 'pointer' && type.space === 'workgroup' && type.target.form === 'array';
    if (isWorkgroupArray && /\boverride\b/.test(source)) return 'an override may size a workgroup array';
  }
}

/** Gives the device an unchecked kernel's own source, or notes why that cannot be done. */
export async function buildAsWritten(kernel: WebGpuKernel): Promise<void> {
  const { context, source } = kernel;
  const { original: program, options, hasLoops, textures } = source;
  let obstacle = obstacleToSource(program, hasLoops, context.quirks);
  if (!obstacle) {
    const code = program.source.replace(/^\uFEFF/, '');
    const globals = program.globals.filter(({ slot }) => slot).sort((a, b) => a.slot!.binding - b.slot!.binding);
    const shader = { code, entryPoint: program.entry.name, globals, constants: options.constants };
    await createPipeline(context, shader, textures?.binder(false)).then(
      (pipeline) => kernel.add(0, pipeline),
      (error: Error) => (obstacle = error.message),
    );
  }
  kernel.isAsWritten = !obstacle;
  if (obstacle) kernel.notes.add(`The source is printed afresh, with no bounds checks, since ${obstacle}`);
}
