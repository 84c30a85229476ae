import { fail, IS_WHOLE } from '../fault.js';
import { checkLimit, MAX_MEMBERS, MAX_PARAMETERS } from '../limits.js';
import type { GetPart } from '../parts.js';
import { allowAttributes, StatementParser } from './statement-parser.js';
import { tokenize } from './tokens.js';
import type { Attribute, Declaration, Field, Func, Module, Name } from './tree.js';
import { DIRECTIVES } from './words.js';

/** The only directive in common use, which is read without the part for the others. */
const ENABLE_HALVES = ['enable', 'f16', ';'];

class ModuleParser extends StatementParser {
  module(): Module {
    const extensions: string[] = [];
    if (ENABLE_HALVES.every((text, i) => this.tokens[i].text === text)) {
      for (const text of ENABLE_HALVES) this.expect(text);
      extensions.push('f16');
    }
    if (DIRECTIVES.includes(this.token.text)) this.part('directives').readDirectives(this, extensions);
    const declarations: Declaration[] = [];
    while (this.token.kind !== 'end') if (!this.accept(';')) declarations.push(this.declaration());
    return { extensions, declarations };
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
