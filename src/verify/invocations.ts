import type { Listener } from '../backends/cpu/interpreter/listener.js';
import type { Machine } from '../backends/cpu/interpreter/machine.js';
import type { Barrier, Global, Triple, UniformLoad } from '../ir/nodes.js';

/** Each kind of barrier orders one of these. */
export type Space = Barrier['memory'];

export function spaceOf({ type }: Global): Space {
  return type.form !== 'pointer' ? 'texture' : type.space === 'workgroup' ? 'workgroup' : 'storage';
}

/** Which invocations a replay runs. */
export interface Schedule {
  readonly workgroupSize: Triple;
  readonly workgroupCounts: Triple;
  /** Each is counted along x first. Absent if all run. */
  readonly sample?: readonly number[];
}

export function volume([width, height, depth]: Triple): number {
  return width * height * depth;
}

export function describeInvocation(id: Triple): string {
  return `invocation (${id.join(', ')})`;
}

function placeOf(index: number, [width, height]: Triple): Triple {
  return [index % width, Math.floor(index / width) % height, Math.floor(index / width / height)];
}

/** Numbers the invocations of a replay from 1, in the order that they start, and counts the barriers that they pass. */
export class Invocations implements Listener {
  /** The number of lane 0. */
  first: number;
  readonly count: number;
  readonly groupSize: number;
  /** For each lane, the first lane of its workgroup. */
  readonly groupStarts: Int32Array;
  /** For each lane, how many barriers of each kind it has passed. */
  readonly epochs: Readonly<Record<Space, Int32Array>>;
  /** The spaces that have a barrier anywhere in the kernel. */
  readonly ordered = new Set<Space>();

  constructor(
    private readonly machine: Machine,
    private readonly schedule: Schedule,
  ) {
    const lanes = (): Int32Array => new Int32Array(machine.laneCount);
    this.first = 1 - machine.laneCount;
    this.groupSize = volume(schedule.workgroupSize);
    this.count = this.groupSize * (schedule.sample?.length ?? volume(schedule.workgroupCounts));
    this.groupStarts = lanes().map((_, lane) => lane - (lane % this.groupSize));
    this.epochs = { workgroup: lanes(), storage: lanes(), texture: lanes() };
  }

  batch(): void {
    this.first += this.machine.laneCount;
  }

  barrier(node: Barrier | UniformLoad): void {
    const space = node.op === 'barrier' ? node.memory : 'workgroup';
    const epochs = this.epochs[space];
    this.ordered.add(space);
    this.machine.emitEffect([], [], (start, end) => {
      for (let lane = start; lane < end; lane++) epochs[lane]++;
    });
  }

  shareWorkgroup(one: number, other: number): boolean {
    return Math.ceil(one / this.groupSize) === Math.ceil(other / this.groupSize);
  }

  /** Its `global_invocation_id`. */
  idOf(invocation: number): Triple {
    const { workgroupSize, workgroupCounts, sample } = this.schedule;
    const position = Math.floor((invocation - 1) / this.groupSize);
    const group = placeOf(sample ? sample[position] : position, workgroupCounts);
    const local = placeOf((invocation - 1) % this.groupSize, workgroupSize);
    const [x, y, z] = local.map((offset, axis) => group[axis] * workgroupSize[axis] + offset);
    return [x, y, z];
  }
}
