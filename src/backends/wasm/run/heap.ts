// The module's memory, which holds every buffer and texture. It cannot shrink, so what is freed is used again.
import { DownlevelError } from '../../../ir/errors.js';
import type { Block } from '../../host/resources.js';

const PAGE = 2 ** 16;
/** Keeps every address within a signed 32-bit integer. */
const MOST_PAGES = 2 ** 15;
/** A shared memory reserves its maximum at once, and a phone may refuse a large one. */
const FEWEST_SHARED_PAGES = 2 ** 12;
/** A cache line. */
const ALIGNMENT = 64;
/** Code may read this many bytes outside a block, and ignore them. So much is left free at each end of the memory. */
export const REACH = 2 ** 14;

export interface Allocation extends Block {
  readonly address: number;
  readonly byteLength: number;
}

function createMemory(shared: boolean, maximum = MOST_PAGES): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory(shared ? { initial: 1, maximum, shared } : { initial: 1 });
  } catch (error) {
    if (!shared || maximum <= FEWEST_SHARED_PAGES) throw error;
    return createMemory(shared, maximum / 2);
  }
}

export class Heap {
  readonly memory: WebAssembly.Memory;
  /** All of the memory. Growing replaces these. */
  bytes!: Uint8Array;
  words!: Int32Array;
  /** In order, and never touching one another or the top. */
  private readonly gaps: { start: number; end: number }[] = [];
  private top = REACH;
  /** From here on, nothing has been written. */
  private untouched = REACH;

  constructor(shared: boolean) {
    this.memory = createMemory(shared);
    this.view();
  }

  /** Unless it is `zeroed`, it holds whatever was there. */
  allocate(byteLength: number, zeroed = true): Allocation {
    const size = Math.ceil(byteLength / ALIGNMENT) * ALIGNMENT;
    const address = this.takeGap(size) ?? this.takeTop(size);
    if (zeroed) this.bytes.fill(0, address, Math.min(address + byteLength, this.untouched));
    this.untouched = Math.max(this.untouched, address + size);
    let held = size > 0;
    const view = (): Uint8Array => this.bytes.subarray(address, held ? address + byteLength : address);
    return {
      address,
      byteLength,
      get bytes(): Uint8Array {
        return view();
      },
      free: (): void => {
        if (held) this.release(address, address + size);
        held = false;
      },
    };
  }

  private view(): void {
    this.bytes = new Uint8Array(this.memory.buffer);
    this.words = new Int32Array(this.memory.buffer);
  }

  /** The smallest that fits, which leaves the large gaps whole. */
  private takeGap(size: number): number | undefined {
    const { gaps } = this;
    let [best, least] = [-1, Infinity];
    for (let i = 0; i < gaps.length && least > size; i++) {
      const room = gaps[i].end - gaps[i].start;
      if (room >= size && room < least) [best, least] = [i, room];
    }
    if (best < 0) return undefined;
    const { start } = gaps[best];
    if (least === size) gaps.splice(best, 1);
    else gaps[best].start += size;
    return start;
  }

  private takeTop(size: number): number {
    const pages = Math.ceil((this.top + size + REACH) / PAGE);
    const missing = pages - this.bytes.length / PAGE;
    if (missing > 0) {
      if (pages > MOST_PAGES || !this.grow(missing)) {
        throw new DownlevelError('limit', `cannot allocate ${size} bytes: WebAssembly's memory is full`);
      }
      this.view();
    }
    return (this.top += size) - size;
  }

  private grow(pages: number): boolean {
    try {
      return this.memory.grow(pages) >= 0;
    } catch {
      return false;
    }
  }

  private release(start: number, end: number): void {
    const { gaps } = this;
    let index = gaps.length;
    while (index && gaps[index - 1].start > start) index--;
    if (gaps[index]?.start === end) [{ end }] = gaps.splice(index, 1);
    if (gaps[index - 1]?.end === start) [{ start }] = gaps.splice(--index, 1);
    if (end === this.top) this.top = start;
    else gaps.splice(index, 0, { start, end });
  }
}
