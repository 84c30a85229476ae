import { DownlevelError } from '../../../ir/errors.js';
import type { Compute, TextureCall } from '../../../ir/nodes.js';
import { toBits } from '../../../ir/primitives.js';
import type { ScalarKind } from '../../../ir/types.js';
import type { Listener } from './listener.js';
import { NO_LANES, type LaneLoop, type Mask } from './masks.js';
import { Register } from './registers.js';

/** Does one piece of work for the active lanes. */
export type Step = () => void;

const MAX_REGISTER_BYTES = 2 ** 29;
const MAX_STEPS = 2 ** 21;
/** With fewer active lanes than this, copying them one by one beats copying a whole register. */
const FEW_LANES = 48;

function tooLarge(): DownlevelError {
  return new DownlevelError('limit', 'the kernel is too large for the cpu backend once its calls are inlined');
}

/** The registers and active lanes of one kernel, and the means to build the steps that work on them. */
export class Machine {
  active: Mask = NO_LANES;
  /** Without lockstep, lanes reach a step at different times, so no register is uniform or is written whole. */
  readonly lockstep: boolean;
  private steps: Step[] = [];
  private stepCount = 0;
  private registerCount = 0;
  private readonly temporaries: Register[] = [];
  private temporariesInUse = 0;
  private readonly constants = new Map<number, Register>();

  constructor(
    readonly laneCount: number,
    readonly listener: Listener,
  ) {
    this.lockstep = !listener.divide;
  }

  /** A register that nothing else will use. */
  permanent(): Register {
    if (++this.registerCount * (this.laneCount + 64) * 4 > MAX_REGISTER_BYTES) throw tooLarge();
    return new Register(this.laneCount);
  }

  /** A register that lasts until the end of the current scope. */
  temporary(): Register {
    return (this.temporaries[this.temporariesInUse++] ??= this.permanent());
  }

  scope<T>(build: () => T): T {
    const inUse = this.temporariesInUse;
    const built = build();
    this.temporariesInUse = inUse;
    return built;
  }

  constant(value: number, kind: ScalarKind = 'i32'): Register {
    const bits = toBits(value, kind);
    let register = this.constants.get(bits);
    if (!register) this.constants.set(bits, (register = this.permanent()));
    this.fill(register, bits);
    return register;
  }

  /** Gives every lane one value. */
  fill(register: Register, bits: number): void {
    register.setUniform(bits);
    if (this.lockstep) return;
    register.spread();
    register.mark(false);
  }

  /** Copies the active lanes. Only the lanes of `readers` will ever read the target. */
  copy(target: Register, source: Register, readers: Mask): void {
    const { active } = this;
    if (active === readers && this.lockstep && (source.uniform || active.count > FEW_LANES)) target.replace(source);
    else target.merge(source, active);
  }

  emit(step: Step): void {
    if (++this.stepCount > MAX_STEPS) throw tooLarge();
    this.steps.push(step);
  }

  /** Gives the steps that `build` emits. */
  collect(build: () => void): Step[] {
    const outer = this.steps;
    const steps = (this.steps = []);
    build();
    this.steps = outer;
    return steps;
  }

  run(steps: readonly Step[]): void {
    for (let i = 0; i < steps.length && this.active.count; i++) steps[i]();
  }

  /** Emits work whose results depend only on the same lane of its operands, and that has no other effect. */
  emitPure(results: readonly Register[], operands: readonly Register[], loop: LaneLoop): void {
    this.emit(() => {
      let uniform = true;
      for (let i = 0; i < operands.length; i++) uniform &&= operands[i].uniform;
      if (uniform) loop(0, 1);
      else {
        for (let i = 0; i < operands.length; i++) operands[i].spread();
        this.active.cover(loop);
      }
      for (let i = 0; i < results.length; i++) results[i].mark(uniform);
    });
  }

  /** Emits work that is done exactly once for each active lane, if there is any such work. */
  emitEffect(results: readonly Register[], operands: readonly Register[], loop: LaneLoop | undefined): void {
    if (!loop) return;
    this.emit(() => {
      for (let i = 0; i < operands.length; i++) operands[i].spread();
      this.active.each(loop);
      for (let i = 0; i < results.length; i++) results[i].mark(false);
    });
  }

  /** Shows the listener what an instruction gave. */
  emitResult(node: Compute | TextureCall, results: readonly Register[], operands: readonly Register[]): void {
    this.emitEffect(results, [...results, ...operands], this.listener.result?.(node, results, operands));
  }
}
