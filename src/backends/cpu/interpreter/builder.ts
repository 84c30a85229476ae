// Turns the IR into steps, once for each kernel. A value becomes the registers of its flat scalars, and each call is
// built in place.
import { expandOperation } from '../../../ir/builtins.js';
import type { Algebra } from '../../../ir/formulas.js';
import { leavesOf } from '../../../ir/layout.js';
import {
  childBlocks,
  type Block,
  type Compute,
  type Constant,
  type Extract,
  type Func,
  type Global,
} from '../../../ir/nodes.js';
import type { Input, Instruction, Loop, Switch, Value } from '../../../ir/nodes.js';
import { scalarCount, type PointerType, type ScalarType } from '../../../ir/types.js';
import { registerAlgebra } from './algebra.js';
import { atomic } from './atomics.js';
import { callStep, dividedStep, ifStep, jumpStep, loopStep, switchStep } from './control.js';
import type { Machine, Step } from './machine.js';
import { Join, NO_LANES } from './masks.js';
import { declare, load, partOf, store, temporariesFor, type Memory, type Pointer } from './pointers.js';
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

class Builder {
  private readonly operands = new Map<Value, Operand>();
  private readonly algebra: Algebra<Scalar>;
  private readonly waits = new Map<Instruction, boolean>();

  constructor(
    private readonly machine: Machine,
    private readonly environment: Environment,
  ) {
    this.algebra = registerAlgebra(machine);
  }

  declarePrivate(global: Global): void {
    const initial = global.initial ? this.registers(global.initial) : [];
    this.operands.set(global, declare(this.machine, (global.type as PointerType).target, initial));
  }

  call(callee: Func, args: readonly Operand[], divided: boolean): readonly Register[] {
    const { machine } = this;
    callee.parameters.forEach((parameter, i) => this.operands.set(parameter, args[i]));
    const targets = { returnTo: new Join(), result: temporariesFor(machine, callee.result) };
    machine.emit(callStep(machine, this.scopedBlock(callee.body, targets, divided), targets.returnTo));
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

  /** Whether an instruction is, or holds, a barrier. */
  private hasBarrier(node: Instruction): boolean {
    let waits = this.waits.get(node);
    if (waits === undefined) {
      const inner = node.op === 'call' ? node.callee.body : childBlocks(node).flat();
      waits = node.op === 'barrier' || node.op === 'uniformLoad' || inner.some((child) => this.hasBarrier(child));
      this.waits.set(node, waits);
    }
    return waits;
  }

  /** `divided` says that the lanes which run this block have already been divided, if they are to be. */
  private block(block: Block, targets: Targets, divided: boolean): Step[] {
    const { machine } = this;
    const build = (nodes: Block, whole: boolean): void => {
      for (const node of nodes) {
        const result = this.instruction(node, targets, !whole);
        if (result) this.operands.set(node, result);
      }
    };
    const divide = machine.listener.divide?.bind(machine.listener);
    if (!divide || divided) return machine.collect(() => build(block, false));
    return machine.collect(() => {
      for (let start = 0, end = 0; end <= block.length; end++) {
        if (end < block.length && !this.hasBarrier(block[end])) continue;
        const stretch = machine.collect(() => build(block.slice(start, end), false));
        if (stretch.length) machine.emit(dividedStep(machine, stretch, divide));
        start = end + 1;
        build(block.slice(end, start), true);
      }
    });
  }

  private scopedBlock(block: Block, targets: Targets, divided: boolean): Step[] {
    return this.machine.scope(() => this.block(block, targets, divided));
  }

  private instruction(node: Instruction, targets: Targets, divided: boolean): Operand | void {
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
      case 'variable':
        return declare(machine, (node.type as PointerType).target, flat(node.args));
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
        return machine.emitEffect([], [], machine.listener.barrier?.(node));
      case 'uniformLoad': {
        machine.emitEffect([], [], machine.listener.barrier?.(node));
        const loaded = load(machine, node, this.pointer(first));
        machine.emitEffect([], [], machine.listener.barrier?.(node));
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
          divided,
        );
      case 'if': {
        const [accept, reject] = childBlocks(node).map((block) => this.scopedBlock(block, targets, divided));
        return machine.emit(ifStep(machine, this.registers(first)[0], accept, reject));
      }
      case 'switch':
        return this.switch(node, targets, divided);
      case 'loop':
        return this.loop(node, targets, divided);
      case 'break':
      case 'breakIf':
        return machine.emit(jumpStep(machine, targets.breakTo as Join, flat(node.args)[0]));
      case 'continue':
        return machine.emit(jumpStep(machine, targets.continueTo as Join));
      case 'return': {
        const { returnTo, result } = targets;
        flat(node.args).forEach((value, k) => machine.emit(() => machine.copy(result[k], value, returnTo.entered)));
        return machine.emit(jumpStep(machine, returnTo));
      }
    }
  }

  private compute(node: Compute): Register[] {
    const args = node.args.map((value) => {
      const { kind } = value.type as ScalarType;
      return this.registers(value).map((register) => ({ register, kind }));
    });
    const results = expandOperation(this.algebra, node, args).map(({ register }) => register);
    this.machine.emitResult(
      node,
      results,
      node.args.flatMap((value) => this.registers(value)),
    );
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

  private switch(node: Switch, targets: Targets, divided: boolean): void {
    const breakTo = new Join();
    const built = node.cases.map((clause) => ({
      ...clause,
      steps: this.scopedBlock(clause.body, { ...targets, breakTo }, divided),
    }));
    const [otherwise] = built.filter(({ isDefault }) => isDefault);
    const cases = built.filter(({ isDefault }) => !isDefault);
    this.machine.emit(switchStep(this.machine, this.registers(node.args[0])[0], cases, otherwise.steps, breakTo));
  }

  private loop(node: Loop, targets: Targets, divided: boolean): void {
    const { machine } = this;
    const inner = { ...targets, breakTo: new Join(), continueTo: new Join() };
    const [body, continuing] = machine.scope(() => childBlocks(node).map((block) => this.block(block, inner, divided)));
    const listening = machine.listener.iteration?.(node);
    if (listening) body.unshift(listening);
    machine.emit(loopStep(machine, body, continuing, inner.continueTo, inner.breakTo));
  }
}

/** Gives the steps that run the entry point for the active lanes. */
export function buildSteps(
  machine: Machine,
  entry: Func,
  privates: readonly Global[],
  environment: Environment,
): Step[] {
  const builder = new Builder(machine, environment);
  return machine.collect(() => {
    for (const global of privates) builder.declarePrivate(global);
    builder.call(entry, [], false);
  });
}
