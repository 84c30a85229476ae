import type { Instruction, Program, Triple } from '../../../ir/nodes.js';
import { Builder, constant } from '../../../ir/passes/rewrite.js';
import { VOID } from '../../../ir/types.js';
import { volumeOf } from '../grid.js';
import type { Extension } from './assemble.js';

/** Each run of the entry point starts as a new invocation would. */
function resetPrivates(program: Program): Program {
  const { entry, globals } = program;
  const body: Instruction[] = [];
  const code = new Builder(body, entry.span);
  for (const global of globals) {
    const { type, initial } = global;
    if (type.form === 'pointer' && type.space === 'private') {
      code.add('store', VOID, [global, initial ?? constant(type.target)]);
    }
  }
  return { ...program, entry: { ...entry, body: [...body, ...entry.body] } };
}

/**
 * Runs a workgroup of any shape as one row of `width` invocations. If that is fewer than the kernel asked for, each
 * stands for several in turn, and the kernel must then have no barriers.
 */
export function narrowWorkgroups(size: Triple, width: number): Extension {
  const [x, y] = size;
  const total = volumeOf(size);
  const opening = width < total ? `for (var turn = local_invocation_index; turn < ${total}; turn += ${width})` : '';
  return {
    rewrite: (program) => ({ program: width < total ? resetPrivates(program) : program }),
    wrap: (launcher) => ({
      ...launcher,
      inputs: [...launcher.inputs, 'workgroup_id', 'local_invocation_index'],
      workgroupSize: [width, 1, 1],
      body: `${opening} {
    let local_invocation_index = ${opening ? 'turn' : 'local_invocation_index'};
    let local_invocation_id = vec3(local_invocation_index % ${x}, local_invocation_index / ${x} % ${y}, local_invocation_index / ${x * y});
    let global_invocation_id = workgroup_id * vec3u(${size.join(', ')}) + local_invocation_id;
    ${launcher.body}
  }`,
    }),
  };
}
