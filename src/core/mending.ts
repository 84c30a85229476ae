// A kernel that stores to spoilt data without reading it writes that data afresh, but only where its stores land.
// To find out where, the spoilt parts, which are worthless anyway, are filled with a marker and read back afterwards.
// A store of the marker itself is taken for no store, which errs on the safe side. This is loaded only when needed.
import type { CompiledKernel, Run } from './compile.js';
import type { Handle } from './handle.js';
import { mapTriple, overlap, volumeOf, type Region } from './regions.js';
import type { Resource, SpoiltPart } from './resource.js';

/** An ordinary number in every format, so that no device alters it. */
const MARKER = 0x5aa5c33c;

/** The piece of `part` that lies within `region`, which it overlaps. */
function intersect(part: SpoiltPart, region: Region): SpoiltPart {
  const origin = mapTriple(part.origin, (start, axis) => Math.max(start, region.origin[axis]));
  const endOf = (box: Region, axis: number): number => box.origin[axis] + box.size[axis];
  const size = mapTriple(origin, (start, axis) => Math.min(endOf(part, axis), endOf(region, axis)) - start);
  return { ...part, origin, size };
}

/** The spoilt parts that lie within a binding. */
function partsWithin({ resource, regions }: Handle): SpoiltPart[] {
  return regions.flatMap((region) =>
    resource.spoilt.filter((part) => overlap(part, region)).map((part) => intersect(part, region)),
  );
}

/** The least box that holds every marker left in `region`. */
function boundMarkers(
  resource: Resource,
  region: Region,
  bytes: Uint8Array,
  storesHalves: boolean,
): Region | undefined {
  const [width, height] = region.size;
  const unit = resource.bytesPerUnit;
  const least = [Infinity, Infinity, Infinity];
  const most = [-1, -1, -1];
  const include = (byte: number): void => {
    const at = Math.floor(byte / unit);
    [at % width, Math.floor(at / width) % height, Math.floor(at / width / height)].forEach((value, axis) => {
      least[axis] = Math.min(least[axis], value);
      most[axis] = Math.max(most[axis], value);
    });
  };
  new Uint32Array(bytes.slice().buffer).forEach((word, index) => {
    const changed = word ^ MARKER;
    if (storesHalves ? changed & 0xffff && changed >>> 16 : changed) return;
    include(4 * index);
    include(4 * index + 3);
  });
  if (most[0] < 0) return undefined;
  const origin = mapTriple(region.origin, (start, axis) => start + least[axis]);
  return { ...region, origin, size: mapTriple(origin, (_, axis) => most[axis] - least[axis] + 1) };
}

/** Runs a dispatch that stores to `outputs`, and leaves spoilt only what it may have missed. */
export async function runAndMend({ program }: CompiledKernel, outputs: readonly Handle[], run: Run): Promise<void> {
  const marked = outputs.flatMap((output) => partsWithin(output).map((part) => ({ resource: output.resource, part })));
  for (const { resource, part } of marked) {
    const markers = new Uint32Array((volumeOf(part) * resource.bytesPerUnit) / 4).fill(MARKER);
    resource.write(part, new Uint8Array(markers.buffer));
  }
  await run();
  for (const { resource, part } of marked) {
    const missed = boundMarkers(resource, part, await resource.read(part), !!program.enablesHalves);
    if (missed) resource.spoil([missed], part.error);
  }
}
