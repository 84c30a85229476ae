// Where invocations share memory or barriers, a unit is a workgroup. Control flow with a barrier inside runs once for
// the workgroup, and each segment between barriers becomes a loop over its gangs.
import { reachable, times, type Expr, type Memory } from '../../../ir/flat/expr.js';
import { asInvocation } from '../../../ir/flat/inputs.js';
import type { Lanes } from '../../../ir/flat/lanes.js';
import {
  statementsIn,
  usesIn,
  type Body,
  type FlatKernel,
  type If,
  type Loop,
  type Region,
  type Statement,
} from '../../../ir/flat/statements.js';
import type { Inputs } from '../inputs.js';
import { Collectives } from './collectives.js';
import { Copier } from './copier.js';
import { when, type Gang } from './gang.js';
import { Homes } from './placer.js';
import type { Scalar } from './scalar.js';
import { Segment, type Departures, type Workgroup } from './segment.js';

/** A value that takes more operations than this is kept, rather than worked out again in each iteration. */
const MOST_RECOMPUTED = 12;

/** A sequence at the level of the workgroup. */
interface Block {
  readonly statements: Statement[];
  readonly loop?: Loop;
  readonly departures?: Departures;
  /** The last segment, if nothing but barriers has followed it. */
  last?: Segment;
  /** Whether a barrier has followed it, so that no more work may join it. */
  sealed?: boolean;
}

/** The point in a box that has an index, with the first axis changing fastest. */
function pointAt(index: Scalar, [width, height]: readonly Scalar[]): Scalar[] {
  const row = index.over(width);
  return [index.apply('%', width), row.apply('%', height), row.over(height)];
}

class Splitter {
  private readonly collectives: Collectives;
  /** Maps what the whole workgroup has in common. */
  private readonly common: Copier;
  /** Each segment, and where it belongs once it is finished. */
  private readonly places = new Map<Segment, { statements: Statement[]; index: number }>();

  constructor(
    kernel: FlatKernel,
    private readonly workgroup: Workgroup,
  ) {
    const { gang } = workgroup;
    this.collectives = new Collectives(kernel);
    this.common = new Copier(gang.graph, workgroup.identify(gang.lane.like(0))[0]);
  }

  split(body: Body): Body {
    const block: Block = { statements: [] };
    this.fill(block, body);
    for (const [segment, { statements, index }] of this.places) statements[index] = segment.finish();
    return block.statements;
  }

  private fill(block: Block, body: Body): void {
    for (const statement of body) {
      if (!this.collectives.isCollective(statement, block.loop)) {
        if (block.sealed) block.last = undefined;
        this.segment(block).add(statement);
        continue;
      }
      this.countDepartures(block);
      if (statement.op === 'barrier') {
        block.sealed = true;
        continue;
      }
      if (statement.op === 'if') block.statements.push(this.branch(block, statement));
      else if (statement.op === 'loop') block.statements.push(this.loop(block, statement));
      else if (statement.op === 'break')
        block.statements.push({ op: 'break', values: this.hand(block, block.loop!.results, statement.values) });
      block.last = undefined;
    }
    this.countDepartures(block);
  }

  /** A sealed segment can still keep values, since that touches no memory that others see. */
  private segment(block: Block): Segment {
    if (block.last) return block.last;
    const { statements } = block;
    block.last = new Segment(this.workgroup, block.departures);
    block.sealed = false;
    this.places.set(block.last, { statements, index: statements.length++ });
    return block.last;
  }

  /** Leaves the loop once all have left it. */
  private countDepartures(block: Block): void {
    const { last, departures, statements, sealed } = block;
    if (!last?.breaks || sealed) return;
    const { gang } = this.workgroup;
    last.signal(departures!.anyStayed, gang.graph.true);
    const stayed = this.listen(block, departures!.anyStayed);
    statements.push(when(gang.graph.not(stayed), [{ op: 'break', values: [] }]));
    statements.push(gang.store(departures!.anyStayed, gang.lane.like(0), 0));
    block.sealed = true;
  }

  /** Reads the bool that a segment has signalled. */
  private listen({ statements }: Block, word: Memory): Expr {
    const { graph } = this.workgroup.gang;
    const heard = graph.capture('u32', 1);
    statements.push({ op: 'load', memory: word, address: [graph.u32(0)], valid: graph.true, results: [heard] });
    return graph.reinterpret(heard, 'bool');
  }

