// IR to flat form: inlines every call, splits every value into scalars, and turns jumps into flags.
import type { expandOperation } from '../builtins.js';
import type { Span } from '../errors.js';
import { sourceError } from '../source-errors.js';
import {
  type Block,
  type Call,
  type Compute,
  type Global,
  type Instruction,
  type Loop,
  type Program,
  type Switch,
  type Value,
} from '../nodes.js';
import { BITCASTS, CONVERSIONS, PRIMITIVES, type Primitive } from '../primitives.js';
import { partCount, scalarCount, type PointerType, type Type } from '../types.js';
import type { flattenAtomicCall } from './atomic-calls.js';
import { Emitter, type Cell } from './emitter.js';
import { times, type Expr, type Memory } from './expr.js';
import { Graph } from './graph.js';
import type * as Indexing from './indexing.js';
import { makeIds, makeMemory } from './inputs.js';
import { kindsOf, Places, sliceOf, type Place } from './places.js';
import type { FlatKernel, Ids } from './statements.js';
import type { flattenTextureCall } from './texture-calls.js';
import { findUsage, type Usage } from './usage.js';

/** The most instructions and scalars that a kernel may come to once inlined, and its deepest nesting. */
const MAX_WORK = 400_000;
const MAX_DEPTH = 240;

type Flat = readonly Expr[] | Place;

/** The end of a function, of a switch or of a loop's body. It is also the cell that says a jump there is under way. */
interface Target {
  readonly loopDepth: number;
}

interface Frame {
  readonly values: Map<Value, Flat>;
  readonly result: Place;
  readonly returns: Target;
  /** Absent where `break` leaves a loop. */
  readonly breaks?: Target;
  readonly continues?: Target;
}

/** They are given, so that a backend can download each only for a kernel that calls for it. */
export interface Expansions {
  /** For an operation that `primitiveOf` has no answer for. */
  readonly formula: typeof expandOperation<Expr>;
  readonly texture: typeof flattenTextureCall;
  readonly atomic: typeof flattenAtomicCall;
  readonly indexing: () => typeof Indexing;
}

/** The primitive that an operation applies to each component, if that is all that it does. */
export function primitiveOf({ operation, type, args }: Compute): Primitive | undefined {
  const { kind } = type as { kind: keyof typeof BITCASTS };
  if (operation === 'convert' || operation === 'bitcast')
    return (operation === 'convert' ? CONVERSIONS : BITCASTS)[kind];
  return operation in PRIMITIVES && args.every((arg) => arg.type.form !== 'matrix')
    ? (operation as Primitive)
    : undefined;
}

/** `onHost` names the variables whose contents the host will know at each dispatch. */
export function flatten(program: Program, onHost: ReadonlySet<Global>, expansions: Expansions): FlatKernel {
  return new Flattener(program, expansions).kernel(onHost);
}

export class Flattener {
  protected readonly graph = new Graph();
  protected readonly emitter = new Emitter(this.graph, true);
  protected readonly places: Places;
  private readonly shared = new Map<Value, Flat>();
  private readonly usage: Usage;
  private readonly ids: Ids;
  private loopDepth = 0;
  private depth = 0;
  private work = 0;

  constructor(
    private readonly program: Program,
    protected readonly expansions: Expansions,
  ) {
    this.places = new Places(this.emitter, expansions.indexing);
    this.usage = findUsage(program);
    this.ids = makeIds(this.graph, program.workgroupSize);
  }

  kernel(onHost: ReadonlySet<Global>): FlatKernel {
    const { graph, program } = this;
    const memories: Memory[] = [];
    program.globals.forEach((global, index) => {
      const { type } = global;
      if (type.form === 'pointer' && type.space === 'private') {
        const initial = global.initial && this.constants(type.target, global.initial.values, global.span);
        return this.shared.set(global, this.variable(global, initial, global.span));
      }
      const memory = this.memoryOf(global, index, onHost.has(global));
      memories.push(memory);
      return this.shared.set(global, this.places.whole(memory, type.form === 'pointer' ? type.target : type));
    });
    this.inline(program.entry, []);
    return { graph, body: this.emitter.body, ids: this.ids, workgroupSize: program.workgroupSize, memories };
  }

  protected memoryOf(global: Global, index: number, onHost: boolean): Memory {
    // Workgroup memory counts as written, since it is zeroed.
    const written = this.usage.written.has(global) || !global.slot;
    return makeMemory(this.graph, global, index, written, !written && onHost);
  }

