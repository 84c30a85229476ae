// The resources of one dispatch, by the memories that stand for them in the kernel.
import type { Binding, Bindings } from '../../core/backend.js';
import type { Memory } from '../../ir/flat/expr.js';
import type { Interval } from '../../ir/flat/forms.js';
import { HostValues } from '../../ir/flat/host-values.js';
import { GlBuffer } from './device/buffer.js';
import type { Gpu } from './device/gpu.js';
import type { Uniforms } from './device/pass.js';
import { spanOf, wordsOf, type Rect, type Writable } from './device/sheet.js';
import { bufferUniforms } from './glsl/buffers.js';
import type { Storage } from './glsl/shader.js';
import { arrays, sampling, textures } from './parts.js';
import { placementLeaves } from './passes/gather.js';
import { groupStride } from './plan/chunk.js';
import type { GlTexture } from './textures/texture.js';
import type { Variant } from './variant.js';

/** What the host knows of a binding's contents. */
export function hostWordsOf(binding: Binding): Uint32Array | undefined {
  if (binding.kind !== 'buffer') return binding.kind === 'bytes' ? wordsOf(binding.bytes) : undefined;
  const { buffer, byteOffset, byteLength } = binding;
  return (buffer as GlBuffer).hostWords?.subarray(byteOffset / 4, Math.ceil((byteOffset + byteLength) / 4));
}

export class BoundResources {
  readonly host: HostValues;
  /** Workgroup memory, and plain values that are too large for uniforms. */
  private readonly temporary = new Map<Memory, GlBuffer>();
  private readonly words = new Map<Memory, Uint32Array>();
  private groups = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly variant: Variant,
    private readonly bindings: Bindings,
  ) {
    const host = (this.host = new HostValues((memory) => this.words.get(memory)!));
    const { graph, memories } = variant.planner.kernel;
    for (const memory of memories) {
      const binding = this.bindingOf(memory);
      let [extent, placement] = [[0], [0]];
      if (memory.onHost) this.words.set(memory, hostWordsOf(binding!)!);
      if (binding?.kind === 'texture') [extent, placement] = textures.code.measure(binding);
      else if (binding?.kind === 'buffer') {
        [extent, placement] = [[Math.ceil(binding.byteLength / 4), binding.byteLength / 2], [binding.byteOffset / 16]];
        if (!variant.allFloats.has(memory)) (binding.buffer as GlBuffer).requireBits();
      }
      memory.extent.forEach((leaf, i) => host.set(leaf, extent[i]));
      placementLeaves(graph, memory).forEach((leaf, i) => host.set(leaf, placement[i] ?? 0));
    }
  }

  readonly storageOf = (memory: Memory): Storage => {
    const binding = this.bindingOf(memory);
    if (binding?.kind === 'texture') return (binding.texture as GlTexture).shape.format;
    if (this.variant.inUniforms.has(memory)) return 'uniforms';
    return binding?.kind === 'buffer' && (binding.buffer as GlBuffer).format === 'rgba32f' ? 'floats' : 'bits';
  };

  /** Workgroup memory starts afresh. */
  startChunk(groups: number): void {
    this.release();
    this.groups = groups;
  }

  buffer(memory: Memory): GlBuffer {
    const binding = this.bindingOf(memory);
    if (binding?.kind === 'buffer') return binding.buffer as GlBuffer;
    if (!this.temporary.has(memory)) {
      const bytes = binding?.kind === 'bytes' ? binding.bytes : undefined;
      const buffer = new GlBuffer(this.gpu, bytes?.length ?? 4 * this.groups * groupStride(memory));
      buffer.requireBits();
      if (bytes) buffer.write(bytes, 0);
      this.temporary.set(memory, buffer);
    }
    return this.temporary.get(memory)!;
  }

  writable(memory: Memory): Writable {
    const binding = this.bindingOf(memory);
    return binding?.kind === 'texture' ? (binding.texture as GlTexture) : this.buffer(memory);
  }

  uniformsOf(memory: Memory): Uniforms {
    const { name } = memory;
    const binding = this.bindingOf(memory);
    if (binding?.kind === 'texture') return textures.code.textureUniforms(name, binding);
    if (binding?.kind === 'sampler') return sampling.code.samplerUniforms(name, binding.sampler);
    if (this.variant.inUniforms.has(memory)) return arrays.code.uniformsOf(memory, this.words.get(memory)!);
    return bufferUniforms(name, this.buffer(memory).sheet, this.firstTexel(memory));
  }

  /** The part of the resource's sheet that holds the given addresses, unless they are all outside the binding. */
  rectOf(memory: Memory, bounds: readonly Interval[]): Rect | undefined {
    const extent =
      memory.space === 'workgroup'
        ? [this.groups * groupStride(memory)]
        : memory.extent.map((leaf) => this.host.get(leaf));
    const box = bounds.map(([low, high], axis): Interval => [low, Math.min(high, extent[axis] - 1)]);
    if (box.some(([low, high]) => low > high)) return undefined;
    const binding = this.bindingOf(memory);
    if (binding?.kind === 'texture') return textures.code.rectOf(memory, binding, box);
    const [first, last] = box[0].map((word) => (word >> 2) + this.firstTexel(memory));
    return spanOf(first, last, this.buffer(memory).width);
  }

  release(): void {
    for (const buffer of this.temporary.values()) buffer.destroy();
    this.temporary.clear();
  }

  private bindingOf({ global }: Memory): Binding | undefined {
    return this.bindings.get(global!);
  }

  private firstTexel(memory: Memory): number {
    const binding = this.bindingOf(memory);
    return binding?.kind === 'buffer' ? binding.byteOffset / 16 : 0;
  }
}
