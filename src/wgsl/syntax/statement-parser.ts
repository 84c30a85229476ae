import { fail, IS_WHOLE } from '../fault.js';
import { checkLimit, MAX_STATEMENT_DEPTH } from '../limits.js';
import { ExpressionParser } from './expression-parser.js';
import type { Attribute, Continuing, Expression, Loop, Statement, Variable, Word } from './tree.js';

/** The most arguments that each attribute takes. Those that take any need one. */
const ATTRIBUTES: Readonly<Record<string, number>> = {
  align: 1,
  binding: 1,
  blend_src: 1,
  builtin: 2,
  compute: 0,
  diagnostic: 2,
  fragment: 0,
  group: 1,
  id: 1,
  interpolate: 2,
  invariant: 0,
  location: 1,
  must_use: 0,
  size: 1,
  subgroup_size: 1,
  vertex: 0,
  workgroup_size: 3,
};

const ASSIGNMENT = /^([-+*/%&|^]|<<|>>|)=$/;

/** Fails on the first attribute that is not one of `allowed`. */
export function allowAttributes(attributes: readonly Attribute[], allowed: readonly string[]): void {
  for (const { name, span } of attributes) {
    if (!allowed.includes(name)) fail(`'@${name}' is not valid here`, span);
  }
}

/** Reads attributes and the statements of a function. */
export class StatementParser extends ExpressionParser {
  attributes(): Attribute[] {
    const attributes: Attribute[] = [];
    const severities = new Map<string, string>();
    while (this.accept('@')) {
      const { name, span } = this.word();
      const most = ATTRIBUTES[name];
      if (typeof most !== 'number') fail(`unknown attribute '@${name}'`, span);
      let args: Expression[] = [];
      if (name === 'diagnostic') this.part('directives').readDiagnostic(this, severities);
      else if (attributes.some((other) => other.name === name)) fail(`'@${name}' is repeated`, span);
      else if (most) {
        // The arguments of these two are plain words, which no declaration can shadow.
        const takesWords = name === 'builtin' || name === 'interpolate';
        this.expect('(');
        args = this.list(')', () => (takesWords ? { kind: 'name', ...this.word() } : this.expression()));
        if (!args.length || args.length > most) fail(`wrong number of arguments for '@${name}'`, span);
      }
      attributes.push({ name, span, args });
    }
    return attributes;
  }

  protected declare<T extends Word>(declaration: T): T {
    const scope = this.scopes[this.scopes.length - 1];
    if (scope?.has(declaration.name)) fail(`'${declaration.name}' is already declared`, declaration.span);
    scope?.set(declaration.name, declaration);
    return declaration;
  }

  scoped<T>(read: () => T): T {
    checkLimit(this.scopes.push(new Map()), MAX_STATEMENT_DEPTH, 'the nesting of this statement', this.token);
    const result = read();
    this.scopes.pop();
    return result;
  }

  protected variable(attributes: Attribute[] = []): Variable {
    const kind = this.next().text as Variable['kind'];
    const template = kind === 'var' ? this.template() : undefined;
    const { name, span } = this.identifier();
    const type = this.accept(':') ? this.name() : undefined;
    const initial = this.accept('=') ? this.expression() : undefined;
    if (!initial && (kind === 'let' || kind === 'const')) this.expected("'='");
    if (!initial && !type) fail(`'${name}' needs a type or an initial value`, span);
    return this.declare({ kind, name, span, attributes, template, type, initial });
  }

  private statementAttributes(isBody: boolean): void {
    if (this.at('@')) this.part('directives').readStatementAttributes(this, isBody);
  }

  openBrace(): void {
    this.statementAttributes(true);
    this.expect('{');
  }

  /** Reads statements in braces, in the current scope. `readEnding` gives something once it has read the last of them. */
  braced(readEnding?: () => unknown): Statement[] {
    const body: Statement[] = [];
    this.openBrace();
    while (!this.at('}') && !readEnding?.()) if (!this.accept(';')) body.push(this.statement());
    this.expect('}');
    return body;
  }

  block(): Statement[] {
    return this.scoped(() => this.braced());
  }

  private statement(): Statement {
    this.statementAttributes(false);
    const { text: kind, start, end } = this.token;
    const span = { start, end };
    if (this.at('{')) return { kind: 'block', body: this.block(), span };
    if (this.at('if')) return this.ifStatement();
    if (this.accept('loop')) return this.scoped(() => this.loop(span));
    if (this.accept('for')) return this.scoped(() => this.forLoop(span));
    if (this.accept('while')) {
      return { kind: 'loop', condition: this.expression(), body: this.block(), span };
    }
    if (this.accept('switch')) return this.part('extras').readSwitch(this, span);
    let statement: Statement;
    if (kind === 'break' || kind === 'continue' || kind === 'return' || kind === 'discard') {
      this.next();
      if (IS_WHOLE && kind === 'break' && this.at('if'))
        fail("'break if' must be the last statement of a continuing block", span);
      statement = { kind, value: kind === 'return' && !this.at(';') ? this.expression() : undefined, span };
    } else statement = kind === 'const_assert' ? this.part('extras').readAssertion(this) : this.declarationOrUpdate();
    this.expect(';');
    return statement;
  }

  private declarationOrUpdate(): Statement {
    return this.at('var') || this.at('let') || this.at('const') ? this.variable() : this.update();
  }

  /** An assignment, an increment, a decrement or a call. */
  private update(): Statement {
    const start = this.token;
    if (this.accept('_')) {
      this.expect('=');
      return { kind: 'assign', operator: '', value: this.expression(), span: this.since(start) };
    }
    // Nothing else can be assigned to.
    if (IS_WHOLE && start.kind !== 'word' && !['(', '*', '&'].includes(start.text)) this.expected('a statement');
    const target = this.unary();
    if (target.kind === 'call' && start.kind === 'word') return target;
    if (this.at('++') || this.at('--')) {
      return { kind: 'assign', target, operator: this.next().text[0], span: this.since(start) };
    }
    const [, operator] = ASSIGNMENT.exec(this.token.text) ?? this.expected("'='");
    this.next();
    return { kind: 'assign', target, operator, value: this.expression(), span: this.since(start) };
  }

  private ifStatement(): Statement {
    const span = this.since(this.next());
    const condition = this.expression();
    const accept = this.block();
    let reject: Statement[] = [];
    // Each `else if` is one level deeper in the IR, so it counts as one here.
    if (this.accept('else')) reject = this.at('if') ? [this.scoped(() => this.ifStatement())] : this.block();
    return { kind: 'if', condition, accept, reject, span };
  }

  private loop(span: Loop['span']): Loop {
    let continuing: Continuing | undefined;
    const body = this.braced(
      () => this.accept('continuing') && (continuing = this.part('extras').readContinuing(this)),
    );
    return { kind: 'loop', body, continuing, span };
  }

  private forLoop(span: Loop['span']): Loop {
    this.expect('(');
    const initial = this.at(';') ? undefined : this.declarationOrUpdate();
    this.expect(';');
    const condition = this.at(';') ? undefined : this.expression();
    this.expect(';');
    const update = this.at(')') ? [] : [this.update()];
    this.expect(')');
    return { kind: 'loop', initial, condition, body: this.block(), update, span };
  }
}
