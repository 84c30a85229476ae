// An indirect dispatch may have more workgroups along an axis than the device allows, and WebGPU would quietly skip it.
// So its workgroups are counted off in order over a flat grid that does fit, and each works out the id that the kernel
// should see. A small kernel chooses that grid.
import type { Binding, DeviceBuffer } from '../../core/backend.js';
import { within } from '../../core/deadline.js';
import type { DownlevelError } from '../../ir/errors.js';
import { BUFFER_COPY_DST, BUFFER_COPY_SRC, BUFFER_INDIRECT, BUFFER_STORAGE } from './flags.js';
import { COMPILE_SECONDS, GRID_SIZE, MOST_WORKGROUPS, SIDE, tooManyWorkgroups } from './limits.js';
import { WebGpuBuffer, type Context } from './resources.js';
import type { Extension, Launcher } from './wgsl/assemble.js';

export interface Folding extends Extension {
  /** Records what must run first. Gives the `grid` uniform, which is `bytes` with the counts filled in. */
  prepare(counts: DeviceBuffer, byteOffset: number, bytes: Uint8Array): Binding;
  /** The size to dispatch. */
  readonly plan: GPUBuffer;
}

const COUNTS_OFFSET = 16;
const OVERFLOW_OFFSET = 12;

const PLANNER = `
struct Plan { size: vec3u, overflowed: u32 }
@group(0) @binding(0) var<storage, read_write> grid: array<vec4u, 2>;
@group(0) @binding(1) var<storage, read_write> plan: Plan;
@compute @workgroup_size(1) fn main() {
  let groups = grid[1].xyz;
  grid[0] = vec4(0xffffffffu);
  plan.size = vec3(0u);
  if any(groups == vec3(0u)) { return; }
  if groups.z > ${MOST_WORKGROUPS}u / groups.x / groups.y { plan.overflowed = 1u; return; }
  let last = groups.x * groups.y * groups.z - 1u;
  let rows = last / ${SIDE}u + 1u;
  plan.size = vec3(last / rows + 1u, rows, 1u);
}`;

function wrap({ inputs, body, workgroupSize }: Launcher): Launcher {
  return {
    inputs: [...inputs, 'workgroup_id', 'num_workgroups', 'local_invocation_id'],
    readsGrid: true,
    workgroupSize,
    body: `let index = workgroup_id.y * num_workgroups.x + workgroup_id.x;
  {
    let num_workgroups = grid[1].xyz;
    let row = index / num_workgroups.x;
    let workgroup_id = vec3(index % num_workgroups.x, row % num_workgroups.y, row / num_workgroups.y);
    let global_invocation_id = workgroup_id * vec3u(${workgroupSize.join(', ')}) + local_invocation_id;
    if workgroup_id.z < num_workgroups.z { ${body} }
  }`,
  };
}

async function createFolding(context: Context): Promise<Folding> {
  const { device, queue } = context;
  const compute = { module: device.createShaderModule({ code: PLANNER }), entryPoint: 'main' };
  const compiling = device.createComputePipelineAsync({ layout: 'auto', compute });
  const planner = await within(COMPILE_SECONDS, 'unsupported', 'compiling', compiling);
  const grid = new WebGpuBuffer(context, GRID_SIZE);
  const plan = device.createBuffer({
    size: 16,
    usage: BUFFER_STORAGE | BUFFER_INDIRECT | BUFFER_COPY_SRC | BUFFER_COPY_DST,
  });
  const plannerBindings = device.createBindGroup({
    layout: planner.getBindGroupLayout(0),
    entries: [grid.handle, plan].map((buffer, binding) => ({ binding, resource: { buffer } })),
  });

  async function checkOverflow(): Promise<DownlevelError | undefined> {
    const flag = await queue.read(4, (commands, target) => {
      commands.copyBufferToBuffer(plan, OVERFLOW_OFFSET, target, 0, 4);
      commands.clearBuffer(plan);
    });
    return flag[0] ? tooManyWorkgroups('an indirect dispatch') : undefined;
  }

  return {
    wrap,
    plan,
    prepare(counts, byteOffset, bytes) {
      grid.write(bytes, 0);
      grid.copyFrom(counts, byteOffset, COUNTS_OFFSET, 12);
      const pass = queue.computePass(planner);
      pass.setBindGroup(0, plannerBindings);
      pass.dispatchWorkgroups(1);
      queue.audits.add(checkOverflow);
      return { kind: 'buffer', buffer: grid, byteOffset: 0, byteLength: GRID_SIZE };
    },
  };
}

export function foldingFor(context: Context): Promise<Folding> {
  return (context.folding ??= createFolding(context));
}
