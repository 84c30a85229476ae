import type { Span } from '../errors.js';
import { leavesOf, offsetOfPart, strideOf } from '../layout.js';
import { partCount, partType, scalarCount, scalarsBefore, type ScalarKind, type Type } from '../types.js';
import type { Cell, Emitter } from './emitter.js';
import { times, type Expr, type Memory } from './expr.js';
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

/** A variable with more scalars than this, and a computed index, becomes an array. */
const MAX_SELECTED = 4;

function isLaidOut(root: Place['root']): boolean {
  return 'space' in root && root.space !== 'local' && root.space !== 'table';
}

export function kindsOf(type: Type): ScalarKind[] {
  return leavesOf(type).flatMap(({ kind, size }) => times(size, () => kind as ScalarKind));
}

export function clearArray(emitter: Emitter, memory: Memory): void {
  const { graph } = emitter;
  emitter.repeat(memory.size, (index) => {
    emitter.emit({
      op: 'store',
      memory,
      address: [index],
      valid: graph.true,
      values: [graph.constant(0, memory.kind)],
    });
  });
}

/** Turns pointers, and the accesses through them, into addresses and bounds checks. */
export class Places {
  private arrays = 0;

  constructor(private readonly emitter: Emitter) {}

  whole(root: Place['root'], type: Type): Place {
    const { graph } = this.emitter;
    return { root, type, offset: graph.u32(0), valid: graph.true };
  }

  /** Makes a variable. Without `initial` it is zero. */
  variable(type: Type, indexed: boolean, initial: readonly Expr[] | undefined, inLoop: boolean, span: Span): Place {
    const { emitter } = this;
    const { graph } = emitter;
    const kinds = kindsOf(type);
    if (!indexed || kinds.length <= MAX_SELECTED) {
      const cells = kinds.map((): Cell => ({}));
      cells.forEach((cell, i) => emitter.set(cell, initial?.[i] ?? graph.constant(0, kinds[i])));
      return this.whole(cells, type);
    }
    const memory = this.array('local', kinds);
    const place = this.whole(memory, type);
    // An array starts as zero, so only a loop has to clear it.
    if (initial) this.store(place, initial, span);
    else if (inLoop) clearArray(emitter, memory);
    return place;
  }

  /** A place that holds `values`, so that a computed index can pick among them. */
  holding(values: readonly Expr[], type: Type, span: Span): Place {
    const { graph } = this.emitter;
    const memory = this.array('table', kindsOf(type));
    const words = values.map((value) => graph.reinterpret(value, memory.kind));
    const table = words.flatMap((word) => (word.op === 'constant' ? [word.value] : []));
    if (table.length > MAX_SELECTED && table.length === values.length) return this.whole({ ...memory, table }, type);
    return this.variable(type, true, values, false, span);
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
    const { graph } = emitter;
    const { root, type } = place;
    if (isLaidOut(root)) {
      return leavesOf(type).flatMap(({ offset, kind, size }) =>
        emitter.load(
          this.locate(place, offset / 4),
          times(size, () => kind as ScalarKind),
        ),
      );
    }
    return kindsOf(type).map((kind, i) => {
      if ('space' in root) return graph.reinterpret(emitter.load(this.locate(place, i), [root.kind])[0], kind);
      return this.candidates(place, i, kind).reduce(
        (rest, [cell, chosen]) => graph.choose(chosen, emitter.get(cell)!, rest),
        graph.constant(0, kind),
      );
    });
  }

  store(place: Place, values: readonly Expr[], span: Span): void {
    const { emitter } = this;
    const { graph } = emitter;
    const { root } = place;
    const write = (offset: number, words: Expr[]): void =>
      emitter.emit({ op: 'store', ...this.locate(place, offset), values: words, span });
    if (isLaidOut(root)) {
      let next = 0;
      for (const { offset, size } of leavesOf(place.type)) write(offset / 4, values.slice(next, (next += size)));
      return;
    }
    values.forEach((value, i) => {
      if ('space' in root) return write(i, [graph.reinterpret(value, root.kind)]);
      for (const [cell, chosen] of this.candidates(place, i, value.kind)) {
        emitter.set(cell, chosen === graph.true ? value : graph.choose(chosen, value, emitter.get(cell)));
      }
    });
  }

  locate({ root, type, offset, valid }: Place, words = 0): Location {
    const { emitter } = this;
    const address = [emitter.graph.with('+', offset, words)];
    return { memory: root as Memory, address, valid: emitter.decide(valid), atomic: type.form === 'atomic' };
  }

  /** The cells that a scalar of a small variable may be, each with the condition under which it is. */
  private candidates({ root, offset, valid }: Place, scalar: number, kind: ScalarKind): [Cell, Expr][] {
    const { graph } = this.emitter;
    const cells = root as Cell[];
    if (offset.op === 'constant') return valid === graph.false ? [] : [[cells[offset.value + scalar], valid]];
    return cells.flatMap((cell, i): [Cell, Expr][] =>
      this.emitter.get(cell)!.kind === kind ? [[cell, graph.all([valid, graph.with('==', offset, i - scalar)])]] : [],
    );
  }

  private array(space: 'local' | 'table', kinds: ScalarKind[]): Memory {
    const kind = kinds[0] !== 'bool' && kinds.every((other) => other === kinds[0]) ? kinds[0] : 'u32';
    const written = space === 'local';
    return { name: `${space}${this.arrays++}`, space, written, onHost: false, size: kinds.length, extent: [], kind };
  }
}

/** The scalars of a part of a value, by an index that is known. */
export function sliceOf(values: readonly Expr[], type: Type, index: number): Expr[] {
  const start = scalarsBefore(type, index);
  return values.slice(start, start + scalarCount(partType(type, index)));
}
