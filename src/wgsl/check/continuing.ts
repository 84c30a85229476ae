import type { Span } from '../../ir/errors.js';
import type { Instruction } from '../../ir/nodes.js';
import { BREAK } from '../behaviours.js';
import { Fault } from '../fault.js';
import type { Loop } from '../syntax/tree.js';
import type { Context } from './context.js';
import { condition } from './expressions.js';
import { nodeOf } from './operands.js';
import { nested } from './statements.js';

/** Checks the `continuing` block of a loop whose body has been checked. Gives its instructions and behaviours. */
export function continuingBlock(context: Context, loop: Loop, firstContinue?: Span): [Instruction[], number] {
  // The block cannot use what a `continue` may have skipped.
  for (const inner of loop.body) {
    if (!firstContinue || !('name' in inner) || inner.span.start < firstContinue.start) continue;
    context.meanings.set(
      inner,
      new Fault(`this skips the declaration of '${inner.name}', which the continuing block uses`, firstContinue),
    );
  }
  const { body, breakIf } = loop.continuing!;
  const [block, behaviours] = nested(context, body, {});
  if (!breakIf) return [block, behaviours];
  context.into(block, () => context.emit({ op: 'breakIf' }, [nodeOf(condition(context, breakIf))], breakIf.span));
  return [block, behaviours | BREAK];
}
