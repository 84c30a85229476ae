import type { Algebra } from '../../../ir/formulas.js';
import type { Primitive } from '../../../ir/primitives.js';
import type { ScalarKind } from '../../../ir/types.js';
import { primitiveLoop, resultKind } from './loops.js';
import type { Machine } from './machine.js';
import type { Scalar } from './registers.js';

function keepsBits(primitive: Primitive, from: ScalarKind, to: ScalarKind): boolean {
  if (/^as[FIU]32$/.test(primitive)) return true;
  return /^to[FIU]32$/.test(primitive) && (from === 'f32') === (to === 'f32');
}

/** Emits a step for each primitive of a formula. */
export function registerAlgebra(machine: Machine): Algebra<Scalar> {
  return {
    constant(value, like): Scalar {
      const kind = typeof like === 'string' ? like : like.kind;
      return { register: machine.constant(value, kind), kind };
    },
    isSigned: ({ kind }) => kind === 'i32',
    apply(primitive, ...operands): Scalar {
      const kind = resultKind(primitive, operands);
      const registers = operands.map(({ register }) => register);
      if (keepsBits(primitive, operands[0].kind, kind)) return { register: registers[0], kind };
      const result = { register: machine.temporary(), kind };
      machine.emitPure([result.register], registers, primitiveLoop(primitive, result, operands));
      machine.announce((listener) => listener.primitive?.(primitive, result, operands));
      return result;
    },
  };
}
