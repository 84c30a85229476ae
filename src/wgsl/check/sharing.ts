// The built-ins through which invocations share memory: the barriers, the atomics, and `workgroupUniformLoad`.
import type { Span } from '../../ir/errors.js';
import type { AtomicOperation, Barrier } from '../../ir/nodes.js';
import { scalarType, VOID, type AtomicType } from '../../ir/types.js';
import { isPlainlyUniform } from '../analysis/plain-uniformity.js';
import { IS_WHOLE } from '../fault.js';
import type { Context, Operand } from './context.js';
import { convert, nodeOf } from './operands.js';
import { noOverload } from './operations.js';
import { BOOL, converts, isConstructible, layOutStruct, type WgslType } from './types.js';

const ATOMIC = /^atomic(Load|Store|Add|Sub|Max|Min|And|Or|Xor|Exchange|CompareExchangeWeak)$/;
const BARRIER = /^(workgroup|storage|texture)Barrier$/;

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
function sharingCall(context: Context, name: string, operands: readonly Operand[], span: Span): Operand | undefined {
  const memory = BARRIER.exec(name)?.[1] as Barrier['memory'] | undefined;
  const operation = ATOMIC.exec(name)?.[1] as AtomicOperation | undefined;
  if (!memory && !operation && name !== 'workgroupUniformLoad') return undefined;
  context.hasBarrier ||= !operation;
  const [pointer, ...rest] = operands;
  if (memory) return pointer ? noOverload(name, operands, span) : context.emit({ op: 'barrier', memory }, [], span);
  if (pointer?.type.form !== 'pointer') noOverload(name, operands, span);
  const { target, space } = pointer.type;
  const stored = target.form === 'atomic' ? scalarType(target.kind) : target;
  if (!operation) {
    if (space !== 'workgroup' || !isConstructible(stored) || rest.length) noOverload(name, operands, span);
    return context.emit({ op: 'uniformLoad' }, [pointer.node!], span, stored);
  }
  const compares = operation === 'CompareExchangeWeak';
  const count = compares ? 2 : operation === 'Load' ? 0 : 1;
  if (target.form !== 'atomic' || rest.length !== count) noOverload(name, operands, span);
  // `convert` would reject these too, but in other words.
  if (IS_WHOLE && !rest.every(({ type }) => converts(type, stored))) noOverload(name, operands, span);
  const args = [pointer.node!, ...rest.map((arg) => nodeOf(convert(context, arg, stored)))];
  const result = compares ? exchangeResult(target) : operation === 'Store' ? VOID : stored;
  return context.emit({ op: 'atomic', operation }, args, span, result);
}

export const sharing = { isPlainlyUniform, sharingCall };
