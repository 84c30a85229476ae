// Faults of shader compilers and of arithmetic, planted by rewriting the text of any shader that would meet them.
import { hash } from '../hash.js';
import type { Profile } from './patches.js';
import {
  FLOAT_TYPE,
  INTEGER_TYPE,
  NUMBER_TYPE,
  afterMain,
  declare,
  declareOverloads,
  endOf,
  filterLocals,
  guardLoops,
  inFunctions,
  isVertexShader,
  namesIn,
  outputsOf,
  replaceAfter,
  replaceCalls,
} from './shader-text.js';
import { failLinks, glPrototype, interceptDraws, loseContext, rewriteShaders } from './webgl.js';

const TEXTURE_READS = 'texelFetch(?:Offset)?|texture(?:Lod|Grad|Proj)?(?:Offset)?';
const LOOP_CAP = 65535;
const LARGE_SHADER_STATEMENTS = 200;

const keepingBits = (mask: string): string => `uintBitsToFloat(floatBitsToUint(x) & ${mask})`;

function withNarrowing(code: string): string {
  const bodies = { float: keepingBits('0xffffe000u'), int: 'x << 16 >> 16', uint: 'x & 0xffffu' };
  return declareOverloads(code, 'imitated_narrow', bodies);
}

function narrowStructMembers(code: string): string {
  const members = namesIn(
    namesIn(code, '\\bstruct\\s+\\w+\\s*\\{([^}]*)').join(''),
    `\\b${NUMBER_TYPE}\\s+(\\w+)\\s*;`,
  );
  if (!members.length) return code;
  const isWritten = '(?:\\.\\w+)?\\s*(?:(?:[-+*/%&|^]|<<|>>)?=[^=]|\\+\\+|--)';
  const read = new RegExp(`\\b\\w+(?:\\[\\w+\\]|\\.\\w+)*\\.(?:${members.join('|')})\\b(?!${isWritten})`, 'g');
  return withNarrowing(inFunctions(code, (body) => body.replace(read, 'imitated_narrow($&)')));
}

function honourDefaultPrecisions(source: string): string {
  const isHigh = (type: string): boolean => new RegExp(`precision\\s+highp\\s+${type}\\s*;`).test(source);
  const samplers = [...source.matchAll(/\buniform\s+(?:(?:lowp|mediump)\s+)?([iu]?sampler\w+)\s+(\w+)/g)];
  const low = samplers.filter(([, type]) => !isHigh(type)).map((match) => match[2]);
  let code = replaceCalls(source, TEXTURE_READS, (name, args) =>
    low.includes(args.split(',')[0].trim()) ? `imitated_narrow(${name}(${args}))` : `${name}(${args})`,
  );
  if (isVertexShader(code)) return withNarrowing(code);
  if (!isHigh('int')) code = filterLocals(code, INTEGER_TYPE, 'imitated_narrow', 'const|highp');
  if (!isHigh('float')) code = filterLocals(code, FLOAT_TYPE, 'imitated_narrow', 'const|highp');
  return withNarrowing(code);
}

