import type { Atomic } from '../nodes.js';
import type { Expr } from './expr.js';
import type { Place, Places } from './places.js';

export function flattenAtomicCall(
  places: Places,
  { operation, span, type }: Atomic,
  place: Place,
  operands: Expr[],
): Expr[] {
  const { emitter } = places;
  const { graph } = emitter;
  if (operation === 'Load') return places.load(place);
  if (operation === 'Store') {
    places.store(place, operands, span);
    return [];
  }
  const location = places.locate(place);
  const old = emitter.capture(operands[0].kind);
  emitter.emit({ op: 'update', ...location, operation, values: [...operands].reverse(), results: [old], span });
  return type.form === 'struct' ? [old, graph.all([location.valid, graph.apply('==', old, operands[0])])] : [old];
}
