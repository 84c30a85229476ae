// Computed indices into an invocation's own values. A few scalars are chosen among, and more become an array.
import type { Span } from '../errors.js';
import type { ScalarKind, Type } from '../types.js';
import type { Cell, Emitter } from './emitter.js';
import type { Expr, Memory } from './expr.js';
import { kindsOf, type Place, type Places } from './places.js';

/** A variable with more scalars than this becomes an array. */
const MAX_SELECTED = 4;

function newArray(places: Places, space: 'local' | 'table', kinds: ScalarKind[]): Memory {
  const kind = kinds[0] !== 'bool' && kinds.every((other) => other === kinds[0]) ? kinds[0] : 'u32';
  const written = space === 'local';
  return { name: `${space}${places.arrays++}`, space, written, onHost: false, size: kinds.length, extent: [], kind };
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

/** Makes a variable that has a computed index. Without `initial` it is zero. */
export function variable(
  places: Places,
  type: Type,
  initial: readonly Expr[] | undefined,
  inLoop: boolean,
  span: Span,
): Place {
  const kinds = kindsOf(type);
  if (kinds.length <= MAX_SELECTED) return places.variable(type, initial);
  const memory = { ...newArray(places, 'local', kinds), isInitialised: !!initial || inLoop };
  const place = places.whole(memory, type);
  // An array starts as zero, so only a loop has to clear it.
  if (initial) store(places, place, initial, span);
  else if (inLoop) clearArray(places.emitter, memory);
  return place;
}

/** A place that holds `values`, so that a computed index can pick among them. */
export function holding(places: Places, values: readonly Expr[], type: Type, span: Span): Place {
  const { graph } = places.emitter;
  const memory = newArray(places, 'table', kindsOf(type));
  const words = values.map((value) => graph.reinterpret(value, memory.kind));
  const table = words.flatMap((word) => (word.op === 'constant' ? [word.value] : []));
  if (table.length > MAX_SELECTED && table.length === values.length) return places.whole({ ...memory, table }, type);
  return variable(places, type, values, false, span);
}

/** The cells that a scalar of a small variable may be, each with the condition under which it is. */
function candidates(
  emitter: Emitter,
  { root, offset, valid }: Place,
  scalar: number,
  kind: ScalarKind,
): [Cell, Expr][] {
  const { graph } = emitter;
  const cells = root as Cell[];
  if (offset.op === 'constant') return valid === graph.false ? [] : [[cells[offset.value + scalar], valid]];
  return cells.flatMap((cell, i): [Cell, Expr][] =>
    emitter.get(cell)!.kind === kind ? [[cell, graph.all([valid, graph.with('==', offset, i - scalar)])]] : [],
  );
}

export function load(places: Places, place: Place): Expr[] {
  const { emitter } = places;
  const { graph } = emitter;
  const { root, type } = place;
  return kindsOf(type).map((kind, i) => {
    if ('space' in root) return graph.reinterpret(emitter.load(places.locate(place, i), [root.kind])[0], kind);
    return candidates(emitter, place, i, kind).reduce(
      (rest, [cell, chosen]) => graph.choose(chosen, emitter.get(cell)!, rest),
      graph.constant(0, kind),
    );
  });
}

export function store(places: Places, place: Place, values: readonly Expr[], span: Span): void {
  const { emitter } = places;
  const { graph } = emitter;
  const { root } = place;
  values.forEach((value, i) => {
    if ('space' in root) {
      const word = graph.reinterpret(value, root.kind);
      return emitter.emit({ op: 'store', ...places.locate(place, i), values: [word], span });
    }
    for (const [cell, chosen] of candidates(emitter, place, i, value.kind))
      emitter.set(cell, graph.choose(chosen, value, emitter.get(cell)));
  });
}
