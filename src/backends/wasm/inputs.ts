// What a dispatch hands to the code: a block of memory with a word for each size and each pointer that the code uses.
import type { Binding, Bindings } from '../../core/backend.js';
import { HOST, type Expr, type Memory } from '../../ir/flat/expr.js';
import type { Graph } from '../../ir/flat/graph.js';
import type { Triple } from '../../ir/nodes.js';
import { toBits } from '../../ir/primitives.js';
import type { ScalarKind } from '../../ir/types.js';

/** The first word is 0 while all is well, and otherwise the number of the loop that used up its budget. */
export const STATUS: Memory = {
  name: 'status',
  space: 'storage',
  written: true,
  onHost: false,
  size: 1,
  extent: [],
  kind: 'u32',
};

export interface DispatchRequest {
  readonly bindings: Bindings;
  readonly threads: Triple;
}

/** Gives a number, or an address, or else bytes to copy into the block and point to. */
type Supplier = (request: DispatchRequest) => number | Uint8Array;

export function bindingOf<Kind extends Binding>({ bindings }: DispatchRequest, { global }: Memory): Kind {
  return bindings.get(global!) as Kind;
}

export class Inputs {
  private readonly suppliers = new Map<Expr | Memory, Supplier>();
  private readonly used: (Expr | Memory)[] = [STATUS];

  constructor(private readonly graph: Graph) {}

  supply(input: Expr | Memory, supplier: Supplier): void {
    this.suppliers.set(input, supplier);
  }

  leaf(name: string, supplier: (request: DispatchRequest) => number, kind: ScalarKind = 'u32'): Expr {
    const leaf = this.graph.leaf(name, HOST, kind);
    this.supply(leaf, (request) => toBits(supplier(request), kind));
    return leaf;
  }

  /** In bytes. Asking puts the input in the block. */
  offsetOf(input: Expr | Memory): number {
    if (!this.used.includes(input)) this.used.push(input);
    if ('space' in input && input.table) {
      const { buffer } = Uint32Array.from(input.table, (value) => toBits(value, input.kind));
      this.supply(input, () => new Uint8Array(buffer));
    }
    return 4 * (1 + this.used.indexOf(input));
  }

  /** Gives the block's size, and a function that fills it in. */
  prepare(request: DispatchRequest): { byteLength: number; write(heap: Uint8Array, address: number): void } {
    const values = this.used.map((input) => this.suppliers.get(input)?.(request));
    const header = 4 * (1 + values.length);
    return {
      byteLength: values.reduce((sum: number, value) => sum + (typeof value === 'object' ? value.length : 0), header),
      write(heap, address) {
        const words = new Uint32Array(heap.buffer, address, header / 4);
        words[0] = 0;
        let next = address + header;
        values.forEach((value = address, i) => {
          words[1 + i] = typeof value === 'number' ? value : next;
          if (typeof value === 'number') return;
          heap.set(value, next);
          next += value.length;
        });
      },
    };
  }
}
