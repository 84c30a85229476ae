// Makes the shaders that are out of the ordinary: for an indirect dispatch, a texture that the device cannot sample,
// compatibility mode, or a kernel that the device has refused. It loads only then.
import type { Binding } from '../../core/backend.js';
import { download } from '../../core/deadline.js';
import type { DownlevelError } from '../../ir/errors.js';
import type { Program } from '../../ir/nodes.js';
import type { Launch, WebGpuKernel } from './kernel.js';
import { FILTERS, FOLDS, SUPERVISED } from './needs.js';
import { bindPipeline, createPipeline } from './pipeline.js';
import { assembleShader, type Extensions } from './wgsl/assemble.js';

async function build(kernel: WebGpuKernel, needs: number): Promise<void> {
  const { context, source, fitting, notes } = kernel;
  const [filtering, forFolding, llvmpipe] = await download(
    Promise.all([
      needs & FILTERS ? import('./wgsl/filter-in-shader.js') : undefined,
      needs & FOLDS ? import('./folding.js') : undefined,
      context.quirks.isLlvmpipe ? import('./wgsl/llvmpipe.js') : undefined,
    ]),
  );
  const folding = await forFolding?.foldingFor(context);
  const first: Extensions = [
    filtering && { rewrite: (guarded: Program) => filtering.filterInShader(guarded, !!llvmpipe) },
    context.compatibility,
    llvmpipe,
  ];
  const shader =
    needs & SUPERVISED
      ? kernel.supervisor!.assemble(needs, first, folding)
      : assembleShader(fitting?.program ?? source.program, source.tools, [...first, fitting?.extension, folding]);
  const pipeline = await createPipeline(context, shader, source.textures?.binder(!!filtering));

  const adapt = (binding: Binding): Binding =>
    filtering && binding.kind === 'sampler' ? filtering.samplerAsUniform(binding.sampler) : binding;
  const launch: Launch = ({ bindings, size }, uniform, counts) => {
    const grid = 'indirect' in size ? folding!.prepare(size.indirect, size.byteOffset, uniform.bytes) : uniform;
    const supply = kernel.supply(bindings, grid);
    const pass = bindPipeline(context, pipeline, (name) => adapt(supply(name)));
    if (folding) pass.dispatchWorkgroupsIndirect(folding.plan, 0);
    else pass.dispatchWorkgroups(...counts);
  };
  const traits = (filtering ? ', filtering in the shader' : '') + (folding ? ', folded grid' : '');
  kernel.variants.set(needs, { code: pipeline.code, launch, traits });
  if (filtering)
    notes.add('The device cannot sample one of the textures, so the shader loads texels and filters them.');
  if (folding) notes.add('For an indirect dispatch, each workgroup works out its own id.');
}

/** Rejects with `'unsupported'` if the program cannot be made to fit the device. */
export async function buildAdapted(kernel: WebGpuKernel, needs: number, wasRefused: boolean): Promise<void> {
  try {
    if (!wasRefused) return await build(kernel, needs);
  } catch (error) {
    if (kernel.fitting || (error as DownlevelError).code === 'unavailable') throw error;
  }
  const { fit } = await download(import('./refusals.js'));
  kernel.fitting = fit(kernel.source.program, kernel.context.device, !!kernel.supervisor?.watch);
  for (const note of kernel.fitting.notes) kernel.notes.add(note);
  await build(kernel, needs);
}
