// Boxes within a resource. A buffer counts as one row of bytes, so one set of rules serves buffers and textures.
import type { Triple } from '../ir/nodes.js';
import type { TextureRegion as Region } from './backend.js';

export type { Region };

export function byteRegion(byteOffset: number, byteLength: number): Region {
  return { mipLevel: 0, origin: [byteOffset, 0, 0], size: [byteLength, 1, 1] };
}

export function mapTriple(triple: Triple, change: (value: number, axis: number) => number): Triple {
  return triple.map(change) as unknown as Triple;
}

export function volumeOf({ size }: Region): number {
  return size[0] * size[1] * size[2];
}

/** Copies `bytes`, or zeros, into `region` of `target`, which holds the whole of `level`. */
export function paste(target: Uint8Array, level: Region, { origin, size }: Region, bytes?: Uint8Array): void {
  const unit = target.length / volumeOf(level);
  const length = size[0] * unit;
  for (let row = 0; row < size[1] * size[2]; row++) {
    const [y, z] = [origin[1] + (row % size[1]), origin[2] + Math.floor(row / size[1])];
    const start = ((z * level.size[1] + y) * level.size[0] + origin[0]) * unit;
    if (bytes) target.set(bytes.subarray(row * length, (row + 1) * length), start);
    else target.fill(0, start, start + length);
  }
}

function endOf({ origin, size }: Region, axis: number): number {
  return origin[axis] + size[axis];
}

export function overlap(a: Region, b: Region): boolean {
  return (
    a.mipLevel === b.mipLevel &&
    a.origin.every((start, axis) => Math.max(start, b.origin[axis]) < Math.min(endOf(a, axis), endOf(b, axis)))
  );
}

/** What is left of `region` outside `hole`, as up to six boxes. It is cut in three along each axis in turn. */
export function subtract<Box extends Region>(region: Box, hole: Region, axis = 0): Box[] {
  if (!overlap(region, hole)) return [region];
  if (axis > 2) return [];
  const [start, end] = [region.origin[axis], endOf(region, axis)];
  const cuts = [start, Math.max(start, hole.origin[axis]), Math.min(end, endOf(hole, axis)), end];
  const along = (triple: Triple, value: number): Triple => mapTriple(triple, (old, at) => (at === axis ? value : old));
  return [0, 1, 2]
    .map((at) => ({
      ...region,
      origin: along(region.origin, cuts[at]),
      size: along(region.size, cuts[at + 1] - cuts[at]),
    }))
    .filter(volumeOf)
    .flatMap((slab) => subtract(slab, hole, axis + 1));
}
