// `enable`, `requires` and `diagnostic`, which is also an attribute.
import { fail } from '../fault.js';
import type { ExpressionParser } from './expression-parser.js';
import { allowAttributes, type StatementParser } from './statement-parser.js';
import { DIRECTIVES } from './words.js';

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
const COMPOUND = ['{', 'if', 'switch', 'loop', 'for', 'while'];

/** Reads `(severity, rule)`. No rule concerns compute shaders, so only conflicts among `severities` matter. */
function readDiagnostic(parser: ExpressionParser, severities: Map<string, string>, mayRepeat = false): void {
  parser.expect('(');
  const { name: severity, span } = parser.word();
  if (!['error', 'warning', 'info', 'off'].includes(severity)) fail(`unknown severity '${severity}'`, span);
  parser.expect(',');
  const rule = parser.word().name + (parser.accept('.') ? `.${parser.word().name}` : '');
  const earlier = severities.get(rule);
  if (earlier && !(mayRepeat && earlier === severity)) fail(`the severity of '${rule}' is already set`, span);
  severities.set(rule, severity);
  parser.accept(',');
  parser.expect(')');
}

/** Adds the extensions that are enabled to `extensions`. */
function readDirectives(parser: ExpressionParser, extensions: string[]): void {
  const severities = new Map<string, string>();
  while (DIRECTIVES.includes(parser.token.text)) {
    const directive = parser.next().text;
    if (directive === 'diagnostic') {
      readDiagnostic(parser, severities, true);
      parser.expect(';');
      continue;
    }
    if (parser.at(';')) parser.expected('a name');
    for (const { name, span } of parser.list(';', () => parser.word())) {
      if (directive === 'requires') {
        if (!LANGUAGE_FEATURES.includes(name)) fail(`unknown language feature '${name}'`, span);
      } else if (name === 'f16' || OTHER_EXTENSIONS.test(name)) extensions.push(name);
      else fail(`unknown extension '${name}'`, span);
    }
  }
}

/** Only a body, or a statement that has one, takes an attribute. */
function readStatementAttributes(parser: StatementParser, isBody: boolean): void {
  allowAttributes(parser.attributes(), isBody || COMPOUND.includes(parser.token.text) ? ['diagnostic'] : []);
}

export const directives = { readDiagnostic, readDirectives, readStatementAttributes };
