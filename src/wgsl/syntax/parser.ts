import type { Span } from '../../ir/errors.js';
import { fail, seldom } from '../fault.js';
import { checkLimit, MAX_MEMBERS, MAX_PARAMETERS } from '../limits.js';
import { allowAttributes, StatementParser } from './statement-parser.js';
import { tokenize } from './tokens.js';
import type { Attribute, Declaration, Field, Func, Module, Name } from './tree.js';

/** Naming one of these is harmless. None is supported, and the error comes at its use. */
const OTHER_EXTENSIONS = /^(clip_distances|dual_source_blending|subgroups|subgroup_size_control|primitive_index)$/;
const LANGUAGE_FEATURES = [
  'buffer_view',
  'fragment_depth',
  'immediate_address_space',
  'linear_indexing',
  'packed_4x8_integer_dot_product',
  'pointer_composite_access',
  'readonly_and_readwrite_storage_textures',
  'subgroup_id',
  'subgroup_uniformity',
  'swizzle_assignment',
  'texture_and_sampler_let',
  'texture_formats_tier1',
  'uniform_buffer_standard_layout',
  'unrestricted_pointer_parameters',
];
const DIRECTIVES = ['enable', 'requires', 'diagnostic'];

function checkLanguageFeature(name: string, span: Span): void {
  seldom();
  if (!LANGUAGE_FEATURES.includes(name)) fail(`unknown language feature '${name}'`, span);
}

function checkExtension(name: string, span: Span): string {
  if (name === 'f16') return name;
  seldom();
  return OTHER_EXTENSIONS.test(name) ? name : fail(`unknown extension '${name}'`, span);
}

class ModuleParser extends StatementParser {
  module(): Module {
    const extensions = this.directives();
    const declarations: Declaration[] = [];
    while (this.token.kind !== 'end') if (!this.accept(';')) declarations.push(this.declaration());
    return { extensions, declarations };
  }

  /** Gives the extensions that are enabled. */
  private directives(): Set<string> {
    const extensions = new Set<string>();
    const severities = new Map<string, string>();
    while (DIRECTIVES.includes(this.token.text)) {
      const directive = this.next().text;
      if (directive === 'diagnostic') {
        this.diagnostic(severities, true);
        this.expect(';');
        continue;
      }
      if (this.at(';')) this.expected('a name');
      for (const { name, span } of this.list(';', () => this.word())) {
        if (directive === 'requires') checkLanguageFeature(name, span);
        else extensions.add(checkExtension(name, span));
      }
    }
    return extensions;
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
    } else if (kind === 'const_assert') declaration = { ...this.assertion(), name: '', attributes, references };
    else if (this.accept('alias')) {
      const word = this.identifier();
      this.expect('=');
      declaration = { kind: 'alias', ...word, attributes, type: this.name(), references };
    } else if (DIRECTIVES.includes(kind)) fail('directives must come before all declarations', this.token);
    else if (kind === 'let') fail("'let' is not valid at module scope; use 'const'", this.token);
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

export function parse(source: string): Module {
  return new ModuleParser(tokenize(source)).module();
}
