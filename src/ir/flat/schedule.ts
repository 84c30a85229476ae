import { reachable, type Expr } from './expr.js';
import { operandsOf, regionsOf, type Body, type Region } from './statements.js';

/** Before the statement at `index` of a region, or at its end. */
interface Position {
  readonly region: Region;
  readonly index: number;
  /** Where the region's own statement is. */
  readonly outer?: Position;
  readonly depth: number;
  readonly loops: number;
}

function common(a: Position, b: Position): Position {
  while (a.region !== b.region) [a, b] = a.depth > b.depth ? [a.outer!, b] : [a, b.outer!];
  return a.index < b.index ? a : b;
}

/**
 * Decides where each expression is computed: once, as late as its uses allow, but outside any loop that it can leave.
 * Gives, for each region, the expressions due before each statement and at the end. Those that are `free` need no place.
 */
export function schedule(root: Region, free: (expr: Expr) => boolean): Map<Region, Expr[][]> {
  const needed = new Map<Expr, Position>();
  const leastDepth = new Map<Expr, number>();
  const use = (expr: Expr, position: Position): void =>
    void needed.set(expr, common(needed.get(expr) ?? position, position));

  const visit = (region: Region, outer: Position | undefined, loops: number): void => {
    const depth = outer ? outer.depth + 1 : 0;
    const body: Body = region.body;
    body.forEach((statement, index) => {
      const position = { region, index, outer, depth, loops };
      for (const operand of operandsOf(statement)) use(operand, position);
      if ('results' in statement) for (const result of statement.results) leastDepth.set(result, depth);
      if (statement.op === 'loop') for (const capture of statement.carried) leastDepth.set(capture, depth + 1);
      for (const inner of regionsOf(statement)) visit(inner, position, loops + (statement.op === 'loop' ? 1 : 0));
    });
    for (const value of region.values) use(value, { region, index: body.length, outer, depth, loops });
  };
  visit(root, undefined, 0);

  const exprs = reachable(needed.keys(), (expr) => expr.op === 'capture' || free(expr));
  for (const expr of exprs) leastDepth.set(expr, Math.max(0, ...expr.args.map((arg) => leastDepth.get(arg) ?? 0)));
  for (const expr of [...exprs].reverse()) {
    let best = needed.get(expr)!;
    for (let at = best.outer; at && at.depth >= leastDepth.get(expr)!; at = at.outer)
      if (at.loops < best.loops) best = at;
    needed.set(expr, best);
    for (const arg of expr.args) use(arg, best);
  }

  const due = new Map<Region, Expr[][]>();
  for (const expr of exprs) {
    const { region, index } = needed.get(expr)!;
    if (!due.has(region)) due.set(region, []);
    (due.get(region)![index] ??= []).push(expr);
  }
  return due;
}
