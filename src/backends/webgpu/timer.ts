// Times dispatches with timestamp queries. It is loaded only when timing is on.
import type { DeviceTimer } from '../../core/backend.js';
import { BUFFER_COPY_SRC, BUFFER_QUERY_RESOLVE } from './flags.js';
import type { Queue } from './queue.js';

/** Two for each pass. A long dispatch has a pass for each slice. */
const MOST_STAMPS = 2048;
const STAMP_BYTES = 8;

function totalMilliseconds({ buffer }: Uint8Array): number | undefined {
  const stamps = new BigInt64Array(buffer);
  let total = 0;
  for (let at = 0; at < stamps.length; at += 2) {
    // A GPU may reset its clock.
    if (stamps[at + 1] < stamps[at]) return undefined;
    total += Number(stamps[at + 1] - stamps[at]);
  }
  return total / 1e6;
}

export function createTimer(queue: Queue): DeviceTimer | undefined {
  const { device } = queue;
  if (!device.features.has('timestamp-query')) return undefined;
  // Every dispatch can use the same queries, since the last one's are copied out first.
  const querySet = device.createQuerySet({ type: 'timestamp', count: MOST_STAMPS });
  const usage = BUFFER_QUERY_RESOLVE | BUFFER_COPY_SRC;
  const resolved = device.createBuffer({ size: MOST_STAMPS * STAMP_BYTES, usage });
  let count = 0;

  function describePass(): GPUComputePassDescriptor | undefined {
    count += 2;
    if (count > MOST_STAMPS) return undefined;
    return { timestampWrites: { querySet, beginningOfPassWriteIndex: count - 2, endOfPassWriteIndex: count - 1 } };
  }

  return {
    start() {
      // This ends any pass that is open.
      queue.commands();
      queue.describePass = describePass;
      count = 0;
    },
    async stop() {
      queue.describePass = undefined;
      if (!count || count > MOST_STAMPS) return undefined;
      const byteLength = count * STAMP_BYTES;
      const bytes = await queue.read(byteLength, (commands, target) => {
        commands.resolveQuerySet(querySet, 0, count, resolved, 0);
        commands.copyBufferToBuffer(resolved, 0, target, 0, byteLength);
      });
      return totalMilliseconds(bytes);
    },
  };
}
