// The built-ins at which a workgroup waits: the barriers, and `workgroupUniformLoad`.
import type { Span } from '../../ir/errors.js';
import type { Barrier } from '../../ir/nodes.js';
import { scalarType } from '../../ir/types.js';
import { isPlainlyUniform } from '../analysis/plain-uniformity.js';
import type { Context, Operand } from './context.js';
import { noOverload } from './operations.js';
import { isConstructible } from './types.js';

const BARRIER = /^(workgroup|storage|texture)Barrier$/;

/** Gives `undefined` if no such built-in has this name. */
function barrierCall(context: Context, name: string, operands: readonly Operand[], span: Span): Operand | undefined {
  const memory = BARRIER.exec(name)?.[1] as Barrier['memory'] | undefined;
  if (!memory && name !== 'workgroupUniformLoad') return undefined;
  context.hasBarrier = true;
  const [pointer, more] = operands;
  if (memory) return pointer ? noOverload(name, operands, span) : context.emit({ op: 'barrier', memory }, [], span);
  if (pointer?.type.form !== 'pointer') noOverload(name, operands, span);
  const { target, space } = pointer.type;
  const stored = target.form === 'atomic' ? scalarType(target.kind) : target;
  if (space !== 'workgroup' || !isConstructible(stored) || more) noOverload(name, operands, span);
  return context.emit({ op: 'uniformLoad' }, [pointer.node!], span, stored);
}

export const barriers = { barrierCall, isPlainlyUniform };
