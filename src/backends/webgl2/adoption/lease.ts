// Changes a site's state for the length of one synchronous call, and then puts it back.
import type { Slot, Value } from './slots.js';

function same(first: Value, second: Value): boolean {
  if (!Array.isArray(first) || !second) return first === second;
  return first.every((element, at) => element === (second as ArrayLike<unknown>)[at]);
}

interface Change {
  readonly slot: Slot;
  readonly found: Value;
  now: Value;
  /** The texture unit that the slot belongs to. */
  readonly unit?: number;
}

export class Lease {
  private depth = 0;
  private readonly changes = new Map<Slot, Change>();

  constructor(
    private readonly activeUnit: Slot,
    private readonly isLost: () => boolean,
  ) {}

  /** Leases nest. The outermost reads each piece of the site's state once, however many commands need it. */
  during<Result>(work: () => Result): Result {
    this.depth++;
    try {
      return work();
    } finally {
      if (!--this.depth) this.restore();
    }
  }

  /** Gives the context our own value of each slot. With `unit`, it also makes that one active. */
  apply(slots: readonly Slot[], unit?: number): void {
    if (unit !== undefined) this.set(this.activeUnit, unit);
    for (const slot of slots) this.set(slot, slot.wanted, unit);
  }

  private set(slot: Slot, value: Value, unit?: number): void {
    let change = this.changes.get(slot);
    if (!change) {
      const found = slot.read();
      this.changes.set(slot, (change = { slot, found, now: found, unit }));
    }
    if (same(value, change.now)) return;
    slot.write(value);
    change.now = value;
  }

  /** In reverse, so that the active unit, which was changed before any unit's slot, goes back after them. */
  private restore(): void {
    try {
      // A context that was lost meanwhile has no state, and gave null for some of it.
      if (this.isLost()) return;
      for (const { slot, found, now, unit } of [...this.changes.values()].reverse()) {
        if (same(now, found)) continue;
        if (unit !== undefined) this.set(this.activeUnit, unit);
        slot.write(found);
      }
    } finally {
      this.changes.clear();
    }
  }
}
