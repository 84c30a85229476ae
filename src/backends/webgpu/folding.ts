// Dispatches that may have more workgroups along an axis than the device allows. WebGPU refuses a direct one, and
// quietly skips an indirect one. So the workgroups are counted off in order over a flat grid that does fit, and each
// works out the id that the kernel should see. For an indirect dispatch a small kernel chooses that grid.
import type { Binding, DispatchSize } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import type { Triple } from '../../ir/nodes.js';
import { BUFFER_COPY_DST, BUFFER_COPY_SRC, BUFFER_INDIRECT, BUFFER_STORAGE } from './flags.js';
import { WebGpuBuffer, type Context } from './resources.js';
import type { Launcher } from './wgsl/index.js';
import type { PrintedProgram } from './wgsl/print.js';

export interface Folding {
  launch(kernel: PrintedProgram, workgroupSize: Triple): Launcher;
  /** Records what must run first. `grid` is present where the device, and not the host, fills that uniform. */
  plan(size: DispatchSize, groups: number[]): { grid?: Binding; dispatch(pass: GPUComputePassEncoder): void };
}

/** What every device allows along one axis. */
const SIDE = 65535;
const MOST_WORKGROUPS = SIDE * SIDE;
const GRID_SIZE = 32;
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

function launch({ call }: PrintedProgram, workgroupSize: Triple): Launcher {
  return {
    inputs: ['workgroup_id', 'num_workgroups', 'local_invocation_id', 'local_invocation_index'],
    readsGrid: true,
    body: `let index = workgroup_id.y * num_workgroups.x + workgroup_id.x;
  {
    let num_workgroups = grid[1].xyz;
    let row = index / num_workgroups.x;
    let workgroup_id = vec3(index % num_workgroups.x, row % num_workgroups.y, row / num_workgroups.y);
    let global_invocation_id = workgroup_id * vec3u(${workgroupSize.join(', ')}) + local_invocation_id;
    if workgroup_id.z < num_workgroups.z { ${call} }
  }`,
  };
}

function tooMany(which: string): DownlevelError {
  return new DownlevelError('limit', `${which} has more than ${MOST_WORKGROUPS} workgroups in all`);
}

async function createFolding(context: Context): Promise<Folding> {
  const { device, queue } = context;
  const compute = { module: device.createShaderModule({ code: PLANNER }), entryPoint: 'main' };
  const planner = await device.createComputePipelineAsync({ layout: 'auto', compute });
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
    return flag[0] ? tooMany('an indirect dispatch') : undefined;
  }

  return {
    launch,
    plan(size, [x, y, z]) {
      if ('threads' in size) {
        if (x * y * z > MOST_WORKGROUPS) throw tooMany('the dispatch');
        const rows = Math.ceil((x * y * z) / SIDE);
        return { dispatch: (pass) => pass.dispatchWorkgroups(Math.ceil((x * y * z) / rows), rows) };
      }
      grid.copyFrom(size.indirect, size.byteOffset, GRID_SIZE / 2, 12);
      const pass = queue.computePass();
      pass.setPipeline(planner);
      pass.setBindGroup(0, plannerBindings);
      pass.dispatchWorkgroups(1);
      queue.audit = checkOverflow;
      return {
        grid: { kind: 'buffer', buffer: grid, byteOffset: 0, byteLength: GRID_SIZE },
        dispatch: (kernelPass) => kernelPass.dispatchWorkgroupsIndirect(plan, 0),
      };
    },
  };
}

export function foldingFor(context: Context): Promise<Folding> {
  return (context.folding ??= createFolding(context));
}
