import type { Program } from '../../../ir/nodes.js';
import { rewriteProgram } from '../../../ir/passes/rewrite.js';

/** WGSL checks a constant operand of these even when the others are run-time values. */
const CHECKED = ['/', '%', '<<', '>>', 'clamp', 'smoothstep', 'extractBits', 'insertBits', 'ldexp'];

/**
 * The IR has a constant where the source had `let zero = 0u`. Printed in place, `x / zero` or an overflow would be
 * a shader-creation error, so such an operand becomes a copy, which the printer binds with `let`.
 */
export function hideConstants(program: Program): Program {
  return rewriteProgram(program, (node, code) => {
    if (node.op !== 'compute') return;
    const { operation, args } = node;
    const isConstantExpression = args.every(({ op }) => op === 'constant');
    if (!isConstantExpression && !CHECKED.includes(operation)) return;
    const hidden = args.map((arg) => (arg.op === 'constant' ? code.add('construct', arg.type, [arg]) : arg));
    return code.keep({ ...node, args: hidden });
  });
}
