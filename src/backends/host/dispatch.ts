// What `cpu` and `wasm` do alike for a dispatch.
import type { DispatchSize } from '../../core/backend.js';
import type { DownlevelError, Span } from '../../ir/errors.js';
import { sourceError } from '../../ir/source-errors.js';
import type { Program, Triple } from '../../ir/nodes.js';
import type { HostBuffer } from './resources.js';

/** An indirect dispatch's buffer is read now. */
export function threadsOf(size: DispatchSize, { workgroupSize }: Program): Triple {
  if ('threads' in size) return size.threads;
  const { buffer, byteOffset } = (size.indirect as HostBuffer).bytes;
  const counts = new Uint32Array(buffer, byteOffset + size.byteOffset, 3);
  const [x, y, z] = workgroupSize.map((length, axis) => length * counts[axis]);
  return [x, y, z];
}

export function overBudget({ source }: Program, loop: Span, budget: number): DownlevelError {
  const message = `this loop used up its budget of ${budget} iterations; if it does end, raise loopBudget`;
  return sourceError('limit', message, source, loop);
}
