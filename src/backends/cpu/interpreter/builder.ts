// Turns the IR into steps, once for each kernel. A value becomes the registers of its flat scalars, and each call is
// built in place.
import { expandWithHalves, type HalfAlgebra } from '../../../ir/halves/expand.js';
import { leavesOf } from '../../../ir/leaves.js';
import {
  childBlocks,
  type Block,
  type Compute,
  type Constant,
  type Extract,
  type Func,
  type Global,
  type Input,
  type Instruction,
  type Loop,
  type Switch,
  type Value,
} from '../../../ir/nodes.js';
import { scalarCount, type PointerType, type ScalarType } from '../../../ir/types.js';
import { registerAlgebra } from './algebra.js';
import { atomic } from './atomics.js';
import type { LoopBudget } from './budget.js';
import { emitEnclosed, emitIf, emitJump, emitLoop, emitSwitch } from './control.js';
import type { Machine } from './machine.js';
import { Join, NO_LANES } from './masks.js';
import { declare, load, partOf, store, temporariesFor, type Cells, type Memory, type Pointer } from './pointers.js';
import type { Register, Scalar } from './registers.js';
import { textureCall, type Handle } from './textures.js';

/** What stands for a value while the kernel is built. */
export type Operand = readonly Register[] | Pointer | Handle;

/** Gives the built-in ids, the bindings and workgroup memory. */
export type Environment = (value: Input | Global) => Operand;

/** Where jumps go from the current place. */
interface Targets {
  readonly breakTo?: Join;
  readonly continueTo?: Join;
  readonly returnTo: Join;
  readonly result: readonly Register[];
}

function knownIndex(index: Value): number | undefined {
  return index.op === 'constant' ? (index.values[0] ?? 0) : undefined;
}

/** Whether invocations may wait for each other in a block, or in what it calls. */
function cooperates(block: Block): boolean {
  return block.some((node) => {
    if (node.op === 'barrier' || node.op === 'uniformLoad' || node.op === 'atomic') return true;
    return node.op === 'call' ? cooperates(node.callee.body) : childBlocks(node).some(cooperates);
  });
}

class Builder {
  private readonly operands = new Map<Value, Operand>();
  private readonly algebra: HalfAlgebra<Scalar>;

  constructor(
    private readonly machine: Machine,
    private readonly budget: LoopBudget,
    private readonly environment: Environment,
  ) {
    this.algebra = registerAlgebra(machine);
  }

  declarePrivate(global: Global): void {
    const initial = global.initial ? this.registers(global.initial) : [];
    this.operands.set(global, declare(this.machine, (global.type as PointerType).target, initial));
  }

  call(callee: Func, args: readonly Operand[]): readonly Register[] {
    const { machine } = this;
    callee.parameters.forEach((parameter, i) => this.operands.set(parameter, args[i]));
    const targets = { returnTo: new Join(), result: temporariesFor(machine, callee.result) };
    emitEnclosed(machine, this.scopedBlock(callee.body, targets), targets.returnTo);
    return targets.result;
  }

  private operand(value: Value): Operand {
    let operand = this.operands.get(value);
    if (!operand) {
      operand = value.op === 'constant' ? this.constant(value) : this.environment(value as Input | Global);
      this.operands.set(value, operand);
    }
    return operand;
  }

  private registers(value: Value): readonly Register[] {
    return this.operand(value) as readonly Register[];
  }

  private pointer(value: Value): Pointer {
    return this.operand(value) as Pointer;
  }

  private constant({ type, values }: Constant): Register[] {
    const kinds = leavesOf(type).flatMap(({ kind, size }) => Array<typeof kind>(size).fill(kind));
    return kinds.map((kind, i) => this.machine.constant(values[i] ?? 0, kind));
  }

  private block(block: Block, targets: Targets): void {
    for (const node of block) {
      const result = this.instruction(node, targets);
      if (result) this.operands.set(node, result);
    }
  }

  private scopedBlock(block: Block, targets: Targets): () => void {
    return () => this.machine.scope(() => this.block(block, targets));
  }

