import type { Span } from '../../ir/errors.js';
import { layOutStruct } from '../../ir/layout.js';
import type { AtomicOperation } from '../../ir/nodes.js';
import { scalarType, VOID, type AtomicType } from '../../ir/types.js';
import { IS_WHOLE } from '../fault.js';
import type { Context, Operand } from './context.js';
import { convert, nodeOf } from './operands.js';
import { noOverload } from './operations.js';
import { BOOL, converts, type WgslType } from './types.js';

const ATOMIC = /^atomic(Load|Store|Add|Sub|Max|Min|And|Or|Xor|Exchange|CompareExchangeWeak)$/;

/** Each struct type must be one object. */
const exchangeResults = /* @__PURE__ */ new Map<string, WgslType>();

function exchangeResult({ kind }: AtomicType): WgslType {
  const result = exchangeResults.get(kind) ?? {
    ...layOutStruct(`__atomic_compare_exchange_result_${kind}`, [
      { name: 'old_value', type: scalarType(kind) },
      { name: 'exchanged', type: BOOL },
    ]),
    predeclared: true,
  };
  exchangeResults.set(kind, result);
  return result;
}

/** Gives `undefined` if no such built-in has this name. */
export function atomicCall(
  context: Context,
  name: string,
  operands: readonly Operand[],
  span: Span,
): Operand | undefined {
  const operation = ATOMIC.exec(name)?.[1] as AtomicOperation | undefined;
  if (!operation) return undefined;
  const [pointer, ...rest] = operands;
  if (pointer?.type.form !== 'pointer') noOverload(name, operands, span);
  const { target } = pointer.type;
  const compares = operation === 'CompareExchangeWeak';
  const count = compares ? 2 : operation === 'Load' ? 0 : 1;
  if (target.form !== 'atomic' || rest.length !== count) noOverload(name, operands, span);
  const stored = scalarType(target.kind);
  // `convert` would reject these too, but in other words.
  if (IS_WHOLE && !rest.every(({ type }) => converts(type, stored))) noOverload(name, operands, span);
  const args = [pointer.node!, ...rest.map((arg) => nodeOf(convert(context, arg, stored)))];
  const result = compares ? exchangeResult(target) : operation === 'Store' ? VOID : stored;
  return context.emit({ op: 'atomic', operation }, args, span, result);
}
