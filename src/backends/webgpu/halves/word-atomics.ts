// A kernel's own atomics, in a buffer that has become an array of unsigned words.
import type { Atomic, Value } from '../../../ir/nodes.js';
import { BOOL, Builder, U32 } from '../../../ir/passes/rewrite.js';
import { partType, VOID, type StructType } from '../../../ir/types.js';
import { partsOf, reinterpret } from './parts.js';

const SWAP_RESULT: StructType = {
  form: 'struct',
  name: 'swap',
  members: [
    { name: 'old_value', type: U32, offset: 0 },
    { name: 'exchanged', type: BOOL, offset: 4 },
  ],
  align: 4,
  size: 8,
  predeclared: true,
};

function swap(code: Builder, word: Value, operands: readonly Value[]): Value[] {
  return partsOf(code, code.add('atomic', SWAP_RESULT, [word, ...operands], { operation: 'CompareExchangeWeak' }));
}

/** No unsigned atomic orders by sign, so this retries a compare-exchange. */
function signedExtreme(code: Builder, { operation, args: [, operand], type, span }: Atomic, word: Value): Value {
  const old = code.add('variable', { form: 'pointer', space: 'function', access: 'read_write', target: type }, [], {
    name: 'old',
  });
  const body = new Builder([], span);
  const bits = body.add('atomic', U32, [word], { operation: 'Load' });
  const seen = reinterpret(body, bits, type);
  body.add('store', VOID, [old, seen]);
  const extreme = body.compute(operation === 'Min' ? 'min' : 'max', type, seen, operand);
  const [, exchanged] = swap(body, word, [bits, reinterpret(body, extreme, U32)]);
  body.when(exchanged, (done) => done.add('break', VOID, []));
  code.add('loop', VOID, [], { body: body.block, continuing: [] });
  return code.add('load', type, [old]);
}

/** Does on `word`, which is in range, what `node` does. */
export function atomicOnWord(code: Builder, node: Atomic, word: Value): Value {
  const { operation, type } = node;
  const isSigned = type.form === 'scalar' && type.kind === 'i32';
  if (isSigned && (operation === 'Min' || operation === 'Max')) return signedExtreme(code, node, word);
  const operands = node.args.slice(1).map((operand) => reinterpret(code, operand, U32));
  if (type.form === 'void') return code.add('atomic', VOID, [word, ...operands], { operation });
  if (type.form === 'scalar')
    return reinterpret(code, code.add('atomic', U32, [word, ...operands], { operation }), type);
  const [old, exchanged] = swap(code, word, operands);
  return code.add('construct', type, [reinterpret(code, old, partType(type)), exchanged]);
}
