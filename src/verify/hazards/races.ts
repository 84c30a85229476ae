import type { Listener, MemoryAccess } from '../../backends/cpu/interpreter/listener.js';
import type { Machine } from '../../backends/cpu/interpreter/machine.js';
import type { Snapshot } from '../../core/verification-types.js';
import { unitOf } from '../../ir/halves/units.js';
import { roundUp, sizeOf } from '../../ir/layout.js';
import { accessOf, type Global } from '../../ir/nodes.js';
import type { PointerType } from '../../ir/types.js';
import { pathWithin, texelPath } from '../addresses.js';
import { spaceOf, type Invocations } from '../invocations.js';
import { History } from './history.js';
import type { HazardLog } from './log.js';

/** Finds data races, by keeping a history of each variable that may be written. */
export class Races implements Listener {
  readonly histories = new Map<Global, History>();

  constructor(
    private readonly machine: Machine,
    private readonly invocations: Invocations,
    private readonly log: HazardLog,
    private readonly bindings: Snapshot,
  ) {}

  batch(): void {
    for (const [global, history] of this.histories) if (spaceOf(global) === 'workgroup') history.clear();
  }

  memory(access: MemoryAccess): void {
    const { global } = access;
    if (accessOf(global) === 'read') return;
    if (!this.histories.has(global)) {
      const nameAt = (address: number): string => global.name + this.pathOf(global, address);
      this.histories.set(global, new History(global, this.machine, this.invocations, this.log, nameAt));
    }
    this.histories.get(global)!.watch(access);
  }

  private pathOf(global: Global, address: number): string {
    const binding = this.bindings.get(global);
    if (binding?.kind === 'texture') return texelPath(binding.shape, address);
    const { target } = global.type as PointerType;
    const offset = address * unitOf(global);
    // The workgroups of a batch have their copies one after another.
    return pathWithin(target, binding ? offset : offset % roundUp(sizeOf(target), 4));
  }
}
