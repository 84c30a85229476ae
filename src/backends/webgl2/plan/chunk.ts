// A dispatch runs in chunks: boxes of whole workgroups, small enough for their scratch memory to fit a budget.
// Each invocation of a chunk has a slot, which is its texel in scratch sheets.
import { HOST, times, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Interval } from '../../../ir/flat/forms.js';
import type { HostValues } from '../../../ir/flat/host-values.js';
import { linearIndex } from '../../../ir/flat/inputs.js';
import type { FlatKernel } from '../../../ir/flat/statements.js';
import type { Triple } from '../../../ir/nodes.js';

/** In workgroups. */
export interface Chunk {
  readonly origin: readonly number[];
  readonly size: readonly number[];
}

export function volumeOf(size: readonly number[]): number {
  return size[0] * size[1] * size[2];
}

/** The words between one workgroup's copy of a variable and the next. No vector may cross a texel. */
export function groupStride({ size }: Memory): number {
  return size === 3 ? 4 : size;
}

/** The current chunk, as expressions. */
export class ChunkGeometry {
  readonly groupSize: number;
  /** The place of the invocation's workgroup in the chunk, and the invocation's slot. */
  readonly groupSlot: Expr;
  readonly slot: Expr;
  /** Whether the invocation is in the chunk, and within the dispatch's count of threads. */
  readonly exists: Expr;
  /** In workgroups. */
  readonly origin: Expr[];
  readonly size: Expr[];
  private readonly first: Expr[];
  private readonly count: Expr[];

  constructor(private readonly kernel: FlatKernel) {
    const { graph, ids, workgroupSize } = kernel;
    const leaves = (name: string): Expr[] => times(3, (axis) => graph.leaf(`chunk ${name}${axis}`, HOST));
    [this.origin, this.size, this.first, this.count] = ['origin', 'size', 'first', 'count'].map(leaves);
    this.groupSize = volumeOf(workgroupSize);
    this.groupSlot = linearIndex(
      graph,
      ids.group.map((id, axis) => graph.apply('-', id, this.origin[axis])),
      this.size,
    );
    this.slot = graph.apply('+', graph.with('*', this.groupSlot, this.groupSize), ids.localIndex);
    this.exists = graph.all(
      ids.global.map((id, axis) => graph.apply('<', graph.apply('-', id, this.first[axis]), this.count[axis])),
    );
  }

  /** Gives the global ids that the chunk has along each axis. */
  enter({ origin, size }: Chunk, threads: Triple, host: HostValues): Map<Expr, Interval> {
    const { ids, workgroupSize } = this.kernel;
    return new Map(
      ids.global.map((id, axis): [Expr, Interval] => {
        const first = origin[axis] * workgroupSize[axis];
        const count = Math.min(size[axis] * workgroupSize[axis], threads[axis] - first);
        host.set(this.origin[axis], origin[axis]);
        host.set(this.size[axis], size[axis]);
        host.set(this.first[axis], first);
        host.set(this.count[axis], count);
        return [id, [first, first + count - 1]];
      }),
    );
  }
}
