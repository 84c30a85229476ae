// Integers as sums of multiples of simpler ones, the atoms.
import type { Expr } from './expr.js';

/** Least and greatest, both included. */
export type Interval = readonly [number, number];

/** A value that is not looked into, or the rounded-down quotient or the remainder of a form. */
export type Atom =
  | { readonly index: number; readonly expr: Expr }
  | { readonly index: number; readonly division: Division; readonly isQuotient: boolean };

export interface Division {
  readonly dividend: Form;
  readonly divisor: number;
  quotient: Atom;
  remainder: Atom;
}

export interface Form {
  readonly constant: number;
  readonly terms: ReadonlyMap<Atom, number>;
}

export function constantForm(constant: number): Form {
  return { constant, terms: new Map() };
}

export function atomForm(atom: Atom): Form {
  return { constant: 0, terms: new Map([[atom, 1]]) };
}

/** `a + factor * b`. A quotient and remainder that add up to their dividend become it again. */
export function addForms(a: Form, b: Form, factor = 1): Form {
  const terms = new Map(a.terms);
  for (const [atom, coefficient] of b.terms) {
    const sum = (terms.get(atom) ?? 0) + coefficient * factor;
    if (sum) terms.set(atom, sum);
    else terms.delete(atom);
  }
  const sum = { constant: a.constant + b.constant * factor, terms };
  for (const [atom, coefficient] of terms) {
    if (!('division' in atom) || atom.isQuotient) continue;
    const { quotient, dividend, divisor } = atom.division;
    if (terms.get(quotient) !== coefficient * divisor) continue;
    terms.delete(atom);
    terms.delete(quotient);
    return addForms(sum, dividend, coefficient);
  }
  return sum;
}

export function scaleForm(form: Form, factor: number): Form {
  return addForms(constantForm(0), form, factor);
}

/** Equal for forms that differ only in their constant. */
export function keyOf({ terms }: Form): string {
  return [...terms]
    .sort(([a], [b]) => a.index - b.index)
    .map(([atom, coefficient]) => `${coefficient}*${atom.index}`)
    .join();
}

/** Gives equal atoms the same identity. */
export class Atoms {
  private readonly opaque = new Map<Expr, Atom>();
  readonly divisions = new Map<string, Division>();
  private count = 0;

  of(expr: Expr): Atom {
    if (!this.opaque.has(expr)) this.opaque.set(expr, { index: this.count++, expr });
    return this.opaque.get(expr)!;
  }

  divide(dividend: Form, divisor: number): Division {
    const key = `${keyOf(dividend)}+${dividend.constant}/${divisor}`;
    if (!this.divisions.has(key)) {
      const division = { dividend, divisor } as Division;
      division.quotient = { index: this.count++, division, isQuotient: true };
      division.remainder = { index: this.count++, division, isQuotient: false };
      this.divisions.set(key, division);
    }
    return this.divisions.get(key)!;
  }
}
