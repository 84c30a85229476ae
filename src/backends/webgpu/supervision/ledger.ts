// A small buffer in which shaders say how a dispatch went. It is read back along with the next read or `finish`.
import type { BufferBinding } from '../../../core/backend.js';
import { WebGpuBuffer, type Context } from '../resources.js';

/** Each dispatch has two words: its first fault, and how many of its slices ran to the end. */
const WORDS_PER_ENTRY = 2;
const MOST_ENTRIES = 1024;

/** `receipts` is absent if an error of the device's may have kept the dispatch from running. */
type Listener = (fault: number, receipts?: number) => void;

export class Ledger {
  readonly binding: BufferBinding;
  /** The most operations in one slice. It falls when the device drops work. */
  mostOperations = Infinity;
  private listeners: Listener[] = [];
  private errorsAtStart = 0;

  constructor(private readonly context: Context) {
    const byteLength = 4 * WORDS_PER_ENTRY * (MOST_ENTRIES + 1);
    this.binding = { kind: 'buffer', buffer: new WebGpuBuffer(context, byteLength), byteOffset: 0, byteLength };
  }

  /** Gives the place of a new entry. Place 0 is for the dispatches that nobody asks about. */
  open(listener: Listener): number {
    const { queue } = this.context;
    if (this.listeners.length === MOST_ENTRIES) void queue.runAudits();
    if (!this.listeners.length) this.errorsAtStart = queue.errorCount;
    queue.audits.add(this.audit);
    return WORDS_PER_ENTRY * this.listeners.push(listener);
  }

  private readonly audit = async (): Promise<undefined> => {
    const { listeners, errorsAtStart, context } = this;
    const { handle } = this.binding.buffer as WebGpuBuffer;
    const [start, byteLength] = [4 * WORDS_PER_ENTRY, 4 * WORDS_PER_ENTRY * listeners.length];
    this.listeners = [];
    const bytes = await context.queue.read(byteLength, (commands, target) => {
      commands.copyBufferToBuffer(handle, start, target, 0, byteLength);
      commands.clearBuffer(handle, start, byteLength);
    });
    const words = new Uint32Array(bytes.buffer);
    const ranAll = errorsAtStart === context.queue.errorCount;
    listeners.forEach((hear, index) => {
      const at = WORDS_PER_ENTRY * index;
      hear(words[at], ranAll ? words[at + 1] : undefined);
    });
  };
}
