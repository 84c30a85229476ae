import { conjunctsOf } from './emitter.js';
import { constantOf, isApply, MAX_ANALYSED_HEIGHT, type Expr } from './expr.js';
import { isPowerOfTwo } from './fold.js';
import {
  addForms,
  atomForm,
  Atoms,
  constantForm,
  keyOf,
  scaleForm,
  type Atom,
  type Form,
  type Interval,
} from './forms.js';
import type { Graph } from './graph.js';

const WRAP = 2 ** 32;
const SIGN = 2 ** 31;
/** Halves of integers below this are exact in f32. */
const EXACT_FLOAT = 2 ** 23;
/** Keeps every sum of products exact in a double. */
const MAX_MAGNITUDE = 2 ** 50;

/** What one analysis is about. */
export interface Domain {
  readonly graph: Graph;
  readonly atoms: Atoms;
  /** The unknowns, with the values that each takes. */
  readonly axes: ReadonlyMap<Expr, Interval>;
  /** The value of an expression that is the same for every invocation, if it is known. */
  readonly valueOf: (expr: Expr) => number | undefined;
}

export function makeDomain(graph: Graph, axes: Domain['axes'], valueOf: Domain['valueOf'] = constantOf): Domain {
  return { graph, atoms: new Atoms(), axes, valueOf };
}

/** Reasons about integers as forms, under conditions that are assumed to hold. */
export class Ranges {
  private readonly forms = new Map<Expr, Form | undefined>();
  /** By `keyOf`, so without the constant. */
  private readonly bounds = new Map<string, Interval>();

  constructor(readonly domain: Domain) {}

  /** What holds under either of two sets of assumptions. */
  union(other: Ranges): Ranges {
    const both = new Ranges(this.domain);
    for (const [key, [low, high]] of this.bounds) {
      const theirs = other.bounds.get(key);
      if (theirs) both.bounds.set(key, [Math.min(low, theirs[0]), Math.max(high, theirs[1])]);
    }
    return both;
  }

  /** Gives false if the condition cannot hold. */
  assume(condition: Expr): boolean {
    return conjunctsOf(this.domain.graph, condition).every((part) => this.truthOf(part) ?? this.narrowBy(part));
  }

  /** Undefined where it may go either way. */
  truthOf(condition: Expr, reach = 8): boolean | undefined {
    const known = this.domain.valueOf(condition);
    if (known !== undefined) return known !== 0;
    if (condition.op !== 'apply' || !reach || condition.args[0].kind === 'f32') return undefined;
    const { primitive, args } = condition;
    if (args[0].kind === 'bool') {
      const [a, b] = args.map((arg) => this.truthOf(arg, reach - 1));
      if (primitive === '!') return a === undefined ? a : !a;
      const decisive = primitive === '|';
      if (!decisive && primitive !== '&') return undefined;
      return a === decisive || b === decisive ? decisive : a === b ? a : undefined;
    }
    if (primitive !== '<' && primitive !== '==') return undefined;
    const [low, high] = this.rangeOf(addForms(this.exact(args[0]), this.exact(args[1]), -1));
    if (primitive === '<') return high < 0 ? true : low >= 0 ? false : undefined;
    return low > 0 || high < 0 ? false : low === high ? true : undefined;
  }

  /** Whether a comparison's sides vary so little that moving one of them must soon decide it. */
  isNarrow(condition: Expr): boolean {
    const test = isApply(condition, '!') ? condition.args[0] : condition;
    if (!isApply(test, '<') || test.args[0].kind === 'f32') return false;
    const [low, high] = this.rangeOf(addForms(this.exact(test.args[0]), this.exact(test.args[1]), -1));
    return high - low < SIGN / 2;
  }

  valuesOf(integer: Expr): Interval {
    return this.rangeOf(this.exact(integer));
  }

  rangeOf(form: Form): Interval {
    let [low, high] = [0, 0];
    for (const [atom, coefficient] of form.terms) {
      const ends = this.rangeOfAtom(atom);
      low += coefficient * ends[coefficient > 0 ? 0 : 1];
      high += coefficient * ends[coefficient > 0 ? 1 : 0];
    }
    const bound = form.terms.size > 1 && this.bounds.get(keyOf(form));
    if (bound) [low, high] = [Math.max(low, bound[0]), Math.min(high, bound[1])];
    return [low + form.constant, high + form.constant];
  }

