// Where a condition is in doubt, the reference takes one path and a device may take another. Whatever either path may
// write is then unknown, up to where they are sure to have met again: the end of the `if`, or of the construct that a
// jump inside it leaves.
import type { Construct, Listener, MemoryAccess, VariableAccess } from '../../backends/cpu/interpreter/listener.js';
import type { Machine } from '../../backends/cpu/interpreter/machine.js';
import type { Join } from '../../backends/cpu/interpreter/masks.js';
import type { Register } from '../../backends/cpu/interpreter/registers.js';
import type { Atomic } from '../../ir/nodes.js';
import { valuesPerAddress } from '../addresses.js';
import { bounded, doubtOf, UNKNOWN } from './register.js';
import type { Shadows, Strays } from './shadow.js';

/** A construct, as a range of the kernel's effects. */
interface Region {
  readonly construct: Construct;
  readonly parent?: Region;
  readonly depth: number;
  readonly start: number;
  end: number;
  /** The doubts that last until its end, with the lanes that have each. */
  readonly pending: Map<Reach, Set<number>>;
}

/** What one instruction does that outlasts it. */
interface Effect {
  readonly region: Region;
  readonly cells?: readonly Register[];
  readonly strays?: Strays;
  /** How many values of memory it writes. */
  readonly count?: number;
  readonly jumpTo?: Region;
}

/** What depends on a condition, until the end of a region. */
interface Reach {
  readonly region: Region;
  readonly cells: ReadonlySet<Register>;
  /** The most values that one invocation may write. */
  readonly writes: ReadonlyMap<Strays, number>;
}

/** The loops from `inner` out to `outer`, both included. */
function loopsBetween(inner: Region, outer: Region): Region[] {
  const loops: Region[] = [];
  for (let region: Region | undefined = inner; region && region.depth >= outer.depth; region = region.parent) {
    if (region.construct.repeats) loops.push(region);
  }
  return loops;
}

export class Branches implements Listener {
  /** For each lane, 0, or the doubt under which it runs. */
  readonly doubts: Float32Array;
  /** How many lanes run under a doubt. */
  doubters = 0;
  private readonly effects: Effect[] = [];
  private current?: Region;
  /** For each lane under a doubt, the depth of the region at whose end that is over. */
  private readonly depths: Int32Array;
  /** For each lane, the writes that it might make under its doubt and has not made. */
  private readonly unmade = new Map<Strays, Float64Array>();

  constructor(
    private readonly machine: Machine,
    private readonly shadows: Shadows,
  ) {
    this.doubts = new Float32Array(machine.laneCount);
    this.depths = new Int32Array(machine.laneCount);
  }

  /** Notes writes that a lane made under its doubt. */
  made(strays: Strays, lane: number, count: number): void {
    const unmade = this.unmade.get(strays);
    if (unmade) unmade[lane] -= count;
  }

  enter(construct: Construct): void {
    const { machine, current: parent } = this;
    const start = this.effects.length;
    const region = { construct, parent, depth: (parent?.depth ?? 0) + 1, start, end: start, pending: new Map() };
    this.current = region;
    if (!construct.condition) return;
    const condition = bounded(construct.condition);
    let reaches: Reach[] | undefined;
    const loop = (first: number, end: number): void => {
      for (let lane = first; lane < end; lane++) {
        const doubt = doubtOf(condition.boundAt(lane));
        if (doubt !== 0) this.open((reaches ??= this.reachesOf(region)), lane, doubt);
      }
    };
    machine.emit(() => condition.exact || machine.active.each(loop));
  }

  leave(): void {
    const region = this.current!;
    region.end = this.effects.length;
    this.current = region.parent;
    this.machine.emitLanding(() => region.pending.size && this.close(region));
  }

  jump(target: Join): void {
    let jumpTo = this.current!;
    while (jumpTo.construct.end !== target) jumpTo = jumpTo.parent!;
    this.effects.push({ region: this.current!, jumpTo });
  }

  variable({ node, mode, cells, offset, address, values }: VariableAccess): void {
    if (mode === 'read' || node.op === 'variable') return;
    this.effects.push({ region: this.current!, cells: address ? cells : cells.slice(offset, offset + values.length) });
  }

  memory({ node, global, mode, offsets }: MemoryAccess): void {
    if (mode === 'read' || (mode === 'atomic' && (node as Atomic).operation === 'Load')) return;
    const { plainStrays, atomicStrays } = this.shadows.of(global)!;
    const count = offsets.length * valuesPerAddress(global);
    this.effects.push({ region: this.current!, strays: mode === 'write' ? plainStrays : atomicStrays, count });
  }

  /** The branch's own reach and, if it may jump out, a wider one. */
  private reachesOf(branch: Region): Reach[] {
    let [start, region] = [branch.start, branch];
    for (let i = start; i < region.end; i++) {
      const { jumpTo } = this.effects[i];
      if (!jumpTo || jumpTo.depth >= region.depth) continue;
      region = jumpTo;
      // All of a loop that may be left early depends on the condition, what came before the branch too.
      start = loopsBetween(branch, region).pop()?.start ?? start;
      i = start - 1;
    }
    const own = this.reachOf(branch, branch.start);
    return region === branch ? [own] : [own, this.reachOf(region, start)];
  }

  private reachOf(region: Region, start: number): Reach {
    const reach = { region, cells: new Set<Register>(), writes: new Map<Strays, number>() };
    for (const { region: place, cells = [], strays, count = 0 } of this.effects.slice(start, region.end)) {
      for (const cell of cells) reach.cells.add(cell);
      if (!strays) continue;
      reach.writes.set(strays, loopsBetween(place, region).length ? Infinity : count + (reach.writes.get(strays) ?? 0));
    }
    return reach;
  }

  private open(reaches: readonly Reach[], lane: number, doubt: number): void {
    const { doubts, depths } = this;
    for (const reach of reaches) {
      const { pending } = reach.region;
      pending.set(reach, (pending.get(reach) ?? new Set<number>()).add(lane));
    }
    const { region, writes } = reaches[reaches.length - 1];
    const isNew = doubts[lane] === 0;
    doubts[lane] += doubt;
    if (isNew) this.doubters++;
    else if (depths[lane] <= region.depth) return;
    depths[lane] = region.depth;
    for (const [strays, count] of writes) {
      if (!this.unmade.has(strays)) this.unmade.set(strays, new Float64Array(doubts.length));
      this.unmade.get(strays)![lane] += count;
    }
  }

  private close({ pending, depth }: Region): void {
    for (const [{ cells }, lanes] of pending) {
      for (const cell of cells) {
        const bounds = bounded(cell).amend();
        for (const lane of lanes) bounds[lane] = UNKNOWN;
      }
      for (const lane of lanes) if (this.doubts[lane] !== 0 && this.depths[lane] === depth) this.settle(lane);
    }
    pending.clear();
  }

  private settle(lane: number): void {
    this.doubts[lane] = 0;
    this.doubters--;
    for (const [strays, unmade] of this.unmade) {
      if (unmade[lane] > 0) strays.add(lane, unmade[lane]);
      unmade[lane] = 0;
    }
  }
}
