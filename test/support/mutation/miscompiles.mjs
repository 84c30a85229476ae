// Faults put into the code that a GPU is given. The kernel's source, and so the reference, stay as they were.
import { Patches } from '../../../src/verify/profiles/patches.js';
import { declare, guardLoops } from '../../../src/verify/profiles/shader-text.js';
import { rewriteShaders } from '../../../src/verify/profiles/webgl.js';

/** A mutant may have a loop that never ends, which would take the browser with it. So every loop is cut short. */
export const MOST_TURNS = 4000;

const OPERATORS = new Map(
  ['+ -', '- +', '* +', '/ *', '% /', '< <=', '<= <', '> >=', '>= >', '== !=', '!= ==', '& |', '| &', '^ |', '<< >>']
    .concat(['>> <<', '&& ||', '|| &&', 'min max', 'max min'])
    .map((pair) => pair.split(' ')),
);

function nextIndex(index, code) {
  if (/^\d/.test(index)) return nextConstant(index);
  return code.startsWith('#version') ? `uint(${index}) + 1u` : `${index} + 1`;
}

/** An integer is out by one, and a float by 1%. */
function nextConstant(literal) {
  const [, digits, suffix] = /^(.*?)([iuf]?)$/.exec(literal);
  const isFloat = suffix === 'f' || /[.e]/.test(digits);
  return (isFloat ? (1.01 * digits || 0.01).toExponential(6) : Number(digits) + 1) + suffix;
}

/** What each kind of fault looks for, and what it leaves there. */
const FAULTS = {
  index: { site: /(?<=\[)\w+(?=\])|(?<=_fetch\()\w+(?=\))/g, replace: nextIndex },
  constant: { site: /(?<![\w.[])\d+(\.\d*)?(e[-+]?\d+)?[iuf]?\b/g, replace: nextConstant },
  operator: {
    site: /(?<= )([-+*/%^]|[<>]=?|[=!]=|<<|>>|&&?|\|\|?)(?= )|\b(min|max)(?=\()/g,
    replace: (operator) => OPERATORS.get(operator),
  },
};

/** Every fault of one kind in the shaders' functions, as `{ shader, mutated, change }`. */
export function findMiscompiles(shaders, kind) {
  const { site, replace } = FAULTS[kind];
  return shaders.flatMap((shader) =>
    [...shader.matchAll(site)].flatMap(({ 0: text, index }) => {
      const start = shader.lastIndexOf('\n', index) + 1;
      if (shader[start] !== ' ') return [];
      const mutated = shader.slice(0, index) + replace(text, shader) + shader.slice(index + text.length);
      const [before, after] = [shader, mutated].map((code) => code.slice(start).split('\n', 1)[0].trim());
      return [{ shader, mutated, change: `\`${before}\` became \`${after}\`` }];
    }),
  );
}

/** Each loop has a counter of its own, which is then as uniform as the loop. */
function guardWgslLoops(code) {
  return code.replace(/^(fn .*\{)(\n[^]*?\n\})$/gm, (_, head, body) => {
    let counters = '';
    const guarded = body.replace(/^ +(loop|for \(.*\)) \{$/gm, (opening, _, at) => {
      counters += ` var turns${at} = 0u;`;
      return `${opening} turns${at}++; if turns${at} > ${MOST_TURNS} { break; }`;
    });
    return head + counters + guarded;
  });
}

const guardGlslLoops = (code) => declare(guardLoops(code, `turns++ < ${8 * MOST_TURNS}`), 'highp int turns = 0;');

/** Passes every shader that is compiled during `work` through `rewrite`. */
export async function withCompiler(rewrite, work) {
  const patches = new Patches();
  rewriteShaders(patches, (code) => guardGlslLoops(rewrite(code)));
  patches.wrap(GPUDevice.prototype, 'createShaderModule', (_, [descriptor], proceed) =>
    proceed({ ...descriptor, code: guardWgslLoops(rewrite(descriptor.code)) }),
  );
  try {
    return await work();
  } finally {
    patches.undo();
  }
}