  rangeOfAtom(atom: Atom): Interval {
    const [low, high] = this.naturalRange(atom);
    const bound = this.bounds.get(`1*${atom.index}`);
    return bound ? [Math.max(low, bound[0]), Math.min(high, bound[1])] : [low, high];
  }

  /** A form that equals an integer wherever that lies in [0, 2^31), and is negative elsewhere. */
  indexForm(expr: Expr): Form | undefined {
    return this.within(this.formOf(expr), -SIGN);
  }

  private naturalRange(atom: Atom): Interval {
    if ('expr' in atom) {
      const { expr } = atom;
      return (
        this.domain.axes.get(expr) ?? (expr.kind === 'i32' && expr.max >= SIGN ? [-SIGN, SIGN - 1] : [0, expr.max])
      );
    }
    const { dividend, divisor } = atom.division;
    const [low, high] = this.rangeOf(dividend);
    const [first, last] = [Math.floor(low / divisor), Math.floor(high / divisor)];
    if (atom.isQuotient) return [first, last];
    return first === last ? [low - first * divisor, high - first * divisor] : [0, divisor - 1];
  }

  private narrowBy(condition: Expr): boolean {
    const holds = !isApply(condition, '!');
    const test = holds ? condition : condition.args[0];
    if (test.op !== 'apply' || !/^[iu]32/.test(test.args[0].kind)) return true;
    const [a, b] = test.args;
    const difference = addForms(this.exact(a), this.exact(b), -1);
    if (test.primitive === '==') return !holds || this.narrow(difference, 0, 0);
    if (test.primitive !== '<') return true;
    if (!holds) return this.narrow(difference, 0, Infinity);
    // An unsigned index that went below zero has wrapped to more than any length.
    const limit = a.kind === 'u32' && this.rangeOf(this.exact(b))[1];
    const index = limit !== false && limit <= SIGN && this.indexForm(a);
    return (!index || this.narrow(index, 0, limit - 1)) && this.narrow(difference, -Infinity, -1);
  }

  private narrow(form: Form, low: number, high: number): boolean {
    this.forms.clear();
    if (!this.restrict(form, low, high) || !this.restrict(scaleForm(form, -1), -high, -low)) return false;
    // The second round passes on what the first has learnt about the larger terms.
    return [...form.terms, ...form.terms].every(([atom, coefficient]) => {
      const terms = new Map(form.terms);
      terms.delete(atom);
      const [least, most] = this.rangeOf({ constant: form.constant, terms });
      const ends = [(low - most) / coefficient, (high - least) / coefficient];
      return this.restrict(atomForm(atom), Math.ceil(Math.min(...ends)), Math.floor(Math.max(...ends)));
    });
  }

  private restrict(form: Form, low: number, high: number): boolean {
    const [least, most] = this.rangeOf(form);
    const bound: Interval = [Math.max(least, low) - form.constant, Math.min(most, high) - form.constant];
    this.bounds.set(keyOf(form), bound);
    return bound[0] <= bound[1];
  }

  /** A form that equals the integer outright, not just modulo 2^32. */
  private exact(expr: Expr): Form {
    return this.within(this.formOf(expr), expr.kind === 'i32' ? -SIGN : 0) ?? atomForm(this.domain.atoms.of(expr));
  }

  /** The form moved by a multiple of 2^32 into the 2^32 values from `least`, if all of it fits. */
  private within(form: Form, least: number): Form | undefined {
    const [low, high] = this.rangeOf(form);
    const shift = Math.floor((low - least) / WRAP) * WRAP;
    return high - shift < least + WRAP ? { ...form, constant: form.constant - shift } : undefined;
  }

  /** A form that equals the integer modulo 2^32. */
  private formOf(expr: Expr): Form {
    return this.analyse(expr) ?? atomForm(this.domain.atoms.of(expr));
  }

  /** For a float, the form equals it outright, and its constant may have a half. */
  private analyse(expr: Expr): Form | undefined {
    if (this.forms.has(expr)) return this.forms.get(expr);
    // The device may round float arithmetic in its own way, so only what it is handed counts as known.
    const known = expr.kind === 'f32' && expr.op === 'apply' ? undefined : this.domain.valueOf(expr);
    let form = known === undefined ? this.expand(expr) : constantForm(expr.kind === 'f32' ? known : known | 0);
    if (form) {
      const [low, high] = this.rangeOf(form);
      const limit = expr.kind === 'f32' ? EXACT_FLOAT : MAX_MAGNITUDE;
      const whole =
        Number.isInteger(form.constant * 2) &&
        [...form.terms.values()].every((c) => Number.isInteger(c) && Math.abs(c) < WRAP);
      if (!whole || !(Math.max(-low, high, Math.abs(form.constant)) < limit)) form = undefined;
    }
    this.forms.set(expr, form);
    return form;
  }

