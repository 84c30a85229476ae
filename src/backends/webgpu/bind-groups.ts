const MOST_BIND_GROUPS = 512;

/** What tells one bind group from another: its layout, its resources, and their offsets, sizes and levels. */
export type Parts = readonly (object | number)[];

/** Bind groups by what they bind. One goes when a resource in it is destroyed, or when it is the oldest of too many. */
export class BindGroupCache {
  /** By a hash of the parts. Of two with one hash, the later stays. */
  private readonly groups = new Map<number, { readonly parts: Parts; readonly group: GPUBindGroup }>();
  private readonly identities = new WeakMap<object, number>();
  private identityCount = 0;

  constructor(private readonly device: GPUDevice) {}

  find(parts: Parts): GPUBindGroup | undefined {
    const found = this.groups.get(this.hash(parts));
    for (let index = 0; found && index < parts.length; index++) if (parts[index] !== found.parts[index]) return;
    return found?.group;
  }

  create(parts: Parts, layout: GPUBindGroupLayout, entries: GPUBindGroupEntry[]): GPUBindGroup {
    if (this.groups.size >= MOST_BIND_GROUPS) this.groups.delete(this.groups.keys().next().value!);
    const group = this.device.createBindGroup({ layout, entries });
    this.groups.set(this.hash(parts), { parts, group });
    return group;
  }

  forget(resource: object): void {
    if (!this.identities.has(resource)) return;
    for (const [hash, { parts }] of this.groups) if (parts.includes(resource)) this.groups.delete(hash);
  }

  private hash(parts: Parts): number {
    let hash = 0;
    for (const part of parts) {
      let number = typeof part === 'number' ? part : this.identities.get(part);
      if (number === undefined) this.identities.set(part as object, (number = this.identityCount++));
      hash = Math.imul(hash ^ (hash >>> 15) ^ number, 0x2c1b3c6d);
    }
    // Engines keep an integer of 30 bits out of the heap.
    return hash >>> 2;
  }
}
