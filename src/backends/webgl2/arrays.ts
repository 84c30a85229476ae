// Arrays that a shader holds itself, and picks from by a computed index: locals, tables of constants, and uniforms.
import { times, type Expr, type Memory } from '../../ir/flat/expr.js';
import type { Load, Store } from '../../ir/flat/statements.js';
import type { Uniforms } from './device/pass.js';
import { literal, SCALARS } from './glsl/scalars.js';

export * as indexing from '../../ir/flat/indexing.js';

/** WebGL2 promises 224 uniform vectors. This leaves the rest to sizes and to what the host works out. */
const MAX_UNIFORM_WORDS = 320;

/** Mesa's compile time grows with the square of an initialiser's length, and is about a second for this many words. */
const MOST_INITIALISED = 256;
/** Of a driver's cap on iterations. It is within the margin that `longestRun` leaves. */
const SHARE_FOR_ZEROING = 0.08;

/** Of the uniform buffers that have a computed index, those that there is room for. The rest are read from sheets. */
export function fitUniforms(indexed: readonly Memory[]): Memory[] {
  let room = MAX_UNIFORM_WORDS;
  return [...new Set(indexed)].filter(({ size }) => size <= room && (room -= size) >= 0);
}

export function uniformsOf({ name, size }: Memory, contents: Uint32Array): Uniforms {
  const words = new Uint32Array(4 * Math.ceil(size / 4));
  words.set(contents.subarray(0, size));
  return { [`${name}_words`]: words };
}

export function declareArray({ name, space, kind, size, table }: Memory): string {
  if (space === 'uniform') {
    const texels = Math.ceil(size / 4);
    return `uniform uvec4 ${name}_words[${texels}];
uvec4 ${name}_fetch(uint texel) { return ${name}_words[min(texel, ${texels - 1}u)]; }
`;
  }
  const type = `${SCALARS[kind]}[${size}]`;
  const values = times(size, (i) => literal(table?.[i] ?? 0, kind));
  return `${table ? 'const ' : ''}${type} ${name} = ${type}(${values.join(', ')});\n`;
}

/**
 * Gives the declarations of the local arrays, and the statements that `main` opens with to zero the long ones. Declared
 * within `main`, they would get an initialiser from the browser.
 */
export function declareLocals(memories: readonly Memory[], loopCap: number): [globals: string, zeroing: string] {
  let [globals, zeroing, room] = ['', '', SHARE_FOR_ZEROING * loopCap];
  for (const memory of memories.filter(({ space }) => space === 'local')) {
    const { name, kind, size } = memory;
    // The browser may add a loop of its own.
    const loops = size > MOST_INITIALISED && (room -= 2 * size) >= 0;
    globals += loops ? `${SCALARS[kind]} ${name}[${size}];\n` : declareArray(memory);
    if (loops) zeroing += `  for (int i = 0; i < ${size}; i++) ${name}[i] = ${literal(0, kind)};\n`;
  }
  return [globals, zeroing];
}

/** An index past the end gives the last element. */
export function printElement({ name, size }: Memory, index: string): string {
  return `${name}[min(${index}, ${size - 1}u)]`;
}

/** A statement. The result of a load must be declared, and zero. `name` gives the GLSL for a value. */
export function printAccess(access: Load | Store, name: (expr: Expr) => string): string {
  const { memory, address, valid } = access;
  const always = valid.op === 'constant' && valid.value;
  const element = always ? `${memory.name}[${name(address[0])}]` : printElement(memory, name(address[0]));
  const [to, from] = access.op === 'store' ? [element, name(access.values[0])] : [name(access.results[0]), element];
  return `${always ? '' : `if (${name(valid)}) `}${to} = ${from};`;
}
