// Control flow in lockstep. Lanes that part ways run one path after the other, and meet again where the construct
// ends. So the lanes of a workgroup always reach a barrier together, and the barrier itself has nothing to do.
import type { Construct } from './listener.js';
import type { Machine } from './machine.js';
import { Join, Mask, NO_LANES } from './masks.js';
import type { Register } from './registers.js';

/** Emits the steps of a block. */
type Build = () => void;

/** After this many turns, and again whenever they double, a loop may send one lane ahead. */
const PATIENCE = 2 ** 17;

/** Keeps active the lanes whose value is not `unwanted`, and gives the others. */
function setAside(machine: Machine, value: Register, unwanted: number): Mask {
  const lanes = machine.active;
  if (value.uniform) {
    if (value.bits[0] !== unwanted) return NO_LANES;
    machine.active = NO_LANES;
    return lanes;
  }
  const [matching, others] = lanes.split(value.bits, unwanted);
  machine.active = others;
  return matching;
}

function announced(machine: Machine, construct: Construct, build: Build): void {
  machine.announce((listener) => listener.enter?.(construct));
  build();
  machine.announce((listener) => listener.leave?.(construct));
}

export function emitIf(machine: Machine, condition: Register, accept: Build, reject?: Build): void {
  const end = new Join();
  let rejected = NO_LANES;
  const turnToRejected = (): void => {
    end.arrive(machine.active);
    machine.active = rejected;
  };
  announced(machine, { end, condition }, () => {
    machine.emit(() => {
      end.open(machine.active);
      rejected = setAside(machine, condition, 0);
    });
    if (reject) machine.block(accept, turnToRejected);
    machine.block(reject ?? accept, () => {
      if (!reject) turnToRejected();
      machine.active = end.close(machine.active);
    });
  });
}

export interface Case {
  readonly selectors: readonly number[];
  readonly build: Build;
}

export function emitSwitch(machine: Machine, selector: Register, cases: Case[], otherwise: Build, end: Join): void {
  announced(machine, { end, condition: selector }, () => {
    machine.emit(() => end.open(machine.active));
    for (const { selectors, build } of cases) {
      let rest = NO_LANES;
      machine.emitLanding(() => {
        let chosen = NO_LANES;
        for (const value of selectors) {
          const matching = setAside(machine, selector, value | 0);
          if (matching.count) chosen = chosen.count ? chosen.union(matching) : matching;
        }
        rest = machine.active;
        machine.active = chosen;
      });
      machine.block(build, () => {
        end.arrive(machine.active);
        machine.active = rest;
      });
    }
    machine.block(otherwise, () => (machine.active = end.close(machine.active)));
  });
}

export interface LoopParts {
  readonly body: Build;
  readonly continuing: Build;
  readonly next: Join;
  readonly end: Join;
  /** Charges a turn to the budget of each of these lanes. */
  readonly spend?: (lanes: Mask) => void;
  /** Whether a lane may finish the loop ahead of the others. An endless one then runs out of budget far sooner. */
  readonly scouts: boolean;
}

export function emitLoop(machine: Machine, { body, continuing, next, end, spend, scouts }: LoopParts): void {
  let turns = 0;
  let patience = PATIENCE;
  let waiting = NO_LANES;
  const sendScout = (): void => {
    const [first, ...rest] = machine.active.runs;
    patience *= 2;
    waiting = new Mask(first + 1 < rest[0] ? [first + 1, ...rest] : rest.slice(1));
    machine.active = new Mask([first, first + 1]);
  };
  announced(machine, { end, repeats: true }, () => {
    machine.emit(() => {
      end.open(machine.active);
      turns = 0;
      patience = PATIENCE;
      waiting = NO_LANES;
    });
    const top = machine.stepCount;
    emitEnclosed(machine, body, next);
    machine.block(continuing, () => {
      if (machine.active.count) {
        spend?.(machine.active);
        if (scouts && !waiting.count && ++turns === patience) sendScout();
      } else {
        machine.active = waiting;
        waiting = NO_LANES;
      }
      if (machine.active.count) machine.next = top;
      else machine.active = end.close(NO_LANES);
    });
  });
}

/** A block whose end lanes may jump to: the body of a function or of a loop. */
export function emitEnclosed(machine: Machine, body: Build, end: Join): void {
  announced(machine, { end }, () => {
    machine.emit(() => end.open(machine.active));
    machine.block(body, () => (machine.active = end.close(machine.active)));
  });
}

/** `break`, `continue` or `return`. */
export function emitJump(machine: Machine, target: Join): void {
  machine.announce((listener) => listener.jump?.(target));
  machine.emit(() => {
    target.arrive(machine.active);
    machine.active = NO_LANES;
  });
}
