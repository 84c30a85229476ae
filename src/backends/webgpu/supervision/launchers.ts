// What a supervised shader has besides the kernel. `grid[2].w` is its dispatch's place in the ledger.
import { LEDGER_NAME } from '../grid.js';
import type { Extension, Launcher, OwnBuffer } from '../wgsl/assemble.js';

/** The fault of a loop that the driver cut short. Any other fault is one more than the number of an unproved loop. */
export const CUT_SHORT = 2 ** 32 - 2;

const LEDGER: OwnBuffer = {
  name: LEDGER_NAME,
  space: 'storage',
  access: 'read_write',
  target: { form: 'array', element: { form: 'atomic', kind: 'u32' } },
};
export const FAULT = 'ledger[grid[2].w]';
const RECEIPTS = 'ledger[grid[2].w + 1]';
const HELPERS = `fn report(fault: u32) { if atomicLoad(&${FAULT}) == 0 { atomicStore(&${FAULT}, fault + 1); } }`;

/** Once Mesa's count has run out, it lets every later loop go round only once. */
const CANARY = `var rounds = 0u;
  while rounds < grid[1].w + 2 { rounds += 1 + grid[1].w; }
  if rounds != 2 { report(${CUT_SHORT - 1}u); }`;

/** Runs the kernel as one slice of its dispatch, and has the last workgroup leave a receipt. */
export function launchExtension(writesLedger: boolean, watchesCap: boolean): Extension {
  const receipt = `if local_invocation_index == 0 && all(workgroup_id + 1 == num_workgroups) { atomicAdd(&${RECEIPTS}, 1); }`;
  return {
    buffer: writesLedger ? LEDGER : undefined,
    rewrite: (program) => ({ program, helpers: writesLedger ? HELPERS : '' }),
    wrap: ({ inputs, body, workgroupSize }): Launcher => ({
      inputs: [...inputs, 'workgroup_id', 'num_workgroups', 'local_invocation_id', 'local_invocation_index'],
      readsGrid: true,
      workgroupSize,
      body: [body, watchesCap && CANARY, writesLedger && receipt].filter(Boolean).join('\n  '),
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
