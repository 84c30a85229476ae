// Finds which invocation stores to an address, where the address is a one-to-one function of the ids.
//
// A form is read as a number in mixed radix. An atom is a digit if its coefficient is more than all the smaller terms
// can add up to, and division then recovers it. Recovered quotients and remainders give further forms to read.
import type { Expr } from './expr.js';
import { isPowerOfTwo } from './fold.js';
import type { Atom, Form } from './forms.js';
import type { Ranges } from './ranges.js';

/** Says that `target` lies among the `width` values from `form` upwards. */
export interface Equation {
  readonly form: Form;
  readonly width: number;
  readonly target: Expr;
  /** How many neighbouring targets, from a multiple of this, the caller would like one answer to cover. */
  readonly granule?: number | 'element';
}

export interface Reading {
  /** How many neighbouring targets one answer does cover. */
  readonly granule: number;
  /** How many neighbouring targets one invocation may store to. */
  readonly span: number;
}

export interface Inverse {
  /** The axes that could be recovered. They are right for any target that is stored to, and anything elsewhere. */
  readonly axes: ReadonlyMap<Expr, Expr>;
  /** False for many of the targets that nothing stores to, and never for one that something does. */
  readonly plausible: Expr;
  readonly readings: readonly Reading[];
}

interface Digit {
  readonly atom: Atom;
  readonly step: number;
  /** The atom's value when the digit is zero, and whether it counts down from there. */
  readonly start: number;
  readonly descends: boolean;
  readonly count: number;
}

/** `number` puts a u32 into the result, so that a caller can pass those that change between dispatches as uniforms. */
export function invert(ranges: Ranges, equations: readonly Equation[], number: (value: number) => Expr): Inverse {
  const { graph, atoms, axes } = ranges.domain;
  const known = new Map<Atom, Expr>();
  const checks: Expr[] = [];

  const valueOf = (atom: Atom): Expr | undefined => {
    const [low, high] = ranges.rangeOfAtom(atom);
    return known.get(atom) ?? (low === high ? number(low) : undefined);
  };

  const divide = (value: Expr, step: number): [quotient: Expr, remainder: Expr] => {
    if (step === 1) return [value, graph.u32(0)];
    if (!isPowerOfTwo(step)) return [graph.apply('/', value, number(step)), graph.apply('%', value, number(step))];
    return [graph.apply('>>', value, number(Math.log2(step))), graph.apply('&', value, number(step - 1))];
  };

  const read = ({ form, width, target, granule: wanted = 1 }: Equation): Reading => {
    const { least, digits } = digitsOf(ranges, form);
    const recovered = recoverable(digits, width, (atom) => 'division' in atom || axes.has(atom.expr));
    const span = digits.slice(recovered.length).reduce((sum, { step, count }) => sum + step * (count - 1), width);
    const slackAt = (size: number): number => least - Math.floor(least / size) * size;
    const sizes = wanted === 'element' ? [recovered[recovered.length - 1]?.step ?? 1] : [wanted, wanted / 2];
    const granule =
      sizes.find(
        (size) =>
          size >= 1 && recovered.every(({ step }) => step % size === 0) && fits(recovered, span + slackAt(size)),
      ) ?? 1;
    const slack = slackAt(granule);

    let rest = graph.apply('-', target, number(least - slack));
    for (const { atom, step, start, descends, count } of recovered) {
      const [digit, remainder] = divide(rest, step);
      rest = remainder;
      checks.push(graph.apply('<', digit, number(count)));
      if (!known.has(atom)) known.set(atom, graph.apply(descends ? '-' : '+', number(start), digit));
    }
    const last = recovered[recovered.length - 1];
    if (!last || last.step > Math.max(span, granule)) checks.push(graph.apply('<', rest, number(slack + span)));
    return { granule, span };
  };

  const readings = equations.map(read);
  // A division is made after those in its dividend, so going backwards meets it before them.
  for (const { dividend, divisor, quotient, remainder } of [...atoms.divisions.values()].reverse()) {
    const high = (known.has(quotient) || known.has(remainder) || !isSolved(dividend, known)) && valueOf(quotient);
    if (!high) continue;
    const low = valueOf(remainder);
    const floor = graph.apply('*', high, number(divisor));
    // Without the remainder, the dividend is at most `divisor - 1` below the last value that has this quotient.
    const target = graph.apply('+', floor, low ?? number(divisor - 1));
    if (low || known.has(quotient)) read({ form: dividend, width: low ? 1 : divisor, target });
  }

  const recoveredAxes = [...axes.keys()].flatMap((axis): [Expr, Expr][] => {
    const value = valueOf(atoms.of(axis));
    return value ? [[axis, value]] : [];
  });
  return { axes: new Map(recoveredAxes), plausible: graph.all(checks), readings };
}

function isSolved({ terms }: Form, known: ReadonlyMap<Atom, Expr>): boolean {
  return [...terms.keys()].every((atom) => known.has(atom));
}

/** The form's least value, and its atoms that vary, largest step first. */
function digitsOf(ranges: Ranges, form: Form): { least: number; digits: Digit[] } {
  let least = form.constant;
  const digits: Digit[] = [];
  for (const [atom, coefficient] of form.terms) {
    const [low, high] = ranges.rangeOfAtom(atom);
    const start = coefficient > 0 ? low : high;
    least += coefficient * start;
    if (high > low)
      digits.push({ atom, step: Math.abs(coefficient), start, descends: coefficient < 0, count: high - low + 1 });
  }
  return { least, digits: digits.sort((a, b) => b.step - a.step) };
}

/** The leading digits that division can recover, down to the last one that is of use. */
function recoverable(digits: Digit[], width: number, useful: (atom: Atom) => boolean): Digit[] {
  let below = width;
  let end = digits.length;
  for (let i = digits.length - 1; i >= 0; i--) {
    if (digits[i].step < below) end = i;
    below += digits[i].step * (digits[i].count - 1);
  }
  if (below > 2 ** 32) return [];
  while (end && !useful(digits[end - 1].atom)) end--;
  return digits.slice(0, end);
}

function fits(digits: Digit[], width: number): boolean {
  return recoverable(digits, width, () => true).length === digits.length;
}
