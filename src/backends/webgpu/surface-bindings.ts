import type { BindGroupCache } from './bind-groups.js';

/** For a group that is told apart by `things` alone, and whose bindings are numbered from 0. */
export function groupOfResources(
  cache: BindGroupCache,
  layout: GPUBindGroupLayout,
  things: object[],
  describe: () => GPUBindingResource[],
): GPUBindGroup {
  const parts = [layout, ...things];
  const entries = (): GPUBindGroupEntry[] => describe().map((resource, binding) => ({ binding, resource }));
  return cache.find(parts) ?? cache.create(parts, layout, entries());
}
