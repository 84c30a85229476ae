// How values differ among four invocations that run in step, the lanes, and where their control flow parts.
import { constantOf, HOST, reachable, type Expr } from './expr.js';
import { breaksIn, operandsOf, type Body, type If, type Loop, type Region } from './statements.js';

export const LANE_COUNT = 4;

/** Lane `i` holds the first lane's value plus `i * stride`, modulo 2^32. Only an integer's stride can be other than 0. */
export interface Spread {
  readonly stride: number;
  /** A power of two that divides the first lane's value. */
  readonly alignment: number;
}

const UNIFORM: Spread = { stride: 0, alignment: 1 };
const MAX_ALIGNMENT = 2 ** 16;
/** A round can settle as little as one loop variable, so past this many they are all taken to vary. */
const MOST_ROUNDS = 16;

function spread(stride: number, alignment: number): Spread {
  return { stride: stride | 0, alignment: Math.min(alignment, MAX_ALIGNMENT) };
}

function meet(a: Spread | undefined, b: Spread | undefined): Spread | undefined {
  return a && b && a.stride === b.stride ? spread(a.stride, Math.min(a.alignment, b.alignment)) : undefined;
}

/** Whether no multiple of `boundary` lies between the lanes of a value. */
function staysWithin({ stride, alignment }: Spread, boundary: Spread, count: number): boolean {
  return !boundary.stride && stride > 0 && (count - 1) * stride < Math.min(alignment, boundary.alignment);
}

function spreadOfIntegers(
  expr: Extract<Expr, { op: 'apply' }>,
  a: Spread,
  b: Spread,
  count: number,
): Spread | undefined {
  const [left, right] = expr.args;
  const constant = right && constantOf(right);
  const divides = left.kind === 'u32' && !!constant;
  switch (expr.primitive) {
    case 'asI32':
    case 'asU32':
      return a;
    case '+':
    case '-':
      return spread(a.stride + (expr.primitive === '+' ? b.stride : -b.stride), Math.min(a.alignment, b.alignment));
    case '*':
      if (constant === undefined && (a.stride || b.stride)) return undefined;
      return spread(Math.imul(a.stride, constant ?? 0), a.alignment * b.alignment);
    case '/':
      return divides && staysWithin(a, b, count) ? UNIFORM : undefined;
    case '%':
      return divides && (!a.stride || staysWithin(a, b, count))
        ? spread(a.stride, Math.min(a.alignment, b.alignment))
        : undefined;
    case '<':
      return staysWithin(a, b, count) ? UNIFORM : undefined;
    default:
      return undefined;
  }
}

/**
 * What it says holds among the lanes that reach a value's definition. So a loop that lanes leave at different times may
 * still have a uniform counter, but its results vary.
 */
export class Lanes {
  private readonly captures = new Map<Expr, Spread | undefined>();
  private readonly derived = new Map<Expr, Spread | undefined>();
  private readonly divergent = new Set<If | Loop>();
  private rounds = 0;
  private changed = false;

  /** A leaf that `leaves` lacks is uniform if it is the host's, and otherwise varies. */
  constructor(
    body: Body,
    private readonly leaves: ReadonlyMap<Expr, Spread | undefined>,
    readonly count = LANE_COUNT,
  ) {
    do {
      this.changed = false;
      this.derived.clear();
      this.visit(body);
      this.rounds++;
    } while (this.changed);
  }

  /** Undefined for a value that varies in no known way. */
  spreadOf(root: Expr): Spread | undefined {
    const { derived } = this;
    for (const expr of reachable([root], (part) => derived.has(part))) derived.set(expr, this.derive(expr));
    return derived.get(root);
  }

  isUniform(expr: Expr): boolean {
    return this.spreadOf(expr)?.stride === 0;
  }

  /** Whether lanes may take different sides of an `if`, or leave a loop at different `break`s or times. */
  diverges(statement: If | Loop): boolean {
    return this.divergent.has(statement);
  }

  private derive(expr: Expr): Spread | undefined {
    if (expr.op === 'constant')
      return expr.kind === 'f32' ? UNIFORM : spread(0, (expr.value & -expr.value) >>> 0 || Infinity);
    if (expr.op === 'capture') return this.captures.get(expr);
    if (expr.op === 'leaf') return this.leaves.has(expr) || expr.source !== HOST ? this.leaves.get(expr) : UNIFORM;
    const args = expr.args.map((arg) => this.derived.get(arg));
    if (!args.every((arg) => !!arg)) return undefined;
    if (expr.op === 'bounded') return args[0];
    const uniform = args.every(({ stride }) => !stride) ? UNIFORM : undefined;
    if (expr.op !== 'apply' || !/^[iu]/.test(expr.args[0].kind)) return uniform;
    if (expr.primitive === 'select') return args[2].stride ? undefined : meet(args[0], args[1]);
    return spreadOfIntegers(expr, args[0], args[1], this.count) ?? uniform;
  }

  /** What is known of a capture only ever shrinks, so the rounds end. */
  private learn(capture: Expr, ...sources: (Spread | undefined)[]): void {
    const known = this.captures.has(capture);
    const old = this.captures.get(capture);
    const next = this.rounds < MOST_ROUNDS ? [...sources, ...(known ? [old] : [])].reduce(meet) : undefined;
    this.changed ||= known && next?.alignment !== old?.alignment;
    this.captures.set(capture, next);
  }

  private merge(results: readonly Expr[], ways: readonly Pick<Region, 'values'>[], together: boolean): void {
    results.forEach((result, i) =>
      this.learn(
        result,
        ...(together && ways.length ? ways.map(({ values }) => this.spreadOf(values[i])) : [undefined]),
      ),
    );
  }

  /** `parted` says that only some of the lanes in `loop` may be here. */
  private visit(body: Body, loop?: Loop, parted = false): void {
    for (const statement of body) {
      switch (statement.op) {
        case 'if': {
          const parts = !this.isUniform(statement.condition);
          if (parts) this.divergent.add(statement);
          const sides = [statement.accept, statement.reject];
          for (const side of sides) this.visit(side.body, loop, parted || parts);
          this.merge(statement.results, sides, !parts);
          break;
        }
        case 'loop':
          this.merge(statement.carried, [{ values: statement.initial }], true);
          this.visit(statement.region.body, statement);
          this.merge(statement.carried, [statement.region], true);
          this.merge(statement.results, breaksIn(statement.region.body), !this.diverges(statement));
          break;
        case 'break':
          if (parted) this.divergent.add(loop!);
          break;
        case 'load':
        case 'update': {
          const shared = statement.op === 'load' && statement.memory.space !== 'local';
          const same = shared && operandsOf(statement).every((operand) => this.isUniform(operand));
          for (const result of statement.results) this.learn(result, same ? UNIFORM : undefined);
        }
      }
    }
  }
}