function narrowBoolArithmetic(code: string): string {
  const bools = namesIn(code, '\\bbool\\s+(\\w+)');
  const convertsBool = (value: string): boolean =>
    [...value.matchAll(/\b(?:u?int|float)\s*\(/g)].some((match) => {
      const start = match.index + match[0].length;
      const end = endOf(value, start);
      const argument = value.slice(start, end).replace(/<<|>>/g, '').trim();
      const has = (marks: string): boolean => endOf(argument, 0, marks) < argument.length;
      const isAlone = !value.slice(0, match.index).trim() && !value.slice(end + 1).trim();
      return !isAlone && (bools.includes(argument) || (has('<>=') && !has('?')));
    });
  const narrow = (value: string): string => (convertsBool(value) ? ` imitated_narrow(${value})` : value);
  return withNarrowing(inFunctions(code, (body) => replaceAfter(body, `\\b${NUMBER_TYPE}\\s+\\w+\\s*=`, ',;', narrow)));
}

function fillWithRubbish(code: string): string {
  const bare = new RegExp(`\\b(${NUMBER_TYPE})\\s+\\w+(?=\\s*;)`, 'g');
  return inFunctions(code, (body) => body.replace(bare, '$& = $1(12345)'));
}

function narrowVaryings(code: string): string {
  if (isVertexShader(code)) return code;
  const varying = new RegExp(`(flat\\s+)?\\bin\\s+(?:\\w+p\\s+)?${FLOAT_TYPE}\\s+(\\w+)\\s*;`, 'g');
  return withNarrowing(
    code.replace(varying, (all, flat, name) => (flat ? all : `${all}\n#define ${name} imitated_narrow(${name})\n`)),
  );
}

function shortenQuotients(code: string): string {
  return replaceAfter(code, '\\bfloor\\s*\\(', '', (value) =>
    endOf(value, 0, '/') < value.length && endOf(value, 0, '+-?') === value.length ? `(${value}) * 0.9999999` : value,
  );
}

function useNaiveBuiltins(code: string): string {
  const rounded = replaceCalls(code, 'round', (_, x) => `floor((${x}) + 0.5)`);
  return replaceCalls(rounded, 'tanh', (_, x) => `((exp(2.0 * (${x})) - 1.0) / (exp(2.0 * (${x})) + 1.0))`);
}

/** Written without a function, so that it is still a constant expression where it was one. */
function flushBitCasts(code: string): string {
  return replaceCalls(code, 'u?intBitsToFloat', (name, bits) => {
    const u = name[0] === 'u' ? 'u' : '';
    return `${name}((${bits}) & ~((1${u} - min((${bits}) & 0x7f800000${u}, 1${u})) * 0x7fffff${u}))`;
  });
}

function flushed(floats: Float32Array): Float32Array {
  return floats.map((value) => (Math.abs(value) < 2 ** -126 ? value * 0 : value));
}

function assumeFiniteNumbers(code: string): string {
  const tested = replaceCalls(code, 'isnan|isinf', (name, value) => `${name}(imitated_zero(${value}))`);
  return withZeroing(tested.replace(/([(=?&|]\s*)(\w+)\s*!=\s*\2(?=\s*[);?&|])/g, '$1false'));
}

function withZeroing(code: string): string {
  return declareOverloads(code, 'imitated_zero', { float: 'T(0)', int: 'T(0)', uint: 'T(0)' });
}

function shortenFloats(source: string): string {
  const code = filterLocals(source, FLOAT_TYPE, 'imitated_short');
  const cast = inFunctions(code, (body) =>
    replaceAfter(body, '\\bfloatBitsTo(?:Ui|I)nt\\s*\\(', '', (value) => `imitated_short(${value})`),
  );
  return declareOverloads(cast, 'imitated_short', { float: keepingBits('0xffffff80u') });
}

function keepIntegersInFloats(code: string): string {
  const bodies = { int: 'x & ~(abs(x) >> 24)', uint: 'x & ~(x >> 24)' };
  return declareOverloads(filterLocals(code, INTEGER_TYPE, 'imitated_inexact'), 'imitated_inexact', bodies);
}

function capLoops(code: string): string {
  if (code.includes('imitated_turns')) return code;
  const guarded = guardLoops(code, `imitated_turns++ < ${LOOP_CAP}`);
  return guarded === code ? code : declare(guarded, 'highp int imitated_turns = 0;');
}

function miscompileIfLarge(code: string): string {
  const [output] = isVertexShader(code) ? [] : outputsOf(code);
  if (!output || code.split(';').length < LARGE_SHADER_STATEMENTS) return code;
  const error = new RegExp(INTEGER_TYPE).test(output.type) ? `^= ${output.type}(0x400001)` : `+= ${output.type}(1)`;
  return afterMain(code, 'imitated_miscompiled', `${output.name} ${error};`);
}

function zeroVertexTextureReads(code: string): string {
  if (!isVertexShader(code)) return code;
  return withZeroing(replaceCalls(code, TEXTURE_READS, (name, args) => `imitated_zero(${name}(${args}))`));
}

function hashOf(text: string): number {
  return [...text].reduce((sum, letter) => hash(sum + letter.charCodeAt(0)), 0) >>> 0;
}

function rewriting(description: string, rewrite: (code: string) => string): Profile {
  return { description, install: (patches) => rewriteShaders(patches, rewrite) };
}

export const GLSL_FAULTS: Record<string, Profile> = {
  'narrow-structs': rewriting('Members of a struct have 16 bits, even if `highp`.', narrowStructMembers),
  'default-precisions': rewriting('Samplers and locals that are not `highp` have 16 bits.', honourDefaultPrecisions),
  'narrow-bools': rewriting('An expression that turns a bool into a number has 16 bits.', narrowBoolArithmetic),
  'uninitialised-variables': rewriting('A variable with no initial value holds rubbish.', fillWithRubbish),
  'narrow-varyings': rewriting('Interpolated values have 16 bits, and so pick the wrong texel.', narrowVaryings),
  'short-division': rewriting('A quotient lands just short, so `floor(6.0 / 3.0)` is 1.', shortenQuotients),
  'broken-switch': rewriting('A `switch` skips its cases.', (code) =>
    replaceAfter(code, '\\bswitch\\s*\\(', '', (selector) => `~(${selector})`),
  ),
  'naive-builtins': rewriting('`round` takes halves upward, and `tanh` overflows.', useNaiveBuiltins),
  'fast-math': rewriting('Tests for NaN and infinity are optimised away.', assumeFiniteNumbers),
  'lying-precision': rewriting('Floats have 16 bits of fraction, though queries say 23.', shortenFloats),
  'lying-integers': rewriting('Integers past 2^24 lose low bits, as if kept in floats.', keepIntegersInFloats),
  'loop-cap': rewriting('An invocation silently leaves its loops after 65,535 iterations in all.', capLoops),
  'large-shaders-wrong': rewriting('A fragment shader of 200 statements or more computes wrongly.', miscompileIfLarge),
  'broken-vertex-textures': rewriting('Texture reads in the vertex stage give zero.', zeroVertexTextureReads),
  'flushed-denormals': {
    description: 'Denormals become zero in float textures and in casts from bits.',
    install(patches) {
      rewriteShaders(patches, flushBitCasts);
      for (const name of ['texImage2D', 'texSubImage2D'] as const) {
        patches.wrap(glPrototype(), name, (_: unknown, args: unknown[], proceed: unknown) =>
          (proceed as (...args: unknown[]) => void)(...args.map((a) => (a instanceof Float32Array ? flushed(a) : a))),
        );
      }
    },
  },
  'unwritten-outputs': {
    description: 'A draw whose shader never writes one of its outputs loses the context.',
    install: (patches) =>
      interceptDraws(patches, ({ gl, fragment, proceed }) => {
        const isWritten = ({ name }: { name: string }): boolean => namesIn(fragment, `\\b(${name})\\b`).length > 1;
        return outputsOf(fragment).every(isWritten) ? proceed() : loseContext(gl);
      }),
  },
  'uniform-block-arrays': {
    description: 'A shader with an array in a uniform block does not link.',
    install: (patches) =>
      failLinks(patches, ({ vertex, fragment }) => /\buniform\s+\w+\s*\{[^}]*\[/.test(vertex + fragment)),
  },
  'link-failure': {
    description: 'A valid shader that calls `cos` does not link, and its log is empty.',
    install: (patches) => failLinks(patches, ({ vertex, fragment }) => /\bcos\s*\(/.test(vertex + fragment)),
  },
  'random-link-failures': {
    description: 'One valid shader in eight, picked by a hash of its text, does not link.',
    install: (patches) => failLinks(patches, ({ vertex, fragment }) => hashOf(vertex + fragment) % 8 === 0),
  },
};