  private instruction(node: Instruction, targets: Targets): Operand | void {
    const { machine } = this;
    const [first, second] = node.args;
    const flat = (values: readonly Value[]): Register[] => values.flatMap((value) => this.registers(value));
    switch (node.op) {
      case 'compute':
        return this.compute(node);
      case 'construct': {
        const parts = flat(node.args);
        const count = scalarCount(node.type);
        return parts.length === count ? parts : Array<Register>(count).fill(parts[0] ?? machine.constant(0));
      }
      case 'extract':
        return this.extract(node);
      case 'swizzle':
        return node.components.map((component) => this.registers(first)[component]);
      case 'variable': {
        const variable = declare(machine, (node.type as PointerType).target, flat(node.args));
        this.announceWrite(node, (variable.root as Cells).registers, flat(node.args));
        return variable;
      }
      case 'access':
        return partOf(machine, this.pointer(first), this.registers(second)[0], knownIndex(second));
      case 'load':
        return load(machine, node, this.pointer(first));
      case 'store':
        return store(machine, node, this.pointer(first), this.registers(second));
      case 'arrayLength':
        return [(this.pointer(first).root as Memory).arrayLength];
      case 'atomic':
        return atomic(machine, node, this.pointer(first), flat(node.args.slice(1)));
      case 'barrier':
        return machine.announce((listener) => listener.barrier?.(node));
      case 'uniformLoad': {
        machine.announce((listener) => listener.barrier?.(node));
        const loaded = load(machine, node, this.pointer(first));
        machine.announce((listener) => listener.barrier?.(node));
        return loaded;
      }
      case 'texture':
        return textureCall(
          machine,
          node,
          node.args.map((value) => this.operand(value) as Handle | Register[]),
        );
      case 'call':
        return this.call(
          node.callee,
          node.args.map((value) => this.operand(value)),
        );
      case 'if': {
        const [accept, reject] = childBlocks(node).map((block) => this.scopedBlock(block, targets));
        return emitIf(machine, this.registers(first)[0], accept, node.reject.length ? reject : undefined);
      }
      case 'switch':
        return this.switch(node, targets);
      case 'loop':
        return this.loop(node, targets);
      case 'break':
        return emitJump(machine, targets.breakTo as Join);
      case 'breakIf':
        return emitIf(machine, this.registers(first)[0], () => emitJump(machine, targets.breakTo as Join));
      case 'continue':
        return emitJump(machine, targets.continueTo as Join);
      case 'return': {
        const { returnTo, result } = targets;
        flat(node.args).forEach((value, k) => machine.emit(() => machine.copy(result[k], value, returnTo.entered)));
        this.announceWrite(node, result, flat(node.args));
        return emitJump(machine, returnTo);
      }
    }
  }

  private announceWrite(node: Instruction, cells: readonly Register[], values: readonly Register[]): void {
    this.machine.announce((listener) => listener.variable?.({ node, mode: 'write', cells, offset: 0, values }));
  }

  private compute(node: Compute): Register[] {
    const args = node.args.map((value) => {
      const { kind } = value.type as ScalarType;
      return this.registers(value).map((register) => ({ register, kind }));
    });
    let results = expandWithHalves(this.algebra, node, args).map(({ register }) => register);
    // A listener may think differently of the same bits as another type, so there they get registers of their own.
    if (node.operation === 'bitcast' && this.machine.isWatched) {
      results = load(this.machine, node, {
        root: { registers: results, owners: NO_LANES },
        target: node.type,
        offset: 0,
      });
    }
    this.machine.announce((listener) => listener.computed?.(node, results, args));
    return results;
  }

  private extract(node: Extract): readonly Register[] {
    const [composite, index] = node.args;
    const registers = this.registers(composite);
    const whole = { root: { registers, owners: NO_LANES }, target: composite.type, offset: 0 };
    const part = partOf(this.machine, whole, this.registers(index)[0], knownIndex(index));
    if (part.address) return load(this.machine, node, part);
    return registers.slice(part.offset, part.offset + scalarCount(part.target));
  }

  private switch(node: Switch, targets: Targets): void {
    const breakTo = new Join();
    const clauses = node.cases.map((clause) => ({
      ...clause,
      build: this.scopedBlock(clause.body, { ...targets, breakTo }),
    }));
    const [otherwise] = clauses.filter(({ isDefault }) => isDefault);
    const cases = clauses.filter(({ isDefault }) => !isDefault);
    emitSwitch(this.machine, this.registers(node.args[0])[0], cases, otherwise.build, breakTo);
  }

  private loop(node: Loop, targets: Targets): void {
    const [next, end] = [new Join(), new Join()];
    const inner = { ...targets, breakTo: end, continueTo: next };
    const [body, continuing] = childBlocks(node).map((block) => () => this.block(block, inner));
    const spend = this.budget.chargeFor(node);
    const scouts = !!spend && !cooperates([node]);
    this.machine.scope(() => emitLoop(this.machine, { body, continuing, next, end, spend, scouts }));
  }
}

/** Emits the steps that run the entry point for the active lanes. */
export function buildSteps(
  machine: Machine,
  budget: LoopBudget,
  entry: Func,
  privates: readonly Global[],
  environment: Environment,
): void {
  const builder = new Builder(machine, budget, environment);
  for (const global of privates) builder.declarePrivate(global);
  builder.call(entry, []);
}