  private expand(expr: Expr): Form | undefined {
    if (expr.op === 'bounded') return this.formOf(expr.args[0]);
    if (expr.op !== 'apply' || expr.height > MAX_ANALYSED_HEIGHT || expr.args[0].kind === 'bool') return undefined;
    const [a, b, condition] = expr.args;
    const float = a.kind === 'f32';
    const operand = (arg: Expr): Form | undefined => (float ? this.analyse(arg) : this.formOf(arg));
    const [x, y] = [operand(a), b && b.kind === a.kind ? operand(b) : undefined];
    if (!x) return undefined;
    switch (expr.primitive) {
      case '+':
      case '-':
        return y && addForms(x, y, expr.primitive === '+' ? 1 : -1);
      case 'negate':
        return scaleForm(x, -1);
      case '*':
        if (!y || (x.terms.size && y.terms.size)) return undefined;
        return x.terms.size ? scaleForm(x, y.constant) : scaleForm(y, x.constant);
      case 'select': {
        const truth = this.truthOf(condition);
        return truth === undefined ? undefined : truth ? y : x;
      }
      case 'toF32':
        return this.exact(a);
      case 'floor':
        return { ...x, constant: Math.floor(x.constant) };
      case 'trunc':
      case 'toI32':
      case 'toU32': {
        const plain = this.rangeOf(x)[0] >= 0 || (Number.isInteger(x.constant) && expr.primitive !== 'toU32');
        return plain ? { ...x, constant: Math.floor(x.constant) } : undefined;
      }
      default:
        return float ? undefined : this.expandInteger(expr, expr.primitive, x);
    }
  }

  private expandInteger({ args: [a, b] }: Expr, primitive: string, x: Form): Form | undefined {
    if (primitive === 'asI32' || primitive === 'asU32') return x;
    if (!b) return undefined;
    const [left, right] = [this.exact(a), this.exact(b)];
    const count = right.terms.size ? NaN : right.constant;
    switch (primitive) {
      case '<<':
        return right.terms.size ? undefined : scaleForm(x, 2 ** (count & 31));
      case '>>':
        return right.terms.size ? undefined : this.divide(left, 2 ** (count & 31))[0];
      case '&': {
        const [value, mask] = left.terms.size ? [left, right] : [right, left];
        return !mask.terms.size && isPowerOfTwo(mask.constant + 1)
          ? this.divide(value, mask.constant + 1)[1]
          : undefined;
      }
      case '/':
      case '%':
        return count > 0 && this.rangeOf(left)[0] >= 0
          ? this.divide(left, count)[primitive === '/' ? 0 : 1]
          : undefined;
      case '|':
      case '^':
        return this.isBelowBitsOf(left, right) || this.isBelowBitsOf(right, left) ? addForms(left, right) : undefined;
      case 'min':
      case 'max': {
        const [low, high] = this.rangeOf(addForms(left, right, -1));
        if (low < 0 && high > 0) return undefined;
        return high <= 0 === (primitive === 'min') ? left : right;
      }
      default:
        return undefined;
    }
  }

  private isBelowBitsOf(small: Form, large: Form): boolean {
    const [low, high] = this.rangeOf(small);
    const unit = 2 ** (32 - Math.clz32(high));
    return low >= 0 && [large.constant, ...large.terms.values()].every((part) => part % unit === 0);
  }

  /** The rounded-down quotient and the remainder. */
  private divide(form: Form, divisor: number): [Form, Form] {
    const entries = [...form.terms];
    const whole = Math.floor(form.constant / divisor);
    const rest = { constant: form.constant - whole * divisor, terms: new Map(entries.filter(([, c]) => c % divisor)) };
    const multiples = new Map(
      entries.flatMap(([atom, c]): [Atom, number][] => (c % divisor ? [] : [[atom, c / divisor]])),
    );
    const [first, last] = this.rangeOf(rest).map((end) => Math.floor(end / divisor));
    if (first === last)
      return [
        { constant: whole + first, terms: multiples },
        { ...rest, constant: rest.constant - first * divisor },
      ];
    const { quotient, remainder } = this.domain.atoms.divide(rest, divisor);
    return [addForms({ constant: whole, terms: multiples }, atomForm(quotient)), atomForm(remainder)];
  }
}
