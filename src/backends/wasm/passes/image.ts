// A bound texture, seen as plain words of memory.
import type { TextureBinding } from '../../../core/backend.js';
import { times, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { formatInfo, type FormatInfo, type StorageFormat } from '../../../ir/texture-formats.js';
import type { TextureDimension, TextureType } from '../../../ir/types.js';
import type { HostTexture, Level } from '../../host/resources.js';
import { bindingOf, type DispatchRequest, type Inputs } from '../inputs.js';
import type { Allocation } from '../run/heap.js';
import { Scalar } from './scalar.js';
import { decodeTexel } from './texel-formats.js';

/** What code is compiled for. Only the binding shows these, since a sampled texture's WGSL type has neither. */
export interface TextureTraits {
  readonly format: StorageFormat;
  readonly hasMips: boolean;
}

export interface MipLevel {
  readonly size: readonly Scalar[];
  /** The index of its first texel. */
  readonly first: Scalar;
}

export class Image {
  readonly format: FormatInfo;
  readonly dimension: TextureDimension;
  readonly words: Memory;
  readonly wordsPerTexel: number;
  readonly levelCount: Scalar;
  private readonly size: Scalar[];
  /** The index of the first texel of each level. */
  private readonly starts: Memory;

  constructor(
    private readonly graph: Graph,
    inputs: Inputs,
    memory: Memory,
    readonly traits: TextureTraits,
  ) {
    const { extent } = memory;
    // The graph tells reads apart by the memory's name, and serves every variant of the kernel.
    const name = `${memory.name} ${graph.count}`;
    this.format = formatInfo(traits.format);
    this.dimension = (memory.global!.type as TextureType).dimension;
    this.wordsPerTexel = this.format.bytesPerTexel / 4;
    this.size = extent.slice(0, 3).map((length) => new Scalar(graph, length));
    this.levelCount = new Scalar(graph, traits.hasMips ? extent[3] : graph.u32(1));

    const blockOf = (request: DispatchRequest): Allocation =>
      (bindingOf<TextureBinding>(request, memory).texture as HostTexture<Allocation>).block;
    const levelsOf = (request: DispatchRequest): Level[] => {
      const { texture, baseMipLevel, mipLevelCount } = bindingOf<TextureBinding>(request, memory);
      return (texture as HostTexture).levels.slice(baseMipLevel, baseMipLevel + mipLevelCount);
    };
    const skipped = (request: DispatchRequest): number => levelsOf(request)[0].first * this.format.bytesPerTexel;
    const wordCount = inputs.leaf(`${name} words`, (request) => (blockOf(request).byteLength - skipped(request)) / 4);
    this.words = { ...memory, name: `${name} words`, space: 'storage', extent: [wordCount], kind: 'u32' };
    this.starts = { ...this.words, name: `${name} starts`, written: false, extent: [extent[3]] };
    inputs.supply(this.words, (request) => blockOf(request).address + skipped(request));
    inputs.supply(this.starts, (request) => {
      const levels = levelsOf(request);
      return new Uint8Array(Uint32Array.from(levels, ({ first }) => first - levels[0].first).buffer);
    });
    extent.forEach((leaf, axis) =>
      inputs.supply(leaf, (request) => levelsOf(request)[0].size[axis] ?? levelsOf(request).length),
    );
  }

  mipLevel(level: Scalar): MipLevel {
    const { graph } = this;
    if (!this.traits.hasMips || !level.expr.max) return { size: this.size, first: level.like(0) };
    const shrinks = (axis: number): boolean => axis < 2 || this.dimension === '3d';
    return {
      size: this.size.map((length, axis) => (shrinks(axis) ? length.apply('>>', level).apply('max', 1) : length)),
      first: new Scalar(graph, graph.read(this.starts, level.expr, 'u32')),
    };
  }

  /** Of a texel's first word. */
  addressOf({ size: [width, height], first }: MipLevel, [x, y, z]: readonly Scalar[]): Scalar {
    const timesAxis = (count: Scalar, length: Scalar): Scalar => (count.expr.max ? count.times(length) : count);
    return timesAxis(timesAxis(z, height).plus(y), width).plus(first).plus(x).times(this.wordsPerTexel);
  }

  /** The address of a texel that is named by x, y, slice and level, and whether there is one. */
  locate(at: readonly Expr[]): [address: Scalar, exists: Scalar] {
    const [x, y, z, level] = at.map((expr) => new Scalar(this.graph, expr));
    const mipLevel = this.mipLevel(level);
    const tests = [...mipLevel.size, this.levelCount].map((length, axis) =>
      at[axis].max ? [x, y, z, level][axis].below(length).expr : this.graph.true,
    );
    return [this.addressOf(mipLevel, [x, y, z]), new Scalar(this.graph, this.graph.all(tests))];
  }

  /** The channels of a texel that nothing writes. Unless it `exists`, they are zero. */
  read(address: Scalar, exists = new Scalar(this.graph, this.graph.true)): Scalar[] {
    const { graph } = this;
    const words = times(this.wordsPerTexel, (word) => graph.read(this.words, address.plus(word).expr, 'u32'));
    return this.decode(
      words.map((word) => graph.choose(exists.expr, word)),
      exists,
    );
  }

  /** Unless the texel `exists`, the words must be zero. */
  decode(words: readonly Expr[], exists: Scalar): Scalar[] {
    const channels = decodeTexel(
      this.format,
      words.map((word) => new Scalar(this.graph, word)),
    );
    return channels.map((channel, i) => (i < this.format.channels ? channel : channel.unless(exists.not(), 0)));
  }
}
