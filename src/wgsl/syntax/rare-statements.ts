// The syntax of `switch`, `continuing` and `const_assert`, which most kernels do without.
import type { Span } from '../../ir/errors.js';
import type { StatementParser } from './statement-parser.js';
import type { Assertion, Clause, Continuing, Expression, Switch } from './tree.js';

function readClause(parser: StatementParser): Clause {
  const start = parser.token;
  const selectors: (Expression | undefined)[] = [];
  if (parser.accept('default')) selectors.push(undefined);
  else {
    parser.expect('case');
    do selectors.push(parser.accept('default') ? undefined : parser.expression());
    while (parser.accept(',') && !parser.at(':') && !parser.at('{') && !parser.at('@'));
  }
  const span = parser.since(start);
  parser.accept(':');
  return { selectors, span, body: parser.block() };
}

/** Reads what follows the word `switch`. */
export function readSwitch(parser: StatementParser, span: Span): Switch {
  const selector = parser.expression();
  const clauses: Clause[] = [];
  parser.openBrace();
  while (!parser.accept('}')) clauses.push(readClause(parser));
  return { kind: 'switch', selector, clauses, span };
}

/** Reads what follows the word `continuing`. */
export function readContinuing(parser: StatementParser): Continuing {
  let breakIf: Expression | undefined;
  function readBreakIf(): Expression | undefined {
    if (parser.tokens[parser.position + 1]?.text === 'if' && parser.accept('break')) {
      parser.next();
      breakIf = parser.expression();
      parser.expect(';');
    }
    return breakIf;
  }
  const body = parser.scoped(() => parser.braced(readBreakIf));
  return { body, breakIf };
}

export function readAssertion(parser: StatementParser): Assertion {
  const start = parser.next();
  return { kind: 'const_assert', condition: parser.expression(), span: parser.since(start) };
}
