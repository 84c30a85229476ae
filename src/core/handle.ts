import { DownlevelError } from '../ir/errors.js';
import type { ReadOptions, ArrayType, TypedArray } from './api/resources.js';
import { refuse } from './arguments.js';
import { prepareResult } from './arrays.js';
import { volumeOf, type Region } from './regions.js';
import type { Resource } from './resource.js';
import type { Runtime } from './runtime.js';
import { taintOf } from './taint.js';

/** What a caller holds: a resource, or a part of one. Commands refer to resources through these. */
export class Handle {
  /** `regions` is a buffer's one range, or a texture's whole levels. */
  constructor(
    readonly runtime: Runtime,
    readonly resource: Resource,
    readonly regions: readonly Region[],
  ) {}

  /** Besides naming it, this stops frameworks such as Vue from wrapping it, and the engine behind it, in proxies. */
  get [Symbol.toStringTag](): string {
    return this.resource.shape ? 'Texture' : 'Buffer';
  }

  /** Throws unless `runtime` may use this now. `name` is what the caller knows it as. */
  checkUsable(name = this.resource.shape ? 'the texture' : 'the buffer', runtime = this.runtime): void {
    runtime.checkAlive();
    if (runtime !== this.runtime) refuse(`${name} belongs to another engine`);
    if (this.resource.destroyed) throw new DownlevelError('destroyed', `${name} has been destroyed`);
  }
}

/** A handle to a whole resource. */
export class Owner extends Handle {
  constructor(runtime: Runtime, resource: Resource) {
    super(runtime, resource, resource.levels);
    runtime.memory.take(resource);
  }

  destroy(): void {
    const { resource } = this;
    if (resource.destroyed) return;
    resource.destroyed = true;
    this.runtime.memory.give(resource);
    this.runtime.queue.submit({ op: 'release', resource });
  }

  protected async readRegion<Result extends TypedArray>(
    region: Region,
    byteLength: number,
    options: ReadOptions<Result>,
    defaultType: ArrayType,
  ): Promise<Result> {
    const { runtime, resource } = this;
    const toResult = prepareResult(options, defaultType, byteLength);
    const regions = [region];
    runtime.timing?.beforeRead();
    const bytes = await runtime.ask({
      async ask() {
        const error = resource.spoiltBy(regions);
        if (error) throw error;
        if (!volumeOf(region)) return new Uint8Array();
        return runtime.timing?.read(resource, region) ?? resource.read(region);
      },
      taint: (taints) => !!taintOf(taints, { resource, regions }),
    });
    return toResult(bytes);
  }
}
