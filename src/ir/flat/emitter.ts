import type { ScalarKind } from '../types.js';
import { HOST, isApply, MAX_ANALYSED_HEIGHT, type Expr } from './expr.js';
import type { Graph } from './graph.js';
import type { Body, Location, Loop, Statement } from './statements.js';

/** Any object may stand for a mutable scalar. One that holds `undefined` may be given any value. */
export type Cell = object;

type Values = Map<Cell, Expr | undefined>;

interface Scope {
  readonly parent?: Scope;
  readonly level: number;
  readonly body: Statement[];
  readonly values: Values;
  /** Conditions that hold from here on. */
  readonly facts: Set<Expr>;
  /** For a loop's body: the cells that it reads from the iteration before, and the cells as of each `break`. */
  readonly loop?: {
    readonly carried: Map<Cell, { capture: Expr; initial: Expr }>;
    readonly exits: { cells: Values; values: Expr[] }[];
  };
  left: boolean;
}

/** How many operations a branch may spend on a value, for the value to become a `select` that always computes it. */
const SPECULATION = 20;

/** Writes flat code from mutable cells, turning them into single assignments on the way. */
export class Emitter {
  private readonly root: Scope = { level: 1, body: [], values: new Map(), facts: new Set(), left: false };
  private scope = this.root;

  /** Only code in source order can `speculate`: there, an expression's id tells whether a branch paid for it. */
  constructor(
    readonly graph: Graph,
    private readonly speculate = false,
  ) {}

  get body(): Body {
    return this.root.body;
  }

  /** Whether a `break` has made what follows unreachable. */
  get left(): boolean {
    return this.scope.left;
  }