  private spend(work: number, span: Span): void {
    this.work += work;
    if (this.work <= MAX_WORK && this.depth <= MAX_DEPTH) return;
    const message = `the kernel is too ${this.depth > MAX_DEPTH ? 'deeply nested' : 'large'} once its calls are inlined`;
    throw sourceError('limit', message, this.program.source, span);
  }

  private constants(type: Type, values: readonly number[], span: Span): Expr[] {
    this.spend(scalarCount(type), span);
    return kindsOf(type).map((kind, i) => this.graph.constant(values[i] ?? 0, kind));
  }

  private variable(node: Value, initial: readonly Expr[] | undefined, span: Span): Place {
    const { target } = node.type as PointerType;
    this.spend(scalarCount(target), span);
    return this.usage.indexed.has(node)
      ? this.expansions.indexing().variable(this.places, target, initial, this.loopDepth > 0, span)
      : this.places.variable(target, initial);
  }

  private target(): Target {
    const target = { loopDepth: this.loopDepth };
    this.emitter.set(target, this.graph.false);
    return target;
  }

  private inline(callee: Call['callee'], args: Flat[]): Expr[] {
    const result = this.places.variable(callee.result);
    const returns = this.target();
    const values = new Map<Value, Flat>();
    callee.parameters.forEach((parameter, i) => values.set(parameter, args[i]));
    this.block(callee.body, { values, result, returns });
    const scalars = this.places.load(result);
    for (const cell of [returns, ...(result.root as Cell[])]) this.emitter.forget(cell);
    return scalars;
  }

  /** Gives the targets that the block may have jumped to. */
  private block(block: Block, frame: Frame, start = 0, jumps = new Set<Target>()): Set<Target> {
    const { emitter, graph } = this;
    this.depth++;
    for (let i = start; i < block.length && !emitter.left; i++) {
      this.spend(1, block[i].span);
      const taken = [...(this.control(block[i], frame) ?? [])];
      taken.forEach((target) => jumps.add(target));
      // A jump out of this loop has already left it by a `break`.
      const skipping = taken.filter(({ loopDepth }) => loopDepth === this.loopDepth);
      if (!skipping.length || emitter.left || i + 1 === block.length) continue;
      emitter.branch(graph.not(this.anyTaken(skipping)), () => this.block(block, frame, i + 1, jumps));
      break;
    }
    this.depth--;
    return jumps;
  }

  private anyTaken(targets: Target[]): Expr {
    return this.graph.any(targets.map((target) => this.emitter.get(target)!));
  }

  private jump(target: Target): Target[] {
    this.emitter.set(target, this.graph.true);
    if (target.loopDepth < this.loopDepth) this.emitter.leave();
    return [target];
  }

  private control(node: Instruction, frame: Frame): Iterable<Target> | void {
    const { emitter } = this;
    const first = (): readonly Expr[] => this.scalars(node.args[0], frame, node.span);
    switch (node.op) {
      case 'if': {
        const jumps = new Set<Target>();
        emitter.branch(
          first()[0],
          () => this.block(node.accept, frame, 0, jumps),
          () => this.block(node.reject, frame, 0, jumps),
        );
        return jumps;
      }
      case 'switch':
        return this.select(node, first()[0], frame);
      case 'loop':
        return this.loop(node, frame);
      case 'break':
        return frame.breaks ? this.jump(frame.breaks) : emitter.leave();
      case 'breakIf':
        return emitter.leaveIf(first()[0]);
      case 'continue':
        return this.jump(frame.continues!);
      case 'return':
        if (node.args.length) this.places.store(frame.result, first(), node.span);
        return this.jump(frame.returns);
      default:
        frame.values.set(node, this.value(node, frame));
    }
  }

  /** The cases exclude one another, so they need no nesting. */
  private select({ cases }: Switch, selector: Expr, frame: Frame): Set<Target> {
    const { emitter, graph } = this;
    const breaks = this.target();
    const jumps = new Set<Target>();
    const matches = cases.map(({ selectors }) =>
      graph.any(selectors.map((value) => graph.with('==', selector, value))),
    );
    cases.forEach(({ body, isDefault }, i) => {
      const chosen = isDefault ? graph.not(graph.any(matches.filter((_, other) => other !== i))) : matches[i];
      if (!emitter.left) emitter.branch(chosen, () => this.block(body, { ...frame, breaks }, 0, jumps));
    });
    jumps.delete(breaks);
    return jumps;
  }

