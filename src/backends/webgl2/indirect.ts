// The size of an indirect dispatch. The host plans every pass, so it has to read the counts.
import type { DispatchSize } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import type { Triple } from '../../ir/nodes.js';
import type { GlBuffer } from './device/buffer.js';
import { wordsOf } from './device/sheet.js';
import type { Task } from './task.js';

export type IndirectSize = Extract<DispatchSize, { indirect: unknown }>;

const READ_BACK_NOTE =
  'The device wrote the counts of an indirect dispatch, so their 12 bytes are read back, without blocking the page.';

/** Also gives what `explain()` says about the read. */
export function* readThreads(
  { indirect, byteOffset }: IndirectSize,
  workgroupSize: Triple,
): Task<[threads: Triple, notes: string[]]> {
  const notes = (indirect as GlBuffer).hostWords ? [] : [READ_BACK_NOTE];
  const counts = wordsOf((yield indirect.read(byteOffset, 12)) as Uint8Array);
  const [x, y, z] = Array.from(counts, (count, axis) => count * workgroupSize[axis]);
  if (!(x && y && z) || Math.max(x, y, z) < 2 ** 32) return [[x, y, z], notes];
  throw new DownlevelError('limit', `an indirect dispatch of ${x} x ${y} x ${z} threads has ids beyond 32 bits`);
}
