// What a supervised shader has besides the kernel. `grid[2].w` is its dispatch's place in the ledger.
import { LEDGER_NAME } from '../grid.js';
import type { Extension, Launcher, OwnBuffer } from '../wgsl/assemble.js';

const LEDGER: OwnBuffer = {
  name: LEDGER_NAME,
  space: 'storage',
  access: 'read_write',
  target: { form: 'array', element: { form: 'atomic', kind: 'u32' } },
};
const RECEIPT = `
  if local_invocation_index == 0 && all(workgroup_id + 1 == num_workgroups) { atomicAdd(&ledger[grid[2].w + 1], 1); }`;

/** Runs the kernel as one slice of its dispatch, and has the last workgroup leave a receipt. */
export function launchExtension(writesLedger: boolean): Extension {
  return {
    buffer: writesLedger ? LEDGER : undefined,
    wrap: ({ inputs, body, workgroupSize }): Launcher => ({
      inputs: [...inputs, 'workgroup_id', 'num_workgroups', 'local_invocation_id', 'local_invocation_index'],
      readsGrid: true,
      workgroupSize,
      body: writesLedger ? body + RECEIPT : body,
    }),
  };
}

/** Gives a slice's workgroups the ids that they have in the whole dispatch. */
export const OFFSET: Extension = {
  wrap: (launcher) => ({
    ...launcher,
    body: `{
    let num_workgroups = grid[1].xyz;
    let workgroup_id = workgroup_id + grid[2].xyz;
    let global_invocation_id = workgroup_id * vec3u(${launcher.workgroupSize.join(', ')}) + local_invocation_id;
    ${launcher.body}
  }`,
  }),
};
