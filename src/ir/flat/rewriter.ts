import type { Emitter } from './emitter.js';
import type { Expr } from './expr.js';
import type { Graph } from './graph.js';
import { prune } from './prune.js';
import type { Body, FlatKernel, If, Location, Loop, Region, Statement } from './statements.js';

/** Copies flat code into an emitter, which simplifies it again. A pass overrides the part that it changes. */
export class Rewriter {
  protected readonly graph: Graph;
  private readonly done = new Map<Expr, Expr>();
  private readonly loops: Loop[] = [];

  constructor(
    readonly emitter: Emitter,
    private readonly replace?: (expr: Expr) => Expr | undefined,
  ) {
    this.graph = emitter.graph;
  }

  /** What stands for an old expression in the new code. */
  readonly map = (expr: Expr): Expr => this.graph.substitute(expr, this.done, this.replace);

  bind(captures: readonly Expr[], values: readonly Expr[]): void {
    captures.forEach((capture, i) => this.done.set(capture, values[i]));
  }

  copy(body: Body): void {
    for (const statement of body) if (!this.emitter.left) this.statement(statement);
  }

  rewrite(kernel: FlatKernel): FlatKernel {
    this.copy(kernel.body);
    return { ...kernel, body: this.emitter.body };
  }

  /** The new region has no dead code. */
  rewriteRegion(region: Region): Region {
    this.copy(prune(region.body, region.values));
    const values = region.values.map(this.map);
    return { body: prune(this.emitter.body, values), values };
  }

  protected statement(statement: Statement): void {
    const { emitter } = this;
    switch (statement.op) {
      case 'if':
        return this.branch(statement);
      case 'loop':
        return this.loop(statement);
      case 'break':
        this.assign(this.loops[this.loops.length - 1].results, statement.values);
        return emitter.leave();
      case 'barrier':
        return emitter.emit(statement);
      case 'load':
        return this.bind(
          statement.results,
          emitter.load(
            this.locate(statement),
            statement.results.map(({ kind }) => kind),
          ),
        );
      case 'store':
        return emitter.emit({ ...statement, ...this.locate(statement), values: statement.values.map(this.map) });
      case 'update': {
        const results = statement.results.map(({ kind }) => emitter.capture(kind));
        emitter.emit({ ...statement, ...this.locate(statement), values: statement.values.map(this.map), results });
        return this.bind(statement.results, results);
      }
    }
  }

  protected locate({ memory, address, valid, atomic }: Location): Location {
    return { memory, address: address.map(this.map), valid: this.emitter.decide(this.map(valid)), atomic };
  }

  protected branch({ condition, accept, reject, results }: If): void {
    const side = (region: Region) => (): void => {
      this.copy(region.body);
      this.assign(results, region.values);
    };
    this.emitter.branch(this.map(condition), side(accept), side(reject));
    this.collect(results);
  }

  /** `repeat` emits what runs the iterations. */
  protected loop(loop: Loop, repeat = (iterate: () => void): void => this.emitter.loop(iterate, loop)): void {
    const { carried, initial, region, results } = loop;
    const changes = carried.map((capture, i) => region.values[i] !== capture);
    const changing = carried.filter((_, i) => changes[i]);
    this.bind(
      carried.filter((_, i) => !changes[i]),
      initial.filter((_, i) => !changes[i]).map(this.map),
    );
    this.assign(
      changing,
      initial.filter((_, i) => changes[i]),
    );
    this.loops.push(loop);
    repeat(() => {
      this.collect(changing);
      this.iteration(loop);
      this.assign(
        changing,
        region.values.filter((_, i) => changes[i]),
      );
    });
    this.loops.pop();
    this.collect(results);
    for (const capture of changing) this.emitter.forget(capture);
  }

  protected iteration(loop: Loop): void {
    this.copy(loop.region.body);
  }

  /** Each old capture serves as the cell that carries its value through the new control flow. */
  private assign(captures: readonly Expr[], values: readonly Expr[]): void {
    const { emitter } = this;
    if (emitter.left) return;
    values
      .map(this.map)
      .forEach((value, i) => emitter.set(captures[i], value.kind === 'bool' ? emitter.decide(value) : value));
  }

  private collect(captures: readonly Expr[]): void {
    this.bind(
      captures,
      captures.map((capture) => this.emitter.get(capture) ?? this.graph.constant(0, capture)),
    );
    for (const capture of captures) this.emitter.forget(capture);
  }
}
