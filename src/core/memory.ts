import { checkLimit } from './arguments.js';
import { discard, type Resource } from './resource.js';

const MEBIBYTE = 2 ** 20;
/** Some devices accept a texture of twice this, and then crash. */
const LARGEST_TEXTURE = 512 * MEBIBYTE;

/** 1 GiB, or a quarter of the memory of a device that says it has less than 4. */
function defaultBudget(): number {
  const gibibytes = (globalThis.navigator as { deviceMemory?: number } | undefined)?.deviceMemory ?? 4;
  return Math.min(gibibytes, 4) * 256 * MEBIBYTE;
}

/** Counts the bytes in an engine's buffers and textures. */
export class Memory {
  used = 0;
  /** A resource that is dropped without `destroy` must not count for ever. */
  private readonly forgotten = new FinalizationRegistry<Pick<Resource, 'byteLength' | 'copies'>>((gone) => {
    this.used -= gone.byteLength;
    discard(gone.copies);
  });

  constructor(readonly budget = defaultBudget()) {}

  /** Throws `'limit'` unless there is room. */
  check({ byteLength, shape }: Resource): void {
    checkLimit('with this, the count of bytes held against memoryBudget', this.used + byteLength, this.budget);
    if (shape) checkLimit("the texture's byte length", byteLength, Math.max(LARGEST_TEXTURE, this.budget / 2));
  }

  take(resource: Resource): void {
    const { byteLength, copies } = resource;
    this.used += byteLength;
    this.forgotten.register(resource, { byteLength, copies }, resource);
  }

  give(resource: Resource): void {
    this.used -= resource.byteLength;
    this.forgotten.unregister(resource);
  }
}
