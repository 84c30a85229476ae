// The built-ins through which invocations share memory: the atomics, and `workgroupUniformLoad`.
import type { Span } from '../../ir/errors.js';
import type { AtomicOperation } from '../../ir/nodes.js';
import { scalarType, VOID } from '../../ir/types.js';
import type { Context, Operand } from './context.js';
import { convert, nodeOf } from './operands.js';
import { noOverload } from './operations.js';
import { resultStruct } from './result-structs.js';
import { converts, isConstructible } from './types.js';

export function sharedMemoryCall(context: Context, name: string, operands: readonly Operand[], span: Span): Operand {
  const [pointer, ...rest] = operands;
  if (pointer?.type.form !== 'pointer') noOverload(name, operands, span);
  const { target, space } = pointer.type;
  const stored = target.form === 'atomic' ? scalarType(target.kind) : target;
  if (name === 'workgroupUniformLoad') {
    if (space !== 'workgroup' || !isConstructible(stored) || rest.length) noOverload(name, operands, span);
    return context.emit({ op: 'uniformLoad' }, [pointer.node!], span, stored);
  }
  const operation = name.slice('atomic'.length) as AtomicOperation;
  const compares = operation === 'CompareExchangeWeak';
  const count = compares ? 2 : operation === 'Load' ? 0 : 1;
  if (target.form !== 'atomic' || rest.length !== count || !rest.every(({ type }) => converts(type, stored))) {
    noOverload(name, operands, span);
  }
  const args = [pointer.node!, ...rest.map((arg) => nodeOf(convert(context, arg, stored)))];
  const result = compares ? resultStruct('atomic_compare_exchange', stored) : operation === 'Store' ? VOID : stored;
  return context.emit({ op: 'atomic', operation }, args, span, result);
}
