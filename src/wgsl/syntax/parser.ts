import { fail, IS_WHOLE } from '../fault.js';
import { checkLimit, MAX_MEMBERS, MAX_PARAMETERS } from '../limits.js';
import type { GetPart } from '../parts.js';
import { DIRECTIVES, readDirectives } from './directives.js';
import { allowAttributes, StatementParser } from './statement-parser.js';
import { tokenize } from './tokens.js';
import type { Attribute, Declaration, Field, Func, Module, Name } from './tree.js';

class ModuleParser extends StatementParser {
  module(): Module {
    const extensions = IS_WHOLE ? readDirectives(this) : this.halvesDirective();
    const declarations: Declaration[] = [];
    while (this.token.kind !== 'end') if (!this.accept(';')) declarations.push(this.declaration());
    return { extensions, declarations };
  }

  /** Reads `enable f16;`, which is the only directive in common use. */
  private halvesDirective(): string[] {
    if (!this.accept('enable')) return [];
    this.expect('f16');
    this.expect(';');
    return ['f16'];
  }

  private declaration(): Declaration {
    const references: Name[] = (this.references = []);
    const attributes = this.attributes();
    const kind = this.token.text;
    if (this.accept('fn')) return { ...this.scoped(() => this.func(attributes)), references };
    allowAttributes(attributes, kind === 'var' ? ['group', 'binding'] : kind === 'override' ? ['id'] : []);
    if (this.accept('struct')) {
      const { name, span } = this.identifier();
      this.expect('{');
      const members = this.list('}', () => this.field());
      if (!members.length) fail('a struct needs at least one member', span);
      checkLimit(members.length, MAX_MEMBERS, 'the number of members', span);
      return { kind: 'struct', name, span, attributes, members, references };
    }
    let declaration: Declaration;
    if (kind === 'var' || kind === 'const' || kind === 'override') {
      declaration = { ...this.variable(attributes), references };
    } else if (kind === 'const_assert')
      declaration = { ...this.part('extras').readAssertion(this), name: '', attributes, references };
    else if (this.accept('alias')) {
      const word = this.identifier();
      this.expect('=');
      declaration = { kind: 'alias', ...word, attributes, type: this.name(), references };
    } else if (IS_WHOLE && DIRECTIVES.includes(kind)) fail('directives must come before all declarations', this.token);
    else if (IS_WHOLE && kind === 'let') fail("'let' is not valid at module scope; use 'const'", this.token);
    else this.expected('a declaration');
    this.expect(';');
    return declaration;
  }

  private field(): Field {
    const attributes = this.attributes();
    const word = this.identifier();
    this.expect(':');
    return { ...word, attributes, type: this.name() };
  }

  private func(attributes: Attribute[]): Func {
    const { name, span } = this.identifier();
    this.expect('(');
    const parameters = this.list(')', () => this.field());
    checkLimit(parameters.length, MAX_PARAMETERS, 'the number of parameters', span);
    let result: Field | undefined;
    if (this.accept('->')) {
      const resultAttributes = this.attributes();
      const type = this.name();
      result = { name, span: type.span, attributes: resultAttributes, type };
    }
    // Parameters are in scope in the body only.
    for (const parameter of parameters) this.declare(parameter);
    return { kind: 'fn', name, span, attributes, parameters, result, body: this.braced() };
  }
}

export function parse(source: string, part: GetPart): Module {
  return new ModuleParser(tokenize(source), part).module();
}