  private loop(node: Loop, frame: Frame): Target[] {
    let returns = false;
    this.loopDepth++;
    this.emitter.loop(() => {
      const inner = { ...frame, breaks: undefined, continues: this.target() };
      returns = this.block(node.body, inner).has(frame.returns);
      this.block(node.continuing, inner);
    }, node);
    this.loopDepth--;
    if (!returns) return [];
    if (frame.returns.loopDepth < this.loopDepth) this.emitter.leaveIf(this.anyTaken([frame.returns]));
    return [frame.returns];
  }

  private flat(value: Value, frame: Frame, span: Span): Flat {
    if (value.op === 'input') {
      const { global, local, group, localIndex, groupCount } = this.ids;
      return {
        global_invocation_id: global,
        local_invocation_id: local,
        local_invocation_index: [localIndex],
        workgroup_id: group,
        num_workgroups: groupCount,
      }[value.name];
    }
    if (value.op === 'constant' && !this.shared.has(value)) {
      const scalars = this.constants(value.type, value.values, span);
      const large = value.type.form === 'array' && scalars.length > 16;
      this.shared.set(
        value,
        large ? this.expansions.indexing().holding(this.places, scalars, value.type, span) : scalars,
      );
    }
    return frame.values.get(value) ?? this.shared.get(value)!;
  }

  private scalars(value: Value, frame: Frame, span: Span): readonly Expr[] {
    const flat = this.flat(value, frame, span);
    this.spend(scalarCount(value.type) - 1, span);
    return 'root' in flat ? this.places.load(flat) : flat;
  }

  private value(node: Instruction, frame: Frame): Flat {
    const { emitter, places } = this;
    const { args, span } = node;
    const scalars = (value: Value): readonly Expr[] => this.scalars(value, frame, span);
    const place = (value = args[0]): Place => this.flat(value, frame, span) as Place;
    const load = (): Expr[] => {
      this.spend(scalarCount(node.type), span);
      return places.load(place());
    };
    switch (node.op) {
      case 'compute':
        return this.compute(
          node,
          args.map((arg) => [...scalars(arg)]),
        );
      case 'construct':
        return args.flatMap(scalars);
      case 'swizzle': {
        const vector = scalars(args[0]);
        return node.components.map((component) => vector[component]);
      }
      case 'extract':
        return this.extract(this.flat(args[0], frame, span), args[0].type, scalars(args[1])[0], node);
      case 'variable':
        return this.variable(node, args.length ? scalars(args[0]) : undefined, span);
      case 'access':
        return places.part(place(), scalars(args[1])[0]);
      case 'load': {
        const { root } = place();
        return 'space' in root && !root.written && partCount(node.type) && node.type.form !== 'vector'
          ? place()
          : load();
      }
      case 'store':
        places.store(place(), scalars(args[1]), span);
        return [];
      case 'arrayLength':
        return [places.length(place())];
      case 'atomic':
        return this.expansions.atomic(places, node, place(), args.slice(1).flatMap(scalars));
      case 'barrier':
        emitter.emit({ op: 'barrier', orders: node.memory });
        return [];
      case 'uniformLoad': {
        emitter.emit({ op: 'barrier', orders: 'workgroup' });
        const loaded = load();
        emitter.emit({ op: 'barrier', orders: 'workgroup' });
        return loaded;
      }
      case 'texture':
        return this.expansions.texture(emitter, node, (handle) => place(handle).root as Memory, scalars);
      default:
        return this.inline(
          (node as Call).callee,
          args.map((arg) => this.flat(arg, frame, span)),
        );
    }
  }

  /** A scalar operand serves every component. */
  protected compute(node: Compute, operands: Expr[][]): Expr[] {
    const { graph } = this;
    const primitive = primitiveOf(node);
    if (!primitive) return this.expansions.formula(graph, node, operands);
    return times(scalarCount(node.type), (i) =>
      graph.apply(primitive, ...operands.map((operand) => operand[i % operand.length])),
    );
  }

  private extract(composite: Flat, type: Type, index: Expr, node: Instruction): Flat {
    const { places } = this;
    if ('root' in composite) return places.part(composite, index);
    if (index.op === 'constant') {
      const inRange = index.value >= 0 && index.value < partCount(type);
      return inRange ? sliceOf(composite, type, index.value) : this.constants(node.type, [], node.span);
    }
    this.spend(composite.length, node.span);
    return places.load(places.part(this.expansions.indexing().holding(places, composite, type, node.span), index));
  }
}
