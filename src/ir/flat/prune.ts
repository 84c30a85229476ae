import type { Expr, Memory } from './expr.js';
import {
  breaksIn,
  isSharedWrite,
  operandsOf,
  regionsOf,
  type Body,
  type Loop,
  type Region,
  type Statement,
} from './statements.js';

/**
 * Drops the statements and captures that neither `outputs` nor any visible write depends on.
 * A loop that nothing needs goes too, whether or not it would end.
 */
export function prune(body: Body, outputs: readonly Expr[] = []): Body {
  const live = findLive(body, outputs);
  const keep = (values: readonly Expr[], captures: readonly Expr[]): Expr[] =>
    values.filter((_, i) => live.has(captures[i]));

  const filter = (statements: Body, loop?: Loop): Body =>
    statements
      .filter((statement) => live.has(statement))
      .map((statement): Statement => {
        const region = ({ body, values }: Region, captures: readonly Expr[], around?: Loop): Region => ({
          body: filter(body, around),
          values: keep(values, captures),
        });
        switch (statement.op) {
          case 'if': {
            const { results } = statement;
            const [accept, reject] = regionsOf(statement).map((side) => region(side, results, loop));
            return { ...statement, accept, reject, results: keep(results, results) };
          }
          case 'loop': {
            const { carried, initial, results } = statement;
            const captures = { carried: keep(carried, carried), results: keep(results, results) };
            return {
              ...statement,
              ...captures,
              initial: keep(initial, carried),
              region: region(statement.region, carried, statement),
            };
          }
          case 'break':
            return { op: 'break', values: keep(statement.values, loop!.results) };
          case 'update':
            return { ...statement, results: keep(statement.results, statement.results) };
          default:
            return statement;
        }
      });
  return filter(body);
}

type Item = Expr | Statement | Memory;

function findLive(body: Body, outputs: readonly Expr[]): Set<Item> {
  const needs = new Map<Item, Item[]>();
  const need = (item: Item, ...needed: (Item | undefined)[]): void => {
    if (!needs.has(item)) needs.set(item, []);
    for (const other of needed) if (other) needs.get(item)!.push(other);
  };
  const live = new Set<Item>(outputs);

  const visit = (statements: Body, parent?: Statement): void => {
    for (const statement of statements) {
      need(statement, parent);
      if (statement.op === 'loop') {
        const exits = breaksIn(statement.region.body);
        need(statement, ...exits);
        statement.carried.forEach((capture, i) =>
          need(capture, statement, statement.initial[i], statement.region.values[i]),
        );
        statement.results.forEach((result, i) => need(result, statement, ...exits.map(({ values }) => values[i])));
      } else if (statement.op !== 'break') {
        need(statement, ...operandsOf(statement));
        if ('results' in statement) {
          statement.results.forEach((result, i) =>
            need(result, statement, ...regionsOf(statement).map(({ values }) => values[i])),
          );
        }
      }
      // Writes to the kernel's own memory matter only if something reads it.
      if (statement.op === 'load' || statement.op === 'update')
        statement.results.forEach((result) => need(result, statement.memory));
      if (statement.op === 'store' || statement.op === 'update') need(statement.memory, statement);
      if (statement.op === 'barrier' || (isSharedWrite(statement) && statement.memory.space !== 'workgroup'))
        live.add(statement);
      for (const region of regionsOf(statement)) visit(region.body, statement);
    }
  };
  visit(body);

  for (const item of live) {
    if ('args' in item) item.args.forEach((arg) => live.add(arg));
    needs.get(item)?.forEach((other) => live.add(other));
  }
  return live;
}
