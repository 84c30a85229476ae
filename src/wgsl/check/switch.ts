import type { SwitchCase } from '../../ir/nodes.js';
import { scalarType } from '../../ir/types.js';
import { afterSwitch } from '../behaviours.js';
import { fail } from '../fault.js';
import type { Switch } from '../syntax/tree.js';
import { CONST, type Context } from './context.js';
import { value } from './expressions.js';
import { convert, nodeOf, requireStage } from './operands.js';
import { nested, type Targets } from './statements.js';
import { commonKind, concreteKind, INT, isIntegerScalar, kindOf, quote } from './types.js';

export function switchStatement(context: Context, { selector, clauses, span }: Switch, targets: Targets): number {
  const subject = value(context, selector);
  const labels = clauses.map(({ selectors }) =>
    selectors.flatMap((label) => (label ? requireStage(value(context, label), CONST) : [])),
  );
  const kinds = [subject, ...labels.flat()].map(({ type, span: place }) =>
    isIntegerScalar(type) ? kindOf(type)! : fail(`expected an integer, found ${quote(type)}`, place),
  );
  const type = scalarType(concreteKind(commonKind(kinds) ?? kinds.find((kind) => kind !== INT)!));
  const seen = new Set<number | 'default'>();
  let behaviours = 0;
  const cases = clauses.map((clause, i): SwitchCase => {
    const selectors = labels[i].map((label) => Number(convert(context, label, type).values![0]));
    const defaults = clause.selectors.filter((label) => !label).map(() => 'default' as const);
    for (const key of [...selectors, ...defaults]) {
      if (seen.has(key)) fail(`the case '${key}' is repeated`, clause.span);
      seen.add(key);
    }
    const [body, own] = nested(context, clause.body, { ...targets, canBreak: true });
    behaviours |= own;
    return { selectors, isDefault: defaults.length > 0, body };
  });
  if (!seen.has('default')) fail("a switch needs a 'default' case", span);
  context.emit({ op: 'switch', cases }, [nodeOf(convert(context, subject, type))], span);
  return afterSwitch(behaviours);
}
