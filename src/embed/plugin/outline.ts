// What a module declares, as far as its syntax alone shows.
import { Fault } from '../../wgsl/fault.js';
import { parseWgsl } from '../../wgsl/index.js';
import { attributeOf, type Declaration } from '../../wgsl/syntax/tree.js';

/** Gives none for a syntax error. Compiling finds that again, and gives it a place. */
export function declarationsOf(source: string): readonly Declaration[] {
  try {
    return parseWgsl(source).declarations;
  } catch (error) {
    if (error instanceof Fault) return [];
    throw error;
  }
}

/** The names of the entry points of a stage, such as `'compute'`. */
export function entryPointsOf(declarations: readonly Declaration[], stage: string): string[] {
  return declarations.filter((each) => attributeOf(each, stage)).map(({ name }) => name);
}
