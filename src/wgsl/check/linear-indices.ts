import type { Span } from '../../ir/errors.js';
import type { InputName, Triple, Value } from '../../ir/nodes.js';
import type { Context, Operand } from './context.js';
import { constantOf, indexNode } from './operands.js';
import { operate } from './operations.js';
import { U32 } from './types.js';

/** Works out `workgroup_index` or `global_invocation_index`: the place of the matching id in the whole dispatch. */
export function linearIndex(
  context: Context,
  name: string,
  workgroupSize: Triple,
  input: (name: InputName) => Value,
  span: Span,
): Operand {
  const [id, size]: [InputName, Triple] =
    name === 'workgroup_index' ? ['workgroup_id', [1, 1, 1]] : ['global_invocation_id', workgroupSize];
  const along = (vector: InputName, axis: number): Operand =>
    context.emit({ op: 'extract' }, [input(vector), indexNode(axis)], span, U32);
  return [1, 0].reduce(
    (index, axis) => {
      const extent = operate(context, '*', [along('num_workgroups', axis), constantOf(size[axis], 'u32', span)], span);
      return operate(context, '+', [operate(context, '*', [index, extent], span), along(id, axis)], span);
    },
    along(id, 2),
  );
}
