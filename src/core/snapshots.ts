// Copies of a dispatch's bindings on the host, for test mode.
import { inWholeWords } from '../ir/halves/units.js';
import { roundUp } from '../ir/layout.js';
import type { Global, Triple } from '../ir/nodes.js';
import type { Binding, Bindings } from './backend.js';
import type { BoundValue, Dispatch } from './commands.js';
import { Handle } from './handle.js';
import { byteRegion, mapTriple } from './regions.js';
import type { HostBinding, Snapshot } from './verification-types.js';

async function download(value: BoundValue, binding: Binding): Promise<HostBinding> {
  if (binding.kind === 'bytes' || binding.kind === 'sampler') return binding;
  const { resource, regions } = value as Handle;
  if (binding.kind === 'buffer') {
    const words = await resource.read(byteRegion(binding.byteOffset, roundUp(binding.byteLength, 4)));
    return { kind: 'bytes', bytes: words.subarray(0, binding.byteLength) };
  }
  const shape = { ...resource.shape!, size: regions[0].size, mipLevelCount: regions.length };
  return { kind: 'texture', shape, levels: await Promise.all(regions.map((level) => resource.read(level))) };
}

export async function snapshot(
  { kernel, values }: Dispatch,
  bindings: Bindings,
  outputsOnly: boolean,
): Promise<Snapshot> {
  const entries = kernel.slots.flatMap(({ global, writable }, index) =>
    writable || !outputsOnly
      ? [download(values[index], bindings.get(global)!).then((copy): [Global, HostBinding] => [global, copy])]
      : [],
  );
  return new Map(await Promise.all(entries));
}

export async function threadsOf({ kernel, size }: Dispatch): Promise<Triple> {
  if (!(size instanceof Handle)) return size;
  const counts = new Uint32Array((await size.resource.read(size.regions[0])).slice().buffer);
  return mapTriple(kernel.program.workgroupSize, (extent, axis) => extent * counts[axis]);
}

/** Puts back what the dispatch wrote over. */
export function undo({ kernel, values }: Dispatch, before: Snapshot): void {
  kernel.slots.forEach(({ global, writes }, index) => {
    if (!writes) return;
    const { resource, regions } = values[index] as Handle;
    const copy = before.get(global)!;
    if (copy.kind === 'texture') resource.write(regions[0], copy.levels[0]);
    if (copy.kind !== 'bytes') return;
    const words = inWholeWords(copy.bytes);
    resource.write(byteRegion(regions[0].origin[0], words.length), words);
  });
}
