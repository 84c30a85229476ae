// Flat code to WebAssembly. A gang of invocations runs in step, and a mask says which of them count.
import { boundedCounter, countersOf } from '../../../ir/flat/counters.js';
import { constantOf, times, type Expr } from '../../../ir/flat/expr.js';
import { Lanes } from '../../../ir/flat/lanes.js';
import { schedule } from '../../../ir/flat/schedule.js';
import {
  breaksIn,
  type Body,
  type Break,
  type If,
  type Loop,
  type Region,
  type Statement,
} from '../../../ir/flat/statements.js';
import type { Abilities } from '../abilities.js';
import { assemble, PARAMETERS } from '../binary/assemble.js';
import { Code, type Construct } from '../binary/code.js';
import { F32, f32, I32, i32, V128, v128, type Local, type Wasm } from '../binary/instructions.js';
import { encodeModule } from '../binary/module.js';
import type { Inputs } from '../inputs.js';
import type { Gang } from '../passes/gang.js';
import { Accesses, groupReads } from './accesses.js';
import { AddressMaker } from './addresses.js';
import { Atomics } from './atomics.js';
import { anyOf } from './masks.js';
import { scalarOperation, vectorOperation } from './operations.js';
import { typeOf, Values } from './values.js';

interface Context {
  readonly mask?: readonly Local[];
  /** What to leave once no lane of the mask is left. */
  readonly side?: Construct;
  readonly loop?: {
    readonly self: Construct;
    readonly results: readonly Expr[];
    readonly targets: readonly Local[];
    /** The lanes that have not left, if they can leave apart. */
    readonly staying?: readonly Local[];
  };
}

class Generator {
  readonly code: Code;
  readonly addresses: AddressMaker;
  private readonly lanes?: Lanes;
  private readonly values: Values;
  private readonly accesses: Accesses;
  private readonly atomics: Atomics;
  private readonly due: Map<Region, Expr[][]>;

  constructor(
    private readonly gang: Gang,
    root: Region,
    private readonly inputs: Inputs,
    threaded: boolean,
    fuel: number,
  ) {
    const code = (this.code = new Code(fuel));
    this.lanes = gang.size > 1 ? new Lanes(root.body, gang.leaves, gang.size) : undefined;
    this.values = new Values(code, this.lanes, gang.size, (leaf) => this.leaf(leaf));
    this.addresses = new AddressMaker(code, this.values, inputs);
    this.accesses = new Accesses(code, this.values, this.addresses);
    this.atomics = new Atomics(code, this.values, this.addresses, this.accesses, threaded);
    this.due = schedule(root, ({ op }) => op === 'constant' || op === 'leaf');
    this.region(root, {});
  }

  private leaf(leaf: Expr): Wasm {
    const { gang } = this;
    if (leaf === gang.lane.expr) return i32.const(0);
    if (leaf === gang.firstUnit.expr) return PARAMETERS.first;
    if (leaf === gang.endUnit.expr) return PARAMETERS.end;
    const offset = this.inputs.offsetOf(leaf);
    const float = leaf.kind === 'f32';
    return this.code.pin(float ? F32 : I32, (float ? f32 : i32).load(offset, PARAMETERS.inputs));
  }

  private define(expr: Expr): void {
    const { code, values } = this;
    if (expr.op !== 'apply') return values.alias(expr, expr.args[0]);
    if (values.strideOf(expr) !== undefined) {
      const operands = expr.args.map((arg) => values.scalar(arg));
      return values.bind(expr, [code.let(typeOf(expr), scalarOperation(expr, operands))]);
    }
    const operation = vectorOperation(expr, values);
    const operands = expr.args.map((arg) => values.vectors(arg));
    values.bind(
      expr,
      times(values.parts, (part) => code.let(V128, operation(...operands.map((vectors) => vectors[part])))),
    );
  }

  private region(region: Region, context: Context): void {
    const due = this.due.get(region);
    const reads = groupReads(due?.flat() ?? []);
    for (let index = 0; index <= region.body.length; index++) {
      for (const expr of due?.[index] ?? []) {
        if (expr.op === 'read') this.accesses.read(expr, reads.get(expr)!);
        else this.define(expr);
      }
      if (index < region.body.length) this.statement(region.body[index], context);
    }
  }

