import type { SamplerState } from '../../core/backend.js';

const MOST_BIND_GROUPS = 512;

/** Bind groups by what they bind. One goes when a resource in it is destroyed, or when it is the oldest of too many. */
export class BindGroupCache {
  private readonly groups = new Map<string, GPUBindGroup>();
  private readonly identities = new WeakMap<object, string>();
  private readonly samplers = new WeakMap<SamplerState, GPUSampler>();
  private identityCount = 0;

  constructor(private readonly device: GPUDevice) {}

  /** A key is made of these, one for the layout and one for each resource, with whatever else tells groups apart. */
  identify(thing: object): string {
    let identity = this.identities.get(thing);
    if (!identity) this.identities.set(thing, (identity = `<${this.identityCount++}>`));
    return identity;
  }

  get(key: string, describe: () => GPUBindGroupDescriptor): GPUBindGroup {
    let group = this.groups.get(key);
    if (!group) {
      if (this.groups.size >= MOST_BIND_GROUPS) this.groups.delete(this.groups.keys().next().value!);
      this.groups.set(key, (group = this.device.createBindGroup(describe())));
    }
    return group;
  }

  /** For a group that is told apart by `things` alone, and whose bindings are numbered from 0. */
  ofResources(layout: GPUBindGroupLayout, things: object[], describe: () => GPUBindingResource[]): GPUBindGroup {
    const key = [layout, ...things].map((thing) => this.identify(thing)).join('');
    return this.get(key, () => ({ layout, entries: describe().map((resource, binding) => ({ binding, resource })) }));
  }

  sampler(state: SamplerState): GPUSampler {
    if (!this.samplers.has(state)) this.samplers.set(state, this.device.createSampler(state));
    return this.samplers.get(state)!;
  }

  forget(resource: object): void {
    const identity = this.identities.get(resource);
    if (identity) for (const key of this.groups.keys()) if (key.includes(identity)) this.groups.delete(key);
  }
}
