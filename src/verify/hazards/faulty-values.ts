import type { Listener, MemoryAccess, VariableAccess } from '../../backends/cpu/interpreter/listener.js';
import type { Machine } from '../../backends/cpu/interpreter/machine.js';
import type { Register, Scalar } from '../../backends/cpu/interpreter/registers.js';
import type { Operation } from '../../ir/builtins.js';
import type { Compute, Instruction } from '../../ir/nodes.js';
import type { ScalarType } from '../../ir/types.js';
import { formatOf } from '../bounds/accuracy.js';
import { describeInvocation, type Invocations } from '../invocations.js';
import type { HazardLog } from './log.js';

/** These only pass on what they are given. */
const HARMLESS: readonly Operation[] = ['select', 'min', 'max', 'clamp', 'abs', 'negate', 'floor', 'convert'];

function hasNegative(i: number, end: number, values: Int32Array): boolean {
  let all = 0;
  for (; i < end; i++) all |= values[i];
  return all < 0;
}

/** A sum of f32s cannot overflow a double. */
function allFinite(i: number, end: number, values: Float32Array): boolean {
  let sum = 0;
  for (; i + 3 < end; i += 4) sum += values[i] + values[i + 1] + (values[i + 2] + values[i + 3]);
  for (; i < end; i++) sum += values[i];
  return sum - sum === 0;
}

function floatAt({ floats, uniform }: Register, lane: number): number {
  return floats[uniform ? 0 : lane];
}

/** Finds indices that are out of bounds, and the operations that make a NaN or an infinity. */
export class FaultyValues implements Listener {
  constructor(
    private readonly machine: Machine,
    private readonly invocations: Invocations,
    private readonly log: HazardLog,
  ) {}

  memory({ node, global, mode, address }: MemoryAccess): void {
    this.checkAddress(node, address, mode, global.name);
  }

  variable({ node, mode, address }: VariableAccess): void {
    if (address) this.checkAddress(node, address, mode);
  }

  computed(node: Compute, results: readonly Register[], args: readonly (readonly Scalar[])[]): void {
    if (!formatOf((node.type as ScalarType).kind) || HARMLESS.includes(node.operation)) return;
    const inputs = args.flat().filter(({ kind }) => formatOf(kind));
    const componentwise =
      node.type.form === 'vector' && /^[-+*/%]$/.test(node.operation) && inputs.length <= 2 * results.length;
    results.forEach((result, k) => {
      const sources = componentwise ? args.map((arg) => arg[k % arg.length]) : inputs;
      this.emitCheck(
        result,
        (start, end) => !allFinite(start, end, result.floats),
        (lane) => this.blame(node, lane, floatAt(result, lane), sources),
      );
    });
  }

  private blame(node: Compute, lane: number, value: number, sources: readonly Scalar[]): void {
    if (Number.isFinite(value)) return;
    const kind = Number.isNaN(value) ? 'nan' : 'infinity';
    for (const { register } of sources) {
      const given = floatAt(register, lane);
      if (kind === 'nan' ? Number.isNaN(given) : !Number.isFinite(given)) return;
    }
    this.log.add(kind, node, () => {
      const id = this.invocations.idOf(this.invocations.first + lane);
      const given = sources.map(({ register }) => floatAt(register, lane)).join(', ');
      const made = kind === 'nan' ? 'a NaN' : 'an infinity';
      return {
        id,
        message: `${describeInvocation(id)} makes ${made} here${given && `, from ${given}`}; devices differ on what comes of it`,
      };
    });
  }

  private checkAddress(node: Instruction, address: Register, mode: MemoryAccess['mode'], binding?: string): void {
    if (this.machine.isConstant(address)) return;
    const deed = mode === 'read' ? 'reads' : mode === 'write' ? 'writes' : 'uses an atomic';
    const outcome = mode === 'read' ? 'which gives zero' : 'which does nothing';
    this.emitCheck(
      address,
      (start, end) => hasNegative(start, end, address.bits),
      (lane) => {
        if (address.bitsAt(lane) >= 0) return;
        this.log.add('out-of-bounds', node, () => {
          const id = this.invocations.idOf(this.invocations.first + lane);
          return {
            id,
            binding,
            message: `${describeInvocation(id)} ${deed} outside ${binding ?? 'its array or vector'}, ${outcome}`,
          };
        });
      },
    );
  }

  /** `examine` sees the active lanes one by one, but only where the quick test of many finds something. */
  private emitCheck(
    register: Register,
    isSuspect: (start: number, end: number) => boolean,
    examine: (lane: number) => void,
  ): void {
    const { machine } = this;
    const loop = (start: number, end: number): void => {
      if (register.uniform || isSuspect(start, end)) for (let lane = start; lane < end; lane++) examine(lane);
    };
    machine.emit(() => {
      if (!register.uniform || isSuspect(0, 1)) machine.active.each(loop);
    });
  }
}