  /** Gives values to captures. Those that differ between invocations go through slots, and the common ones are returned. */
  private hand(block: Block, captures: readonly Expr[], values: readonly Expr[]): Expr[] {
    return captures.flatMap((capture, i) => {
      if (this.collectives.isCommon(capture)) return [this.common.map(values[i])];
      if (values[i] !== capture) this.segment(block).keep(capture, values[i]);
      return [];
    });
  }

  private region(
    { body, values }: Region,
    captures: readonly Expr[],
    { loop, departures }: Omit<Block, 'statements'>,
  ): Region {
    const block: Block = { statements: [], loop, departures };
    this.fill(block, body);
    return { body: block.statements, values: this.hand(block, captures, values) };
  }

  private branch(block: Block, { condition, accept, reject, results }: If): If {
    const { isCommon } = this.collectives;
    const word = !isCommon(condition) && this.workgroup.gang.scratch(1);
    if (word) this.segment(block).signal(word, condition);
    return {
      op: 'if',
      condition: word ? this.listen(block, word) : this.common.map(condition),
      accept: this.region(accept, results, block),
      reject: this.region(reject, results, block),
      results: results.filter(isCommon),
    };
  }

  private loop(block: Block, loop: Loop): Loop {
    const { gang, slots, invocations } = this.workgroup;
    const { isCommon } = this.collectives;
    const { carried, results } = loop;
    const initial = this.hand(block, carried, loop.initial);
    const costly = this.costlyInvariants(loop);
    for (const expr of costly) this.segment(block).keep(expr, expr);
    for (const result of results) if (!isCommon(result)) slots.set(result, gang.scratch(invocations));
    let departures: Departures | undefined;
    if (this.collectives.isRagged(loop)) {
      departures = { results, gone: gang.graph.capture('bool', 1), anyStayed: gang.scratch(1) };
      this.segment(block).keep(departures.gone, gang.graph.false);
      block.statements.push(gang.store(departures.anyStayed, gang.lane.like(0), 0));
    }
    const region = this.region(loop.region, carried, { loop, departures });
    // What follows may run where this loop has not.
    for (const expr of costly) slots.delete(expr);
    return { ...loop, carried: carried.filter(isCommon), initial, region, results: results.filter(isCommon) };
  }

  /** Values that a loop does not change, and that cost more to work out again than to keep. */
  private costlyInvariants({ region, level }: Loop): Expr[] {
    const uses = [...usesIn(region.body), ...region.values];
    const changing = reachable(uses, (expr) => expr.level < level);
    const invariants = new Set([...uses, ...changing.flatMap(({ args }) => args)].filter((expr) => expr.level < level));
    const isFree = (expr: Expr): boolean => this.collectives.isCommon(expr) || this.workgroup.slots.has(expr);
    return [...invariants].filter((expr) => reachable([expr], isFree).length > MOST_RECOMPUTED);
  }
}

/** `lanes` describes the kernel's own code. */
export function overWorkgroups(kernel: FlatKernel, gang: Gang, inputs: Inputs, lanes?: Lanes): Body {
  const { graph, ids, workgroupSize } = kernel;
  const invocations = workgroupSize[0] * workgroupSize[1] * workgroupSize[2];
  const unit = gang.counter();
  const group = pointAt(unit, ids.groupCount.map(gang.scalar)).map(({ expr }) => expr);
  const threads = times(3, (axis) => inputs.leaf(`threads${axis}`, (request) => request.threads[axis]));
  // Only a kernel without barriers can be given a last workgroup that is not full.
  const mayBeCut = !statementsIn(kernel.body).some(({ op }) => op === 'barrier');

  function identify(index: Scalar): [Map<Expr, Expr>, Expr] {
    const known = index.atMost(invocations - 1);
    const local = pointAt(
      known,
      workgroupSize.map((size) => index.like(size)),
    ).map(({ expr }) => expr);
    const replacements = asInvocation(graph, ids, workgroupSize, local, group);
    if (invocations > 1) replacements.set(ids.localIndex, known.expr);
    const tests = mayBeCut ? ids.global.map((id, axis) => graph.apply('<', replacements.get(id)!, threads[axis])) : [];
    return [replacements, graph.all([...tests, invocations % gang.size ? index.below(invocations).expr : graph.true])];
  }

  const homes = new Homes(gang, invocations);
  const workgroup = { gang, homes, invocations, lanes, identify, slots: new Map(), producers: new Map() };
  const body = new Splitter(kernel, workgroup).split(kernel.body);
  return [gang.loop(unit, gang.firstUnit, gang.endUnit, 1, [...homes.clear(), ...body])];
}
