import type { InputName, Triple } from '../../../ir/nodes.js';
import type { Machine } from './machine.js';
import { Mask } from './masks.js';
import type { Register } from './registers.js';

/** Which invocation each lane of a batch is. A workgroup takes consecutive lanes. */
export class Ids {
  private readonly registers: Record<InputName, Register[]>;
  private readonly groupLanes: number;

  constructor(
    machine: Machine,
    private readonly workgroupSize: Triple,
  ) {
    const allocate = (length: number): Register[] => Array.from({ length }, () => machine.permanent());
    this.registers = {
      global_invocation_id: allocate(3),
      local_invocation_id: allocate(3),
      local_invocation_index: allocate(1),
      workgroup_id: allocate(3),
      num_workgroups: allocate(3),
    };
    this.groupLanes = workgroupSize[0] * workgroupSize[1] * workgroupSize[2];
    this.numberLocally(machine.laneCount);
  }

  input(name: InputName): Register[] {
    return this.registers[name];
  }

  /** Gives the lanes to these workgroups, and returns those that are within `threads`. */
  assign(workgroups: readonly number[], counts: Triple, threads: Triple): Mask {
    const { groupLanes, registers } = this;
    const width = workgroups.length * groupLanes;
    let lanes = new Mask([0, width]);
    for (let axis = 0, below = 1; axis < 3; below *= counts[axis++]) {
      const size = this.workgroupSize[axis];
      const group = registers.workgroup_id[axis];
      const global = registers.global_invocation_id[axis];
      const local = registers.local_invocation_id[axis];
      const places = workgroups.map((workgroup) => Math.floor(workgroup / below) % counts[axis]);
      local.spread();
      for (let i = 0, lane = 0; lane < width; i++) {
        const place = places[i];
        for (const end = lane + groupLanes; lane < end; lane++) {
          group.bits[lane] = place;
          global.bits[lane] = place * size + local.bits[lane];
        }
      }
      const uniform = places.every((place) => place === places[0]);
      group.mark(uniform);
      global.mark(uniform && size === 1);
      registers.num_workgroups[axis].setUniform(counts[axis]);
      if (places.some((place) => (place + 1) * size > threads[axis])) {
        [lanes] = lanes.split(
          global.bits.map((id) => +(id >>> 0 < threads[axis])),
          1,
        );
      }
    }
    return lanes;
  }

  private numberLocally(laneCount: number): void {
    const [width, height] = this.workgroupSize;
    const [x, y, z] = this.registers.local_invocation_id;
    const [indices] = this.registers.local_invocation_index;
    for (let lane = 0; lane < laneCount; lane++) {
      const index = (indices.bits[lane] = lane % this.groupLanes);
      x.bits[lane] = index % width;
      y.bits[lane] = (index / width) % height;
      z.bits[lane] = index / (width * height);
    }
    [x, y, z].forEach((local, axis) => local.mark(this.workgroupSize[axis] === 1));
    indices.mark(this.groupLanes === 1);
  }
}
