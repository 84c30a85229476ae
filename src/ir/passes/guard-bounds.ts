import type { Instruction, Program, Value } from '../nodes.js';
import { partCount, VOID, type Type, type VectorType } from '../types.js';
import { BOOL, constant, rewriteProgram, U32, type Builder } from './rewrite.js';

export function both(code: Builder, first: Value | undefined, second: Value): Value {
  return first ? code.compute('&', BOOL, first, second) : second;
}

/** Gives what `produce` makes if the condition holds, and otherwise zero. */
function onlyIf(code: Builder, condition: Value, type: Type, produce: (code: Builder) => Value): Value {
  const pointer: Type = { form: 'pointer', space: 'function', access: 'read_write', target: type };
  const result = code.add('variable', pointer, [], { name: 'guarded' });
  code.when(condition, (inner) => inner.add('store', VOID, [result, produce(inner)]));
  return code.add('load', type, [result]);
}

/** One `select` and a mask cost a GPU about as much as a `select` for each component, and cost SwiftShader less. */
function masked(code: Builder, value: Value, type: VectorType, condition: Value): Value {
  const bits: Type = { ...type, kind: 'u32' };
  const mask = code.compute('select', U32, constant(U32), constant(U32, 0xffffffff), condition);
  const masks = code.add('construct', bits, Array(type.size).fill(mask));
  return code.compute('bitcast', type, code.compute('&', bits, code.compute('bitcast', bits, value), masks));
}

/** A read always runs, so that it needs no branch and `workgroupUniformLoad` keeps its barriers. */
export function guard(code: Builder, node: Instruction, inRange: Value): Value {
  const { type } = node;
  if (type.form === 'void') {
    code.when(inRange, (inner) => inner.keep(node));
    return node;
  }
  if (node.op === 'atomic') return onlyIf(code, inRange, type, (inner) => inner.keep(node));
  code.keep(node);
  if (type.form === 'vector' && type.kind.endsWith('32')) return masked(code, node, type, inRange);
  const canSelect = type.form === 'scalar' || type.form === 'vector';
  return canSelect
    ? code.compute('select', type, constant(type), node, inRange)
    : onlyIf(code, inRange, type, () => node);
}

/**
 * Spells out the IR's rule for an index out of range (reads give zero, writes are dropped) for a target that has no
 * such rule. A condition depends only on the index and the length, so a uniform value stays uniform.
 * It needs `specialiseCalls` first, since a pointer's condition does not follow it into a call.
 * The instructions in `safe` are known to need no check.
 */
export function guardBounds(program: Program, safe: Pick<ReadonlySet<Instruction>, 'has'>): Program {
  const conditions = new Map<Value, Value | undefined>();
  return rewriteProgram(program, (node, code, original) => {
    const [base, index] = node.args;
    let inRange = conditions.get(base);
    if ((node.op === 'access' || node.op === 'extract') && !safe.has(original)) {
      const count = partCount(base.type.form === 'pointer' ? base.type.target : base.type);
      const last = count
        ? constant(U32, count - 1)
        : code.compute('-', U32, code.add('arrayLength', U32, [base]), constant(U32, 1));
      const unsigned = code.unsigned(index);
      inRange = both(code, inRange, code.compute('<=', BOOL, unsigned, last));
      // WGSL lets a device end the invocation at a bad index, even if the value is then thrown away.
      node = { ...node, args: [base, code.compute('min', U32, unsigned, last)] };
    }
    if (node.op !== 'access') return inRange && guard(code, node, inRange);
    conditions.set(node, inRange);
    return code.keep(node);
  });
}
