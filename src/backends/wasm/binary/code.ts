// Builds one function as a tree, and notes where each local is live and which loops are long enough to need a pause.
import type { Local, ValueType, Wasm } from './instructions.js';

/** A loop that surely burns less than this share of a call's fuel runs without a pause. */
const UNPAUSED_SHARE = 0.05;

interface Nesting {
  readonly start: number;
  end: number;
  /** Loops that pause are numbered from 1 as they end. This is the highest number in here, or 0. */
  lastPause: number;
}

export interface Branching extends Nesting {
  readonly kind: 'if';
  readonly condition: Wasm;
  readonly accept: Item[];
  readonly reject: Item[];
}

export interface Looping extends Nesting {
  readonly kind: 'loop';
  readonly body: Item[];
  /** The fuel that an iteration burns, if the loop pauses. */
  cost?: number;
}

export type Construct = Branching | Looping;

/** Runs instructions, and takes what they leave on the stack into `targets`. */
export interface Step {
  readonly kind: 'step';
  value: Wasm;
  targets: readonly Local[];
}

export type Item =
  Construct | Step | { readonly kind: 'leave'; readonly construct: Construct; readonly condition?: Wasm };

export class Code {
  /** Runs at each call, even one that resumes. */
  readonly prologue: Step[] = [];
  readonly body: Item[] = [];
  readonly locals: Local[] = [];
  private items = this.body;
  private readonly loops: Looping[] = [];
  private position = 0;
  private pauses = 0;
  /** Instructions so far, with those of a short loop counted for every iteration. */
  private work = 0;

  /** `fuel` is roughly how many instructions a call may run before it pauses. */
  constructor(readonly fuel: number) {}

  get loopDepth(): number {
    return this.loops.length;
  }

  /** A local that holds whatever it happens to until it is set. */
  declare(type: ValueType, first = ++this.position): Local {
    const local = { type, first, last: first, index: -1 };
    this.locals.push(local);
    return local;
  }

  /** A value that is worked out at the start of each call, from parameters and other such values. */
  pin(type: ValueType, value: Wasm): Local {
    const local = this.declare(type, -1);
    this.prologue.push({ kind: 'step', value, targets: [local] });
    return local;
  }

  let(type: ValueType, value: Wasm): Local {
    const local = this.declare(type);
    this.set([local], value);
    return local;
  }

  /** Like `let`, but nothing is emitted here unless the local is asked for. */
  lazy(type: ValueType, inputs: Wasm, make: () => Wasm): () => Local {
    const step: Step = { kind: 'step', value: [], targets: [] };
    const position = ++this.position;
    this.touch(inputs);
    this.items.push(step);
    return () => {
      if (!step.targets.length) Object.assign(step, { value: make(), targets: [this.declare(type, position)] });
      return step.targets[0];
    };
  }

  /** All the values are worked out before any target changes. */
  set(targets: readonly Local[], values: Wasm): void {
    this.position++;
    this.touch(values);
    this.touch(targets);
    this.items.push({ kind: 'step', value: values, targets });
  }

  run(effect: Wasm): void {
    this.set([], effect);
  }

  leave(construct: Construct, condition?: Wasm): void {
    this.position++;
    this.touch(condition ?? []);
    this.items.push({ kind: 'leave', construct, condition });
  }

  if(condition: Wasm, accept: (self: Construct) => void, reject?: () => void): void {
    const start = ++this.position;
    this.touch(condition);
    const self: Branching = { kind: 'if', condition, accept: [], reject: [], start, end: start, lastPause: 0 };
    const { pauses } = this;
    this.within(self.accept, () => accept(self));
    if (reject) this.within(self.reject, reject);
    this.close(self, pauses);
  }

  /** Repeats until something leaves it, which is after at most `trips` iterations. */
  loop(trips: number, build: (self: Construct) => void): void {
    const start = ++this.position;
    const self: Looping = { kind: 'loop', body: [], start, end: start, lastPause: 0 };
    const { pauses, work } = this;
    this.loops.push(self);
    this.within(self.body, () => build(self));
    this.loops.pop();
    const each = this.work - work + 1;
    if (trips * each <= UNPAUSED_SHARE * this.fuel) {
      this.work = work + trips * each;
    } else {
      self.cost = each;
      this.pauses++;
    }
    this.close(self, pauses);
  }

  private within(items: Item[], build: () => void): void {
    const outer = this.items;
    this.items = items;
    build();
    this.items = outer;
  }

  private close(construct: Construct, pausesBefore: number): void {
    construct.end = ++this.position;
    if (this.pauses > pausesBefore) construct.lastPause = this.pauses;
    this.items.push(construct);
  }

  private touch(value: Wasm): void {
    if (typeof value === 'number') return;
    if ('length' in value) {
      for (const part of value) this.touch(part);
      return;
    }
    this.work++;
    if (value.first < 0) return;
    value.last = this.position;
    for (const loop of this.loops) {
      if (loop.start < value.first) continue;
      value.loop = loop;
      break;
    }
  }
}
