import { DownlevelError } from '../../../ir/errors.js';
import { toBits } from '../../../ir/primitives.js';
import type { ValueKind } from '../../../ir/types.js';
import type { Instruments, Listener } from './listener.js';
import { NO_LANES, type LaneLoop, type Mask } from './masks.js';
import { Register } from './registers.js';

/** Does one piece of work for the active lanes. */
export type Step = () => void;

const MAX_REGISTER_BYTES = 2 ** 29;
const MAX_STEPS = 2 ** 21;
/** With fewer active lanes than this, copying them one by one beats copying a whole register. */
const FEW_LANES = 48;
/** Looking at the clock costs as much as a few steps. */
const STEPS_BETWEEN_PAUSES = 512;

function tooLarge(): DownlevelError {
  return new DownlevelError('limit', 'the kernel is too large for the cpu backend once its calls are inlined');
}

/**
 * The registers, steps and active lanes of one kernel, and the means to build them. The steps are one flat list, so
 * that a run can pause after any of them.
 */
export class Machine {
  active: Mask = NO_LANES;
  /** The index of the step to run next. */
  next = 0;
  private readonly listeners: readonly Listener[];
  private readonly steps: Step[] = [];
  /** For each step, the one to run in its place when no lane is active. */
  private readonly landings: number[] = [];
  /** The steps of the current block, whose landing is not known yet. */
  private unlanded: number[] = [];
  private registerCount = 0;
  private readonly temporaries: Register[] = [];
  private temporariesInUse = 0;
  private readonly constants = new Map<number, Register>();

  constructor(
    readonly laneCount: number,
    private readonly instruments?: Instruments,
  ) {
    this.listeners = instruments?.listen(this) ?? [];
  }

  get stepCount(): number {
    return this.steps.length;
  }

  get isWatched(): boolean {
    return this.listeners.length > 0;
  }

  announce(tell: (listener: Listener) => void): void {
    this.listeners.forEach(tell);
  }

  /** A register that nothing else will use. */
  permanent(): Register {
    if (++this.registerCount * (this.laneCount + 64) * 4 > MAX_REGISTER_BYTES) throw tooLarge();
    return this.instruments?.createRegister(this.laneCount) ?? new Register(this.laneCount);
  }

  /** A register that lasts until the end of the current scope. */
  temporary(): Register {
    return (this.temporaries[this.temporariesInUse++] ??= this.permanent());
  }

  scope(build: () => void): void {
    const inUse = this.temporariesInUse;
    build();
    this.announce((listener) => listener.released?.(this.temporaries.slice(inUse, this.temporariesInUse)));
    this.temporariesInUse = inUse;
  }

  constant(value: number, kind: ValueKind = 'i32'): Register {
    const bits = toBits(value, kind === 'f16' ? 'f32' : kind);
    let register = this.constants.get(bits);
    if (!register) this.constants.set(bits, (register = this.permanent()));
    register.setUniform(bits);
    return register;
  }

  isConstant(register: Register): boolean {
    return this.constants.get(register.unsigned[0]) === register;
  }

  /** Copies the active lanes. Only the lanes of `readers` will ever read the target. */
  copy(target: Register, source: Register, readers: Mask): void {
    const { active } = this;
    if (active === readers && (source.uniform || active.count > FEW_LANES)) target.replace(source);
    else target.merge(source, active);
  }

  /** Emits a step that is skipped when no lane is active. */
  emit(step: Step): void {
    this.unlanded.push(this.steps.length);
    this.emitLanding(step);
  }

  /** Emits a step that runs even if the step before has left no lane active. */
  emitLanding(step: Step): void {
    if (this.steps.length >= MAX_STEPS) throw tooLarge();
    this.landings.push(this.steps.length);
    this.steps.push(step);
  }

  /** What `build` emits is run for as long as any lane is active, and `end` after it. */
  block(build: () => void, end: Step): void {
    const outer = this.unlanded;
    this.unlanded = [];
    build();
    for (const index of this.unlanded) this.landings[index] = this.steps.length;
    this.unlanded = outer;
    this.emitLanding(end);
  }

  /** Runs from `next` to the end, giving true, or until `isDue` says to pause. */
  run(isDue: () => boolean): boolean {
    const { steps, landings } = this;
    do {
      for (let count = 0; count < STEPS_BETWEEN_PAUSES; count++) {
        if (this.next === steps.length) return true;
        const index = this.active.count ? this.next : landings[this.next];
        this.next = index + 1;
        steps[index]();
      }
    } while (!isDue());
    return false;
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

  /** Emits work that is done exactly once for each active lane. */
  emitEffect(results: readonly Register[], operands: readonly Register[], loop: LaneLoop): void {
    this.emit(() => {
      for (let i = 0; i < operands.length; i++) operands[i].spread();
      this.active.each(loop);
      for (let i = 0; i < results.length; i++) results[i].mark(false);
    });
  }
}
