import type { Span } from '../errors.js';
import { offsetOfPart, strideOf } from '../layout.js';
import { leavesOf } from '../leaves.js';
import {
  partCount,
  partType,
  scalarCount,
  scalarsBefore,
  type ScalarKind,
  type Type,
  type ValueKind,
} from '../types.js';
import type { Cell, Emitter } from './emitter.js';
import { times, type Expr, type Memory } from './expr.js';
import type * as Indexing from './indexing.js';
import type { Location } from './statements.js';

/** Where a pointer points. A place that never changes also stands for the value in it, until that is needed. */
export interface Place {
  /** A small variable is a cell for each scalar. */
  readonly root: Memory | readonly Cell[];
  readonly type: Type;
  /** In words of a buffer or of workgroup memory, and in scalars of anything else. */
  readonly offset: Expr;
  readonly valid: Expr;
}

function isLaidOut(root: Place['root']): boolean {
  return 'space' in root && root.space !== 'local' && root.space !== 'table';
}

/** A half is held in an f32. */
export function flatKind(kind: ValueKind): ScalarKind {
  return kind === 'f16' ? 'f32' : kind;
}

export function kindsOf(type: Type): ScalarKind[] {
  return leavesOf(type).flatMap(({ kind, size }) => times(size, () => flatKind(kind)));
}

/** Turns pointers, and the accesses through them, into addresses and bounds checks. */
export class Places {
  /** Numbers the arrays that indexing.ts makes. */
  arrays = 0;

  /** `indexing` is asked for only by a kernel that needs it. */
  constructor(
    readonly emitter: Emitter,
    private readonly indexing: () => typeof Indexing,
  ) {}

  whole(root: Place['root'], type: Type): Place {
    const { graph } = this.emitter;
    return { root, type, offset: graph.u32(0), valid: graph.true };
  }

  /** Makes a variable of cells. Without `initial` it is zero. */
  variable(type: Type, initial?: readonly Expr[]): Place {
    const { emitter } = this;
    const cells = kindsOf(type).map((kind, i) => {
      const cell: Cell = {};
      emitter.set(cell, initial?.[i] ?? emitter.graph.constant(0, kind));
      return cell;
    });
    return this.whole(cells, type);
  }

  part(place: Place, index: Expr): Place {
    const { graph } = this.emitter;
    const { root, type } = place;
    const at = graph.apply('asU32', index);
    const member = type.form === 'struct' && at.op === 'constant' ? at.value : undefined;
    const distance = (parts: number): number =>
      isLaidOut(root) ? offsetOfPart(type, parts) / 4 : scalarsBefore(type, parts);
    const step = member === undefined ? graph.with('*', at, distance(1)) : graph.u32(distance(member));
    return {
      root,
      type: partType(type, member),
      offset: graph.apply('+', place.offset, step),
      valid: graph.all([place.valid, graph.apply('<', at, this.length(place))]),
    };
  }

  length({ root, type, offset }: Place): Expr {
    const { graph } = this.emitter;
    if (partCount(type)) return graph.u32(partCount(type));
    return graph.with('/', graph.apply('-', (root as Memory).extent[0], offset), strideOf(type) / 4);
  }

  load(place: Place): Expr[] {
    const { emitter } = this;
    if (!isLaidOut(place.root))
      return this.cellsOf(place)?.map((cell) => emitter.get(cell)!) ?? this.indexing().load(this, place);
    return leavesOf(place.type).flatMap(({ offset, kind, size }) =>
      emitter.load(
        this.locate(place, offset / 4),
        times(size, () => flatKind(kind)),
      ),
    );
  }

  store(place: Place, values: readonly Expr[], span: Span): void {
    const { emitter } = this;
    const cells = this.cellsOf(place);
    if (cells) return cells.forEach((cell, i) => emitter.set(cell, values[i]));
    if (!isLaidOut(place.root)) return this.indexing().store(this, place, values, span);
    let next = 0;
    for (const { offset, size } of leavesOf(place.type))
      emitter.emit({
        op: 'store',
        ...this.locate(place, offset / 4),
        values: values.slice(next, (next += size)),
        span,
      });
  }

  locate({ root, type, offset, valid }: Place, words = 0): Location {
    const { emitter } = this;
    const address = [emitter.graph.with('+', offset, words)];
    return { memory: root as Memory, address, valid: emitter.decide(valid), atomic: type.form === 'atomic' };
  }

  /** Undefined unless the place is a fixed part of a variable of cells. */
  private cellsOf({ root, type, offset, valid }: Place): readonly Cell[] | undefined {
    const fixed = !('space' in root) && offset.op === 'constant' && valid === this.emitter.graph.true;
    return fixed ? root.slice(offset.value, offset.value + scalarCount(type)) : undefined;
  }
}

/** The scalars of a part of a value, by an index that is known. */
export function sliceOf(values: readonly Expr[], type: Type, index: number): Expr[] {
  const start = scalarsBefore(type, index);
  return values.slice(start, start + scalarCount(partType(type, index)));
}
