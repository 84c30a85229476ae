import { keepsHalves } from '../../../ir/halves/rounding.js';
import { holdsHalves } from '../../../ir/halves/units.js';
import type { Func, Program, Value } from '../../../ir/nodes.js';
import { rewriteProgram, type Builder, type Rule } from '../../../ir/passes/rewrite.js';
import { partCount, type ScalarType, type VectorType } from '../../../ir/types.js';
import { lowerType } from './lower-types.js';
import { pack, unpack } from './packing.js';
import { partsOf } from './parts.js';
import { roundingOf } from './rounding.js';

/** Holds each half in an f32, and rounds each result. No buffer may hold one: see `lowerBuffers`. */
export function lowerValues(program: Program): Program {
  const values = new Map<Value, Value>();
  /** By the size of the vector, or 0 for a scalar. */
  const roundings = new Map<number, Func>();

  /** For what no instruction makes. Each stays one node, however often it is used. */
  function lower<Node extends Value>(node: Node): Node {
    if (!holdsHalves(node.type)) return node;
    if (!values.has(node)) {
      const initial = node.op === 'global' && node.initial && { initial: lower(node.initial) };
      values.set(node, { ...node, ...initial, type: lowerType(node.type) } as Value);
    }
    return values.get(node) as Node;
  }

  function round(code: Builder, value: Value): Value {
    const { type } = value;
    if (type.form === 'matrix') {
      const columns = partsOf(code, value).map((column) => round(code, column));
      return code.add('construct', type, columns);
    }
    const size = partCount(type);
    if (!roundings.has(size)) roundings.set(size, roundingOf(type as ScalarType | VectorType, program.entry.span));
    return code.add('call', type, [value], { callee: roundings.get(size) });
  }

  const rule: Rule = (given, code, original) => {
    const node = { ...given, args: given.args.map(lower), type: lowerType(given.type) };
    if (node.op !== 'compute') return code.keep(node);
    const { operation } = node;
    const [takesHalves, givesHalves] = [holdsHalves(original.args[0].type), holdsHalves(original.type)];
    if (operation === 'bitcast' && takesHalves !== givesHalves) return (takesHalves ? pack : unpack)(code, node);
    code.keep(node);
    return givesHalves && !keepsHalves(operation) ? round(code, node) : node;
  };

  const rewritten = rewriteProgram(program, rule);
  // Calls refer to these functions by identity, so each is completed in place.
  for (const func of rewritten.functions) {
    Object.assign(func, { parameters: func.parameters.map(lower), result: lowerType(func.result) });
  }
  const functions = [...roundings.values(), ...rewritten.functions];
  return { ...rewritten, globals: program.globals.map(lower), functions, enablesHalves: false };
}
