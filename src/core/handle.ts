// What a caller holds is a face, which has the documented members and no others. A handle is the engine's side of it.
import { DownlevelError } from '../ir/errors.js';
import type { ArrayType, ReadOptions, TypedArray } from './api/resources.js';
import { refuse } from './arguments.js';
import { prepareResult } from './arrays.js';
import { volumeOf, type Region } from './regions.js';
import type { Resource } from './resource.js';

/** A resource, or a part of one. Commands refer to resources through these. */
export class Handle {
  /** `regions` is a buffer's one range in whole words, or a texture's whole levels. Only a buffer has a `byteLength`. */
  constructor(
    readonly resource: Resource,
    readonly regions = resource.levels,
    readonly byteLength = 0,
  ) {}

  /** False for what `range` and `view` give. */
  get isWhole(): boolean {
    return this.regions === this.resource.levels;
  }

  /** Throws unless `runtime` may use this now. `name` is what the caller knows it as. */
  checkUsable(runtime = this.resource.runtime, name = this.resource.shape ? 'the texture' : 'the buffer'): void {
    runtime.checkAlive();
    if (runtime !== this.resource.runtime) refuse(`${name} belongs to another engine`);
    if (this.resource.destroyed) throw new DownlevelError('destroyed', `${name} has been destroyed`);
  }
}

const handles = /* @__PURE__ */ new WeakMap<object, Handle>();

/** A tag and a prototype of its own stop frameworks such as Vue and Svelte from putting a proxy in its place. */
export function publish<Face extends object>(handle: Handle, members: Face): Face {
  const face = Object.create({ [Symbol.toStringTag]: handle.resource.shape ? 'Texture' : 'Buffer' });
  handles.set(face, handle);
  return Object.assign(face, members);
}

export function handleOf(value: unknown): Handle | undefined {
  return handles.get(value as object);
}

export function bufferOf(value: unknown): Handle | undefined {
  const handle = handleOf(value);
  return handle?.resource.shape ? undefined : handle;
}

export function destroyResource(resource: Resource): void {
  if (resource.destroyed) return;
  resource.destroyed = true;
  resource.runtime.memory.give(resource);
  resource.runtime.queue.submit({ op: 'release', resource });
}

export async function readRegion<Result extends TypedArray>(
  resource: Resource,
  region: Region,
  byteLength: number,
  options: ReadOptions<Result>,
  defaultType: ArrayType,
): Promise<Result> {
  const { runtime } = resource;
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
    taint: (taints) => !!taints.errorIn({ resource, regions }),
  });
  return toResult(bytes);
}