  /** The conditions that hold here. */
  get facts(): Expr[] {
    const facts: Expr[] = [];
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.parent) facts.unshift(...scope.facts);
    return facts;
  }

  get(cell: Cell): Expr | undefined {
    return this.lookUp(cell, this.scope);
  }

  set(cell: Cell, value: Expr | undefined): void {
    this.scope.values.set(cell, value);
  }

  /** Drops a cell that was set only in this block, so that the blocks around it need not carry it. */
  forget(cell: Cell): void {
    this.scope.values.delete(cell);
  }

  /** Gives a new cell the value that it has had since the start of the code. */
  declare(cell: Cell, value: Expr): void {
    this.root.values.set(cell, value);
  }

  emit(statement: Statement): void {
    this.scope.body.push(statement);
  }

  capture(kind: ScalarKind): Expr {
    return this.graph.capture(kind, this.scope.level);
  }

  /** Memory that nothing writes needs no statement. */
  load(location: Location, kinds: readonly ScalarKind[]): Expr[] {
    if (!location.memory.written) return this.readUnchanged(location, kinds);
    const results = kinds.map((kind) => this.capture(kind));
    this.emit({ ...location, op: 'load', valid: this.decide(location.valid), results });
    return results;
  }

  /** What a location held before this code ran. */
  readUnchanged({ memory, address, valid }: Location, kinds: readonly ScalarKind[]): Expr[] {
    const { graph } = this;
    if (memory.space === 'texture') return graph.texel('load', memory, address);
    const inRange = this.decide(valid);
    return kinds.map((kind, i) => graph.choose(inRange, graph.read(memory, graph.with('+', address[0], i), kind)));
  }

  /** Simplifies a condition by those that lead here. */
  decide(condition: Expr, reach = 6): Expr {
    const { graph } = this;
    const opposite = graph.not(condition);
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.parent) {
      if (scope.facts.has(condition)) return graph.true;
      if (scope.facts.has(opposite)) return graph.false;
    }
    if (!reach || condition.op !== 'apply' || !'&|!'.includes(condition.primitive)) return condition;
    return graph.apply(condition.primitive, ...condition.args.map((arg) => this.decide(arg, reach - 1)));
  }

  branch(test: Expr, accept: () => void, reject?: () => void): void {
    const { graph } = this;
    const condition = this.decide(test);
    if (condition.op === 'constant') return (condition.value ? accept : reject)?.();
    const firstId = graph.count;
    const yes = this.within(accept, condition);
    const no = this.within(reject, graph.not(condition));
    if (yes.left) return this.exitIf(condition, yes, no);
    if (no.left) return this.exitIf(graph.not(condition), no, yes);

    const [results, accepted, rejected]: Expr[][] = [[], [], []];
    for (const cell of new Set([...yes.values.keys(), ...no.values.keys()])) {
      const a = this.lookUp(cell, yes);
      const b = this.lookUp(cell, no);
      const either = a ?? b;
      const visible = Math.max(a?.level ?? 0, b?.level ?? 0) < yes.level;
      if (!either || (visible && (!a || !b || a === b))) this.set(cell, either);
      else if (visible && this.isCheap([a!, b!], firstId)) this.set(cell, graph.choose(condition, a!, b));
      else {
        results.push(this.capture(either.kind));
        accepted.push(a ?? graph.constant(0, either));
        rejected.push(b ?? graph.constant(0, either));
        this.set(cell, results[results.length - 1]);
      }
    }
    const regions = { accept: { body: yes.body, values: accepted }, reject: { body: no.body, values: rejected } };
    if (results.length || yes.body.length || no.body.length) this.emit({ op: 'if', condition, results, ...regions });
  }

  loop(build: () => void, { span, strip }: Pick<Loop, 'span' | 'strip'> = {}): void {
    const loop: Scope['loop'] = { carried: new Map(), exits: [] };
    const inner = this.within(build, this.graph.true, loop);
    const results: Expr[] = [];
    const after: Values = new Map();
    for (const cell of new Set(
      [inner.values, ...loop.exits.map(({ cells }) => cells)].flatMap((cells) => [...cells.keys()]),
    )) {
      const values = loop.exits.map(({ cells }) => (cells.has(cell) ? cells.get(cell) : this.carry(cell, inner)));
      const first = values.find((value) => value);
      const settled = !first || (first.level < inner.level && values.every((value) => !value || value === first));
      after.set(cell, settled ? first : this.capture(first.kind));
      if (settled) continue;
      results.push(after.get(cell)!);
      loop.exits.forEach((exit, i) => exit.values.push(values[i] ?? this.graph.constant(0, first)));
    }
    const cells = [...loop.carried];
    this.emit({
      op: 'loop',
      carried: cells.map(([, { capture }]) => capture),
      initial: cells.map(([, { initial }]) => initial),
      region: {
        body: inner.body,
        values: cells.map(([cell, { capture }]) => (!inner.left && inner.values.get(cell)) || capture),
      },
      results,
      level: inner.level,
      span,
      strip,
    });
    after.forEach((value, cell) => this.set(cell, value));
  }

  repeat(count: number, build: (index: Expr) => void): void {
    const { graph } = this;
    if (count === 1) return build(graph.u32(0));
    const counter: Cell = {};
    this.set(counter, graph.u32(0));
    this.loop(() => {
      const index = this.get(counter)!;
      this.leaveIf(graph.with('>=', index, count));
      build(graph.bounded(index, count - 1));
      this.set(counter, graph.with('+', index, 1));
    });
  }

  /** Breaks out of the nearest loop. */
  leave(): void {
    const cells: Values = new Map();
    const values: Expr[] = [];
    let scope = this.scope;
    for (; ; scope = scope.parent!) {
      for (const [cell, value] of scope.values) if (!cells.has(cell)) cells.set(cell, value);
      if (scope.loop) break;
    }
    scope.loop.exits.push({ cells, values });
    this.emit({ op: 'break', values });
    this.scope.left = true;
  }

  leaveIf(condition: Expr): void {
    this.branch(condition, () => this.leave());
  }

  private within(build: (() => void) | undefined, fact: Expr, loop?: Scope['loop']): Scope {
    const parent = this.scope;
    const scope: Scope = {
      parent,
      level: parent.level + 1,
      body: [],
      values: new Map(),
      facts: new Set(),
      loop,
      left: false,
    };
    conjunctsOf(this.graph, fact).forEach((part) => scope.facts.add(part));
    this.scope = scope;
    build?.();
    this.scope = parent;
    return scope;
  }

  /** Only `staying` reaches what follows, so it needs no branch of its own. */
  private exitIf(condition: Expr, leaving: Scope, staying: Scope): void {
    const reject = { body: [], values: [] };
    this.emit({ op: 'if', condition, accept: { body: leaving.body, values: [] }, reject, results: [] });
    staying.body.forEach((statement) => this.emit(statement));
    staying.values.forEach((value, cell) => this.set(cell, value));
    staying.facts.forEach((fact) => this.scope.facts.add(fact));
    this.scope.left = staying.left;
  }

  private lookUp(cell: Cell, start: Scope | undefined): Expr | undefined {
    for (let scope = start; scope; scope = scope.parent) {
      if (scope.values.has(cell)) return scope.values.get(cell);
      if (scope.loop) return this.carry(cell, scope);
    }
    return undefined;
  }

  /** A cell's value at the top of a loop's body. */
  private carry(cell: Cell, { loop, parent, level }: Scope): Expr | undefined {
    const initial = !loop!.carried.has(cell) && this.lookUp(cell, parent);
    if (initial) loop!.carried.set(cell, { capture: this.graph.capture(initial.kind, level), initial });
    return loop!.carried.get(cell)?.capture;
  }

  private isCheap(values: Expr[], firstId: number): boolean {
    const seen = new Set<Expr>();
    const pending = [...values];
    for (let expr = pending.pop(); expr; expr = pending.pop()) {
      if (expr.source === HOST || !expr.args.length || (this.speculate && expr.id < firstId) || seen.has(expr))
        continue;
      const dear = !this.speculate && expr.kind !== 'bool';
      if (dear || expr.op === 'texel' || seen.add(expr).size > SPECULATION) return false;
      pending.push(...expr.args);
    }
    return true;
  }
}

/** Conditions that all hold exactly when `condition` does. */
export function conjunctsOf(graph: Graph, condition: Expr): Expr[] {
  const found = new Set([condition]);
  const parts: Expr[] = [];
  for (const part of found) {
    const inner = part.height > MAX_ANALYSED_HEIGHT ? [] : splitCondition(graph, part);
    inner.forEach((next) => found.add(next));
    if (!inner.length) parts.push(part);
  }
  return parts;
}

function splitCondition(graph: Graph, condition: Expr): readonly Expr[] {
  if (isApply(condition, '&')) return condition.args;
  const negatedOr = isApply(condition, '!') && isApply(condition.args[0], '|');
  return negatedOr ? condition.args[0].args.map((arg) => graph.not(arg)) : [];
}
