import type { Span } from '../../ir/errors.js';
import { fail, IS_WHOLE, type Wording } from '../fault.js';
import { checkLimit, MAX_EXPRESSION_DEPTH } from '../limits.js';
import type { GetPart } from '../parts.js';
import type { Token } from './tokens.js';
import type { Chain, Expression, Name, Word } from './tree.js';
import { isKeyword, isTaken } from './words.js';

/** From the loosest binding to the tightest. */
const OPERATORS = [
  ['||', '&&'],
  ['&', '|', '^'],
  ['<', '>', '<=', '>=', '==', '!='],
  ['<<', '>>'],
  ['+', '-'],
  ['*', '/', '%'],
];
const LOGICAL = 0;
const BITWISE = 1;
const RELATIONAL = 2;
const SHIFT = 3;
const ADDITIVE = 4;
const PREFIXES = ['-', '!', '~', '*', '&'];

/** WGSL has only a partial order of precedence: other pairs of operators need parentheses. */
function canNest(outer: number, inner: number): boolean {
  return inner > outer && inner !== BITWISE && outer !== BITWISE && outer !== SHIFT;
}

function rejectMixing(earlier: Wording, later: Token): never {
  fail(`mixing '${earlier}' and '${later.text}' needs parentheses`, later);
}

/** Reads tokens, names and expressions, and keeps track of which names are in scope. */
export class ExpressionParser {
  token: Token;
  /** Where the names that are not local are gathered. */
  protected references: Name[] = [];
  /** The innermost is last. */
  protected readonly scopes: Map<string, Word>[] = [];
  position = 0;
  private expressionDepth = 0;

  constructor(
    readonly tokens: readonly Token[],
    protected readonly part: GetPart,
  ) {
    this.token = tokens[0];
  }

  next(): Token {
    const { token } = this;
    this.token = this.tokens[++this.position];
    return token;
  }

  at(text: string): boolean {
    return this.token.text === text;
  }

  accept(text: string): boolean {
    return this.at(text) && !!this.next();
  }

  expect(text: string): void {
    if (!this.accept(text)) this.expected(`'${text}'`);
  }

  expected(what: Wording): never {
    const { text } = this.token;
    fail(`expected ${what}, found ${text ? `'${text}'` : 'the end of the source'}`, this.token);
  }

  /** From the start of a token to the end of the last one read. */
  since({ start }: Span): Span {
    return { start, end: this.tokens[this.position - 1].end };
  }

  /** Any word, keywords included. */
  word(): Word {
    if (this.token.kind !== 'word') this.expected('a name');
    const token = this.next();
    return { name: token.text, span: this.since(token) };
  }

  identifier(): Word {
    const { text } = this.token;
    if (!isTaken(text)) return this.word();
    if (IS_WHOLE && isKeyword(text)) this.expected('a name');
    fail(`'${text}' is a reserved word`, this.token);
  }

  /** Reads items separated by commas, and the token that closes them. */
  list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.at(close)) {
      items.push(item());
      if (!this.accept(',')) break;
    }
    this.expect(close);
    return items;
  }

  template(): Expression[] | undefined {
    if (this.token.kind !== 'open') return undefined;
    this.next();
    if (this.at('>')) this.expected('a template argument');
    return this.list('>', () => this.expression());
  }

  name(): Name {
    const { name, span } = this.identifier();
    let local: Word | undefined;
    for (let i = this.scopes.length; i-- && !local;) local = this.scopes[i].get(name);
    const template = this.template();
    const node: Name = { kind: 'name', name, template, local, span: template ? this.since(span) : span };
    if (!local) this.references.push(node);
    return node;
  }

  expression(): Expression {
    return this.binary(-1, '');
  }

  private operatorLevel(): number {
    const { kind, text } = this.token;
    return kind === 'symbol' ? OPERATORS.findIndex((group) => group.includes(text)) : -1;
  }

  /** Reads the operators that bind tighter than level `outer`. */
  private binary(outer: number, outerOperator: Wording): Expression {
    const start = this.token;
    const first = this.unary();
    const links: Chain['links'][number][] = [];
    let [previous, previousLevel] = ['', -1];
    for (let level; (level = this.operatorLevel()) > outer;) {
      const token = this.next();
      const operator = token.text;
      const repeats =
        level === previousLevel &&
        (level >= ADDITIVE || (level !== RELATIONAL && level !== SHIFT && operator === previous));
      if (outer >= LOGICAL && !canNest(outer, level)) rejectMixing(outerOperator, token);
      if (previous && !repeats && !canNest(level, previousLevel)) rejectMixing(previous, token);
      links.push({ operator, right: this.binary(level, operator), span: this.since(start) });
      [previous, previousLevel] = [operator, level];
    }
    return links.length ? { kind: 'chain', first, links, span: this.since(start) } : first;
  }

  private descend(): void {
    checkLimit(++this.expressionDepth, MAX_EXPRESSION_DEPTH, 'the nesting of this expression', this.token);
  }

  unary(): Expression {
    const { token: start, expressionDepth } = this;
    this.descend();
    let node: Expression;
    if (PREFIXES.includes(start.text)) {
      node = { kind: 'unary', operator: this.next().text, operand: this.unary(), span: this.since(start) };
    } else {
      node = this.primary();
      while (this.at('.') || this.at('[')) {
        this.descend();
        if (this.next().text === '.') {
          node = { kind: 'member', base: node, member: this.identifier(), span: this.since(start) };
        } else {
          const index = this.expression();
          this.expect(']');
          node = { kind: 'index', base: node, index, span: this.since(start) };
        }
      }
    }
    this.expressionDepth = expressionDepth;
    return node;
  }

  private primary(): Expression {
    const start = this.token;
    if (start.kind === 'number' || this.at('true') || this.at('false')) {
      return { kind: 'literal', text: this.next().text, span: this.since(start) };
    }
    if (this.accept('(')) {
      const inner = this.expression();
      this.expect(')');
      return inner;
    }
    if (IS_WHOLE && start.kind !== 'word') this.expected('an expression');
    const callee = this.name();
    if (!this.accept('(')) return callee;
    return { kind: 'call', callee, args: this.list(')', () => this.expression()), span: this.since(start) };
  }
}
