import { accessOf, type Global } from '../../ir/nodes.js';
import { spaceOf, type Invocations } from '../invocations.js';

/** Writes that a device may have made where the reference made none, by another address or on another path. */
export class Strays {
  /** How many values they may have changed. */
  count = 0;
  /** By invocation, whether any may have changed what it wrote or reads. */
  affected?: Uint8Array;

  /** `isShared` says that a workgroup may see each other's writes even without a barrier. */
  constructor(
    private readonly global: Global,
    private readonly invocations: Invocations,
    private readonly isShared: boolean,
  ) {}

  add(lane: number, count: number): void {
    const { first, groupStarts, groupSize, ordered } = this.invocations;
    const affected = (this.affected ??= new Uint8Array(this.invocations.count + 1));
    this.count += count;
    if (affected[first + lane]) return;
    const group = first + groupStarts[lane];
    if (this.isShared || ordered.has(spaceOf(this.global))) affected.fill(1, group, group + groupSize);
    else affected[first + lane] = 1;
  }
}

/** What the replay knows of a variable in memory, besides its values. */
export class Shadow {
  /** For each word or channel. Absent while all are exact. */
  bounds?: Float32Array;
  /** A plain write cannot reach an atomic, nor the other way about. */
  readonly plainStrays: Strays;
  readonly atomicStrays: Strays;

  /** `isSet` says that the order of its elements does not matter. */
  constructor(
    global: Global,
    invocations: Invocations,
    readonly isSet: boolean,
  ) {
    this.plainStrays = new Strays(global, invocations, false);
    this.atomicStrays = new Strays(global, invocations, true);
  }
}

/** Gives each variable that may be written its shadow. */
export class Shadows {
  private readonly all = new Map<Global, Shadow>();

  constructor(
    private readonly invocations: Invocations,
    private readonly isSet: (global: Global) => boolean,
  ) {}

  of(global: Global): Shadow | undefined {
    if (accessOf(global) !== 'read' && !this.all.has(global)) {
      this.all.set(global, new Shadow(global, this.invocations, !!global.slot && this.isSet(global)));
    }
    return this.all.get(global);
  }

  batch(): void {
    for (const [global, { bounds }] of this.all) if (!global.slot) bounds?.fill(0);
  }
}
