import type { HalfAlgebra } from '../../../ir/halves/expand.js';
import { toKind, type Primitive } from '../../../ir/primitives.js';
import type { ValueKind } from '../../../ir/types.js';
import { primitiveLoop, resultKind } from './loops.js';
import type { Machine } from './machine.js';
import { isFloat, type Scalar } from './registers.js';

function keepsBits(primitive: Primitive, from: ValueKind, to: ValueKind): boolean {
  if (/^as[FIU]32$/.test(primitive)) return true;
  return /^to[FIU]32$/.test(primitive) && (from === to || (!isFloat(from) && !isFloat(to)));
}

/** Emits a step for each primitive of a formula. */
export function registerAlgebra(machine: Machine): HalfAlgebra<Scalar> {
  function emit(primitive: Primitive, kind: ValueKind, operands: readonly Scalar[]): Scalar {
    const registers = operands.map(({ register }) => register);
    if (keepsBits(primitive, operands[0].kind, kind)) return { register: registers[0], kind };
    const result = { register: machine.temporary(), kind };
    machine.emitPure([result.register], registers, primitiveLoop(primitive, result, operands));
    machine.announce((listener) => listener.primitive?.(primitive, result, operands));
    return result;
  }

  return {
    constant(value, like): Scalar {
      const kind = typeof like === 'string' ? like : like.kind;
      return { register: machine.constant(toKind(value, kind), kind), kind };
    },
    isSigned: ({ kind }) => kind === 'i32',
    apply: (primitive, ...operands) => emit(primitive, resultKind(primitive, operands), operands),
    toHalf: (value) => emit('toF32', 'f16', [value]),
  };
}
