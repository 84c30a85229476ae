// Just enough reading of shader text to plant a driver's faults in it.

export const FLOAT_TYPE = '(?:float|vec[234])';
export const INTEGER_TYPE = '(?:u?int|[iu]vec[234])';
export const NUMBER_TYPE = `(?:${FLOAT_TYPE}|${INTEGER_TYPE})`;

export function withoutComments(code: string): string {
  return code.replace(/\/\/.*|\/\*[^]*?\*\//g, '');
}

export function isVertexShader(code: string): boolean {
  return /\bgl_Position\b/.test(code);
}

/** The first group of each match. */
export function namesIn(code: string, pattern: string): string[] {
  return [...code.matchAll(new RegExp(pattern, 'g'))].map((match) => match[1]);
}

/** The place of the first of `stops` that is outside all brackets, or of the bracket that closes the enclosing one. */
export function endOf(code: string, start: number, stops = ''): number {
  for (let at = start, depth = 0; at < code.length; at++) {
    if (!depth && stops.includes(code[at])) return at;
    if ('([{'.includes(code[at])) depth++;
    else if (')]}'.includes(code[at]) && !depth--) return at;
  }
  return code.length;
}

/** Replaces the text that follows each match of `opening`, as far as `endOf` goes. Inner matches come first. */
export function replaceAfter(
  code: string,
  opening: string,
  stops: string,
  replace: (text: string, match: RegExpMatchArray) => string,
): string {
  return [...code.matchAll(new RegExp(opening, 'g'))].reduceRight((text, match) => {
    const start = match.index + match[0].length;
    const end = endOf(text, start, stops);
    return text.slice(0, start) + replace(text.slice(start, end), match) + text.slice(end);
  }, code);
}

/** Replaces whole calls of the functions whose names match. */
export function replaceCalls(code: string, names: string, replace: (name: string, args: string) => string): string {
  return [...code.matchAll(new RegExp(`\\b(${names})\\s*\\(`, 'g'))].reduceRight((text, match) => {
    const start = match.index + match[0].length;
    const end = endOf(text, start);
    return text.slice(0, match.index) + replace(match[1], text.slice(start, end)) + text.slice(end + 1);
  }, code);
}

/** Rewrites the body of each GLSL function. */
export function inFunctions(code: string, rewrite: (body: string) => string): string {
  const opening = /\)\s*\{/g;
  let [done, from] = ['', 0];
  while (opening.exec(code)) {
    const end = endOf(code, opening.lastIndex);
    done += code.slice(from, opening.lastIndex) + rewrite(code.slice(opening.lastIndex, end));
    opening.lastIndex = from = end;
  }
  return done + code.slice(from);
}

/** Passes the first value of each local variable of these types through the function `name`. */
export function filterLocals(code: string, types: string, name: string, exempt = 'const'): string {
  const opening = `((?:(?:const|highp|mediump|lowp)\\s+)*)\\b${types}\\s+\\w+\\s*=`;
  const filter = (value: string, match: RegExpMatchArray): string =>
    new RegExp(exempt).test(match[1]) ? value : ` ${name}(${value})`;
  return inFunctions(code, (body) => replaceAfter(body, opening, ',;', filter));
}

/** Puts declarations after the directives that must come first. */
export function declare(code: string, declarations: string): string {
  return code.replace(/^(\s*#\s*(version|extension).*\n)*/, (directives) => `${directives}${declarations}\n`);
}

/** What a function gives for `x` of each kind of number. `T` stands for the type of `x`. */
export interface Overloads {
  readonly float?: string;
  readonly int?: string;
  readonly uint?: string;
}

/** Declares a function of one scalar or vector, if the code calls it. By default it gives its argument back. */
export function declareOverloads(code: string, name: string, bodies: Overloads): string {
  if (!code.includes(`${name}(`) || code.includes(`float ${name}(`)) return code;
  const lines = (['float', 'int', 'uint'] as const).flatMap((scalar) =>
    [1, 2, 3, 4].map((size) => {
      const type = size > 1 ? `${scalar === 'float' ? '' : scalar[0]}vec${size}` : scalar;
      const body = (bodies[scalar] ?? 'x').replace(/\bT\b/g, type);
      return `highp ${type} ${name}(highp ${type} x) { return ${body}; }`;
    }),
  );
  return declare(code, lines.join('\n'));
}

export interface Output {
  readonly type: string;
  readonly name: string;
}

/** A fragment shader's outputs, the one at location 0 first. */
export function outputsOf(code: string): Output[] {
  const pattern = `(?:location\\s*=\\s*(\\d+)\\s*\\)\\s*)?\\bout\\s+(?:\\w+p\\s+)?(${NUMBER_TYPE})\\s+(\\w+)\\s*;`;
  return [...code.matchAll(new RegExp(pattern, 'g'))]
    .sort((a, b) => Number(a[1] ?? 0) - Number(b[1] ?? 0))
    .map(([, , type, name]) => ({ type, name }));
}

/** Runs `statements` when `main` has returned. `name` is what the old `main` is called from now on. */
export function afterMain(code: string, name: string, statements: string): string {
  if (code.includes(`void ${name}(`)) return code;
  return `${code.replace(/\bvoid\s+main\s*\(/, `void ${name}(`)}\nvoid main() { ${name}(); ${statements} }\n`;
}

/** Makes `condition` a further condition of every loop. */
export function guardLoops(code: string, condition: string): string {
  const guard = (own: string): string => (own.trim() ? `(${own}) && ${condition}` : condition);
  const guarded = replaceAfter(code, '\\bwhile\\s*\\(', '', guard);
  return replaceAfter(guarded, '\\bfor\\s*\\([^;]*;', ';', guard);
}
