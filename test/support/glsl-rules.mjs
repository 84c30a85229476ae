// The rules that keep generated GLSL right on old phones, as far as text can show them.

const TYPE = String.raw`(?:float|u?int|bool|[iub]?vec[234]|mat[234](?:x[234])?)`;

/** What is forbidden outright, and why. */
const FORBIDDEN = [
  [/\bstruct\b/, 'a struct, whose members Adreno cuts to 16 bits'],
  [/\blowp\b|\bmediump\b(?! float \w+ = \w+;)/, "a low precision, other than on a copy of a kernel's own f16"],
  [/\bswitch\b/, 'a switch, which some drivers miscompile'],
  [/\buniform\s+\w+\s*\{[^}]*\[/, 'an array in a uniform block'],
  [/\b(texture(Lod|Grad|Proj)?(Offset)?|texelFetchOffset)\s*\(/, 'a texture read other than plain texelFetch'],
  [/\b(round|mod|smoothstep|tanh|(un)?packHalf2x16)\s*\(/, 'a built-in that differs between drivers'],
];

/** The text inside the brackets that open at `start`, with everything in deeper brackets left out. */
function topLevelOf(text, start) {
  let depth = 0;
  let inside = '';
  for (let at = start; at < text.length; at++) {
    if ('([{'.includes(text[at])) depth++;
    else if (')]}'.includes(text[at]) && !--depth) return { inside, end: at + 1 };
    else if (depth === 1) inside += text[at];
  }
  return { inside, end: text.length };
}

function* precisionFaults(code) {
  for (const type of new Set(['float', 'int', ...(code.match(/\b[iu]?sampler\w+(?=\s+\w+\s*[;,)[])/g) ?? [])])) {
    if (!new RegExp(`precision\\s+highp\\s+${type}\\s*;`).test(code)) yield `no highp precision for ${type}`;
  }
}

function* initialisationFaults(code) {
  const declaration = new RegExp(
    String.raw`(?<=[;{}]\s*|for\s*\(\s*)(?:highp\s+)?${TYPE}\s+(\w+)\s*(?:\[(\w+)\])?\s*[;,]`,
    'g',
  );
  for (const match of code.matchAll(declaration)) {
    // An array may be filled by a loop over all of it.
    const [text, name, size] = match;
    const filling = new RegExp(String.raw`for \(int (\w+) = 0; \1 < ${size}; \1\+\+\) (\{\s*)?${name}\[\1\] =`);
    if (!size || !filling.test(code)) yield `a variable with no initial value: ${text}`;
  }
}

function* boolFaults(code) {
  for (const match of code.matchAll(/\b(?:float|u?int)\(/g)) {
    const { inside, end } = topLevelOf(code, match.index + match[0].length - 1);
    const isBool = /[=!<>]=|&&|\|\||[<>]/.test(inside.replace(/<<|>>/g, '')) && !inside.includes('?');
    const alone =
      /[^=!<>+*/|&^%-]=\s*$/.test(code.slice(Math.max(0, match.index - 8), match.index)) && code[end] === ';';
    if (isBool && !alone) yield `a bool made a number inside an expression: ${code.slice(match.index, end)}`;
  }
}

function* outputFaults(code) {
  const start = code.search(/(?<=void\s+main\s*\(\s*\)\s*)\{/);
  const { inside, end } = topLevelOf(code, start);
  const declared = [...code.matchAll(new RegExp(String.raw`\bout\s+(?:highp\s+)?${TYPE}\s+(\w+)\s*;`, 'g'))];
  const outputs = declared.map(([, name]) => name);
  if (/\bgl_Position\b/.test(code)) outputs.push('gl_Position', 'gl_PointSize');
  if (outputs.length && /\breturn\b/.test(code.slice(start, end))) yield 'a return from main, which skips its outputs';
  for (const name of outputs) {
    const write = new RegExp(String.raw`\b${name}(\.\w+)?\s*[-+*/|&^]?=(?!=)`, 'g');
    const always = new RegExp(String.raw`(^|[;\n])\s*${name}\s*=(?!=)`).test(inside);
    if (!always || code.match(write).length !== 1) yield `the output ${name} is not written exactly once`;
  }
}

const ARM = String.raw`\s*(?:[\w.]+(?:[+-]\d+)?|\(?-\d[\w.]*(?:[+-]\d+| - 1)?\)?|\w+\((?:\d\w*|gl_FragCoord\.\w)\))\s*`;
const WORK_IN_AN_ARM = new RegExp(String.raw`\?(?!${ARM}:${ARM}[;,)]).*`, 'g');

/** A kernel may put any number of its statements, and of calls, in a loop. Our own shaders have a fixed few. */
function* branchFaults(code) {
  const statements = code.match(/^ +\w+ v\d+ = .*/gm);
  if (!statements) return;
  const functions = code.slice(0, code.search(/void\s+main\b/));
  if (/\belse\b/.test(code)) yield 'an else';
  if (/\)\s*return\b/.test(functions)) yield 'an early return';
  for (const [text] of [functions, ...statements].join('\n').matchAll(WORK_IN_AN_ARM)) yield `work in an arm: ${text}`;
}

/** Throws an error that lists every rule that the shader breaks. */
export function checkGlslRules(source) {
  const code = source.replace(/\/\/.*|\/\*[^]*?\*\//g, '');
  const faults = [
    ...(code.startsWith('#version 300 es\n') ? [] : ['no #version 300 es']),
    ...FORBIDDEN.filter(([pattern]) => pattern.test(code)).map(([, fault]) => fault),
    ...precisionFaults(code),
    ...initialisationFaults(code),
    ...boolFaults(code),
    ...outputFaults(code),
    ...branchFaults(code),
  ];
  if (faults.length) throw new Error(`This shader has ${faults.join('; ')}\n${source}`);
}

/**
 * Checks every shader that this page compiles from now on. A fault is reported as an uncaught error, which no
 * fallback to another backend can hide.
 */
export function enforceGlslRules() {
  const prototype = globalThis.WebGL2RenderingContext?.prototype;
  if (!prototype) return;
  const { shaderSource } = prototype;
  prototype.shaderSource = function (shader, source) {
    try {
      // A device profile plants its faults by breaking the rules.
      if (!source.endsWith('// As an imitated driver reads it.\n')) checkGlslRules(source);
    } catch (error) {
      globalThis.reportError(error);
    }
    shaderSource.call(this, shader, source);
  };
}
