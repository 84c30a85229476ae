import type { Value } from '../../ir/nodes.js';

/** The variable or parameter that a pointer leads into. */
export function rootOf(pointer: Value): Value {
  return pointer.op === 'access' ? rootOf(pointer.args[0]) : pointer;
}
