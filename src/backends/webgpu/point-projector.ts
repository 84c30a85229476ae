import * as flags from './flags.js';
import { BINDING_ALIGNMENT } from './limits.js';
import type { Context } from './resources.js';
import { groupOfResources } from './surface-bindings.js';
import { POINTS_PER_ROW, POINTS_PER_WORKGROUP, PROJECT_SHADER } from './surface-shaders.js';

/** Runs `PROJECT_SHADER`, and owns the texture that it fills. */
export class PointProjector {
  private readonly layout: GPUBindGroupLayout;
  private readonly pipeline: GPUComputePipeline;
  private texture?: GPUTexture;

  constructor(private readonly context: Context) {
    const { device, queue } = context;
    const visibility = flags.STAGE_COMPUTE;
    queue.open();
    this.layout = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility, buffer: { hasDynamicOffset: true } },
        { binding: 1, visibility, storageTexture: { format: 'rgba32uint' } },
        { binding: 2, visibility, buffer: { type: 'read-only-storage' } },
      ],
    });
    this.pipeline = device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [this.layout] }),
      compute: { module: device.createShaderModule({ code: PROJECT_SHADER }), entryPoint: 'main' },
    });
  }

  project(buffer: GPUBuffer, style: Uint8Array, count: number): GPUTexture {
    const { queue, bindGroups } = this.context;
    const texture = this.textureFor(count);
    queue.reserve(BINDING_ALIGNMENT);
    const group = groupOfResources(bindGroups, this.layout, [queue.ring, texture, buffer], () => [
      { buffer: queue.ring, size: style.length },
      texture.createView(),
      { buffer },
    ]);
    const pass = queue.computePass(this.pipeline);
    pass.setBindGroup(0, group, [queue.stage(style)]);
    pass.dispatchWorkgroups(Math.ceil(count / POINTS_PER_WORKGROUP));
    return texture;
  }

  destroy(): void {
    if (!this.texture) return;
    void this.context.queue.flush();
    this.context.bindGroups.forget(this.texture);
    this.texture.destroy();
    this.texture = undefined;
  }

  private textureFor(count: number): GPUTexture {
    const rows = 2 ** Math.ceil(Math.log2(Math.ceil(count / POINTS_PER_ROW)));
    if (this.texture && this.texture.height < rows) this.destroy();
    this.context.queue.open();
    const usage = flags.TEXTURE_STORAGE | flags.TEXTURE_SAMPLED;
    return (this.texture ??= this.context.device.createTexture({
      size: [POINTS_PER_ROW, rows],
      format: 'rgba32uint',
      usage,
    }));
  }
}
