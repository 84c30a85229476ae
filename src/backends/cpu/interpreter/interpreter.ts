// Runs a program on one batch of workgroups at a time, with all their invocations in lockstep.
import type { Binding, Bindings } from '../../../core/backend.js';
import { unitOf } from '../../../ir/halves/units.js';
import { roundUp, runtimeArrayOf, sizeOf } from '../../../ir/layout.js';
import { walkProgram, type Global, type Program, type Triple } from '../../../ir/nodes.js';
import { scalarCount, type AddressSpace, type PointerType, type Type } from '../../../ir/types.js';
import type { CpuBuffer, CpuTexture } from '../resources.js';
import { LoopBudget } from './budget.js';
import { buildSteps, type Operand } from './builder.js';
import { Ids } from './ids.js';
import type { Instruments } from './listener.js';
import { Machine } from './machine.js';
import type { Memory } from './pointers.js';
import type { Handle } from './textures.js';

/** Enough lanes to hide the cost of a step, and few enough that the registers of a loop stay in the cache. */
const PREFERRED_LANES = 512;
/** Kernels with large variables get fewer lanes, to stay near this many words. */
const PREFERRED_WORDS = 2 ** 21;
const UNBOUND = /* @__PURE__ */ new Int32Array(0);

function inSpace({ type }: { type: Type }, space: AddressSpace): boolean {
  return type.form === 'pointer' && type.space === space;
}

function targetOf({ type }: { type: Type }): Type {
  return (type as PointerType).target;
}

function workgroupsPerBatch(program: Program, groupLanes: number): number {
  let words = 1;
  let loops = false;
  let polls = false;
  walkProgram(program, (node) => {
    if (node.op === 'variable') words += scalarCount(targetOf(node)) * groupLanes;
    loops ||= node.op === 'loop';
    polls ||= node.op === 'atomic' && inSpace(node.args[0], 'storage') && /Load|Exchange/.test(node.operation);
  });
  // A workgroup that waits for an earlier one would wait for ever in lockstep with it.
  if (loops && polls) return 1;
  for (const global of program.globals) {
    if (inSpace(global, 'private')) words += scalarCount(targetOf(global)) * groupLanes;
    if (inSpace(global, 'workgroup')) words += sizeOf(targetOf(global)) / 4;
  }
  return Math.max(1, Math.floor(Math.min(PREFERRED_LANES / groupLanes, PREFERRED_WORDS / words)));
}

function bytesOf(binding: Binding | undefined): Uint8Array | undefined {
  if (binding?.kind !== 'buffer') return binding?.kind === 'bytes' ? binding.bytes : undefined;
  return new Uint8Array((binding.buffer as CpuBuffer).bytes.buffer, binding.byteOffset, binding.byteLength);
}

/** Bytes that may be written always lie in whole, aligned words. Others may have to be copied. */
function wordsOf(bytes: Uint8Array): Int32Array {
  const { buffer, byteOffset, length } = bytes;
  const count = Math.ceil(length / 4);
  if (byteOffset % 4 === 0 && byteOffset + 4 * count <= buffer.byteLength)
    return new Int32Array(buffer, byteOffset, count);
  const words = new Int32Array(count);
  new Uint8Array(words.buffer).set(bytes);
  return words;
}

export class Interpreter {
  readonly batchSize: number;
  readonly budget: LoopBudget;
  private readonly ids: Ids;
  private readonly machine: Machine;
  private readonly groupLanes: number;
  private readonly buffers: Memory[] = [];
  private readonly workgroupMemories: Memory[] = [];
  private readonly handles: Partial<Handle>[] = [];

  constructor(program: Program, loopBudget: number, instruments?: Instruments) {
    const [width, height, depth] = program.workgroupSize;
    this.groupLanes = width * height * depth;
    this.batchSize = workgroupsPerBatch(program, this.groupLanes);
    this.machine = new Machine(this.batchSize * this.groupLanes, instruments);
    this.budget = new LoopBudget(program, loopBudget, this.machine.laneCount);
    this.ids = new Ids(this.machine, program.workgroupSize);
    const privates = program.globals.filter((global) => inSpace(global, 'private'));
    buildSteps(this.machine, this.budget, program.entry, privates, (value) =>
      value.op === 'input' ? this.ids.input(value.name) : this.declare(value),
    );
  }

  /** Without `bindings`, lets go of the resources, so that a cached kernel keeps none of them alive. */
  bind(bindings?: Bindings): void {
    for (const memory of this.buffers) {
      const bytes = bytesOf(bindings?.get(memory.global));
      memory.words = bytes ? wordsOf(bytes) : UNBOUND;
      const array = runtimeArrayOf(targetOf(memory.global));
      if (!array) continue;
      memory.arrayLength.setUniform(Math.max(0, Math.floor(((bytes?.length ?? 0) - array.offset) / array.stride)));
    }
    for (const handle of this.handles) {
      const binding = bindings?.get(handle.global as Global);
      handle.bound = binding?.kind === 'sampler' ? binding.sampler : undefined;
      if (binding?.kind !== 'texture') continue;
      const texture = binding.texture as CpuTexture;
      handle.bound = {
        texture,
        levels: texture.levels.slice(binding.baseMipLevel, binding.baseMipLevel + binding.mipLevelCount),
      };
    }
  }

  /** Starts at most `batchSize` workgroups, each counted along x first. */
  startBatch(workgroups: readonly number[], counts: Triple, threads: Triple): void {
    const { machine, ids } = this;
    for (const { words } of this.workgroupMemories)
      words.fill(0, 0, (words.length / this.batchSize) * workgroups.length);
    machine.active = ids.assign(workgroups, counts, threads);
    machine.next = 0;
    this.budget.reset();
    machine.announce((listener) => listener.batch?.());
  }

  /** Goes on with the batch until it is done, giving true, or until `isDue` says to pause. */
  resume(isDue: () => boolean): boolean {
    return this.machine.run(isDue);
  }

  private declare(global: Global): Operand {
    const { machine } = this;
    if (global.type.form !== 'pointer') {
      const handle = { global };
      this.handles.push(handle);
      return handle as Handle;
    }
    const { target, space } = global.type;
    const root: Memory = { global, unit: unitOf(global), words: UNBOUND, arrayLength: machine.permanent() };
    if (space !== 'workgroup') {
      this.buffers.push(root);
      return { root, target, offset: 0 };
    }
    // Each workgroup of the batch has its own copy, one after another.
    const size = roundUp(sizeOf(target), 4);
    root.words = new Int32Array((size / 4) * this.batchSize);
    this.workgroupMemories.push(root);
    if (this.batchSize === 1) return { root, target, offset: 0 };
    const address = machine.permanent();
    address.bits.set(address.bits.map((_, lane) => Math.floor(lane / this.groupLanes) * (size / root.unit)));
    return { root, target, offset: 0, address };
  }
}
