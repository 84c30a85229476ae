import { typeName } from '../../ir/types.js';
import { fail, failArgument, Fault, type Wording } from '../fault.js';
import { attributeOf, type Declaration, type Variable } from '../syntax/tree.js';
import { fits, scalarOf } from './arithmetic.js';
import { OVERRIDE, type Context, type Operand } from './context.js';
import { requireStage } from './operands.js';
import { isInteger, quote } from './types.js';
import { attributeNumber, typeAndInitial } from './variables.js';

export type Constants = Readonly<Record<string, number | boolean | undefined>>;

const MAX_ID = 65535;

function listOverrides(declarations: ReadonlyMap<string, Declaration>): Wording {
  return [...declarations.values()].flatMap(({ kind, name }) => (kind === 'override' ? name : [])).join(', ');
}

/** Gives each `override` its value: the caller's, or else its own. */
export class Overrides {
  /** The first thing wrong with the caller's values. It waits, since errors in the source come first. */
  private problem?: Fault;
  private readonly given: Map<string, unknown>;
  private readonly ids = new Set<string>();

  constructor(constants: Constants) {
    this.given = new Map(Object.entries(constants).filter(([, value]) => value !== undefined));
  }

  /** Whether the values so far are real, and not stand-ins. */
  get areKnown(): boolean {
    return !this.problem;
  }

  declare(context: Context, variable: Variable, isUsed: boolean): Operand {
    const { name, span } = variable;
    const idAttribute = attributeOf(variable, 'id');
    const keys = [name];
    if (idAttribute) {
      const number = attributeNumber(context, idAttribute, 0);
      if (number > MAX_ID) fail(`'@id' must be at most ${MAX_ID}`, idAttribute.args[0].span);
      const id = String(number);
      if (this.ids.has(id)) fail(`'@id(${id})' is already in use`, idAttribute.span);
      this.ids.add(id);
      keys.push(id);
    }
    const supplied = keys.filter((key) => this.given.has(key)).map((key) => this.given.get(key));
    if (supplied.length) context.evaluatesBefore = OVERRIDE;
    const { type, initial } = typeAndInitial(context, variable);
    if (type.form !== 'scalar') fail(`an override must be a scalar, not ${quote(type)}`, span);
    if (initial) requireStage(initial, OVERRIDE);

    const reject = (message: Wording): void => {
      this.problem ??= new Fault(`the override '${name}' ${message}`, span, 'argument');
    };
    let values = initial?.values ?? [1];
    if (supplied.length) {
      const value = typeof supplied[0] === 'boolean' ? Number(supplied[0]) : supplied[0];
      const { kind } = type;
      if (supplied.length > 1) reject('is given both by name and by id');
      else if (typeof value !== 'number') reject('must be given a number or a boolean');
      else if (
        kind === 'bool' ? value !== value : !fits(value, kind) || (isInteger(kind) && !Number.isInteger(value))
      ) {
        reject(`has type '${typeName(type)}', which cannot hold ${value}`);
      } else values = [kind === 'bool' ? +(value !== 0) : scalarOf(value, kind)];
    } else if (!initial && isUsed) reject("needs a value in 'constants'");
    return { type, stage: OVERRIDE, span, values };
  }

  /** Throws if the caller gave a bad value, left one out, or named an override that is not there. */
  finish(declarations: ReadonlyMap<string, Declaration>): void {
    for (const key of this.given.keys()) {
      if (this.ids.has(key) || declarations.get(key)?.kind === 'override') continue;
      failArgument(`'${key}' is not an override; the module has ${listOverrides(declarations) || 'none'}`);
    }
    if (this.problem) throw this.problem;
  }
}