  private statement(statement: Statement, context: Context): void {
    switch (statement.op) {
      case 'load':
        return this.accesses.load(statement, context.mask);
      case 'store':
        return this.accesses.store(statement, context.mask);
      case 'update':
        return this.atomics.update(statement, context.mask);
      case 'if':
        return this.branch(statement, context);
      case 'loop':
        return this.loop(statement, context);
      case 'break':
        return this.leave(statement, context);
    }
  }

  /** With a mask, the other lanes keep what they have. */
  private assign(
    targets: readonly Local[],
    captures: readonly Expr[],
    exprs: readonly Expr[],
    mask?: readonly Local[],
  ): void {
    const shaped = exprs.flatMap((expr, i) => this.values.shaped(expr, captures[i]));
    const merged = mask && shaped.map((part, i) => v128.select(part, targets[i], mask[i % mask.length]));
    this.code.set(targets, merged ?? shaped);
  }

  private bindAll(captures: readonly Expr[], locals: readonly Local[][]): void {
    captures.forEach((capture, i) => this.values.bind(capture, locals[i]));
  }

  private branch(statement: If, context: Context): void {
    const { code, values } = this;
    const { condition, accept, reject, results } = statement;
    const locals = results.map((result) => values.declare(result));
    const side = (region: Region, inner: Context, merging?: readonly Local[]): void => {
      this.region(region, inner);
      this.assign(locals.flat(), results, region.values, merging);
    };
    const uniform = values.uniform(condition);
    if (uniform) {
      code.if(
        uniform,
        () => side(accept, context),
        () => side(reject, context),
      );
      return this.bindAll(results, locals);
    }

    const holds = values.vectors(condition);
    const { mask, loop } = context;
    const maskedSide = (region: Region, narrow: typeof v128.and): void => {
      const own = holds.map((part, i) => code.let(V128, narrow(mask?.[i] ?? values.splat(-1), part)));
      code.if(anyOf(own), (self) => side(region, { mask: own, side: self, loop }, region === reject ? own : undefined));
    };
    maskedSide(accept, v128.and);
    if (reject.body.length || results.length) maskedSide(reject, v128.andNot);
    if (loop?.staying && mask !== loop.staying && breaksIn([statement]).length) {
      code.set(
        mask!,
        mask!.map((part, i) => v128.and(part, loop.staying![i])),
      );
      code.leave(context.side!, i32.eqz(anyOf(mask!)));
    }
    this.bindAll(results, locals);
  }

  private loop(loop: Loop, { mask }: Context): void {
    const { code, values } = this;
    const { carried, results, region } = loop;
    const state = carried.map((capture) => values.declare(capture));
    const outcome = results.map((result) => values.declare(result));
    this.assign(state.flat(), carried, loop.initial);
    const staying = this.lanes?.diverges(loop)
      ? times(values.parts, (part) => code.let(V128, mask?.[part] ?? values.splat(-1)))
      : undefined;
    code.loop(this.tripsOf(loop), (self) => {
      this.bindAll(carried, state);
      this.region(region, { mask: staying ?? mask, loop: { self, results, targets: outcome.flat(), staying } });
      this.assign(state.flat(), carried, region.values);
    });
    this.bindAll(results, outcome);
  }

  private leave({ values }: Break, { mask, side, loop }: Context): void {
    const { code } = this;
    const { self, results, targets, staying } = loop!;
    this.assign(targets, results, values, staying && mask);
    if (!staying || mask === staying) return code.leave(self);
    code.set(
      staying,
      staying.map((part, i) => v128.andNot(part, mask![i])),
    );
    code.leave(self, i32.eqz(anyOf(staying)));
    code.leave(side!);
  }

  private tripsOf(loop: Loop): number {
    const { graph } = this.gang;
    const counter = boundedCounter(graph, loop);
    if (!counter?.advances) return Infinity;
    const { step } = countersOf(graph, loop).find(({ capture }) => capture === counter.capture)!;
    return Math.ceil((counter.max + 1) / constantOf(step)!);
  }
}

export interface Generated {
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** The memory that each thread needs to itself. */
  readonly frameBytes: number;
}

/** With `threaded`, other threads may run the same dispatch at once. */
export function generate(
  gang: Gang,
  body: Body,
  inputs: Inputs,
  threaded: boolean,
  { sharedMemory, fuel }: Abilities,
): Generated {
  const { code, addresses } = new Generator(gang, { body, values: [] }, inputs, threaded, fuel);
  const assembled = assemble(code, addresses.frameBytes);
  return { bytes: encodeModule(assembled.body, sharedMemory), frameBytes: assembled.frameBytes };
}
