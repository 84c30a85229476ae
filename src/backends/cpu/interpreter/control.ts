// Control flow in lockstep. Lanes that part ways run one path after the other, and meet again where the construct
// ends. So the lanes of a workgroup always reach a barrier together, and the barrier itself has nothing to do.
import type { Machine, Step } from './machine.js';
import { Join, NO_LANES, type Mask } from './masks.js';
import type { Register } from './registers.js';

/** The active lanes whose value is `wanted`, and the others. */
function split(lanes: Mask, value: Register, wanted: number): [Mask, Mask] {
  if (!value.uniform) return lanes.split(value.bits, wanted);
  return value.bits[0] === wanted ? [lanes, NO_LANES] : [NO_LANES, lanes];
}

function runFor(machine: Machine, lanes: Mask, steps: readonly Step[]): Mask {
  machine.active = lanes;
  machine.run(steps);
  return machine.active;
}

export function ifStep(machine: Machine, condition: Register, accept: Step[], reject: Step[]): Step {
  const end = new Join();
  return () => {
    if (condition.uniform) return machine.run(condition.bits[0] ? accept : reject);
    end.open(machine.active);
    const [rejected, accepted] = machine.active.split(condition.bits, 0);
    end.arrive(runFor(machine, accepted, accept));
    machine.active = end.close(runFor(machine, rejected, reject));
  };
}

export interface CaseSteps {
  readonly selectors: readonly number[];
  readonly steps: Step[];
}

export function switchStep(
  machine: Machine,
  selector: Register,
  cases: CaseSteps[],
  otherwise: Step[],
  end: Join,
): Step {
  return () => {
    let rest = machine.active;
    end.open(rest);
    for (const { selectors, steps } of cases) {
      let chosen = NO_LANES;
      for (const value of selectors) {
        const [matching, others] = split(rest, selector, value | 0);
        if (matching.count) chosen = chosen.count ? chosen.union(matching) : matching;
        rest = others;
      }
      end.arrive(runFor(machine, chosen, steps));
    }
    machine.active = end.close(runFor(machine, rest, otherwise));
  };
}

export function loopStep(machine: Machine, body: Step[], continuing: Step[], next: Join, end: Join): Step {
  return () => {
    end.open(machine.active);
    while (machine.active.count) {
      next.open(machine.active);
      machine.run(body);
      runFor(machine, next.close(machine.active), continuing);
    }
    machine.active = end.close(NO_LANES);
  };
}

export function callStep(machine: Machine, body: Step[], end: Join): Step {
  return () => {
    end.open(machine.active);
    machine.run(body);
    machine.active = end.close(machine.active);
  };
}

/** `break`, `continue` or `return`. With a condition, only the lanes where it holds go. */
export function jumpStep(machine: Machine, target: Join, condition?: Register): Step {
  if (!condition) {
    return () => {
      target.arrive(machine.active);
      machine.active = NO_LANES;
    };
  }
  return () => {
    const [staying, leaving] = split(machine.active, condition, 0);
    target.arrive(leaving);
    machine.active = staying;
  };
}

/** Runs steps that hold no barrier for one part of the active lanes after another. */
export function dividedStep(machine: Machine, steps: Step[], divide: (active: Mask) => Mask[]): Step {
  const end = new Join();
  return () => {
    end.open(machine.active);
    for (const part of divide(machine.active)) end.arrive(runFor(machine, part, steps));
    machine.active = end.close(NO_LANES);
  };
}
