// Checks a WGSL module at build time, and finds what its entry points take.
import { DownlevelError } from '../../ir/errors.js';
import type { Program } from '../../ir/nodes.js';
import { Fault } from '../../wgsl/fault.js';
import { compileWgsl } from '../../wgsl/index.js';
import { parse } from '../../wgsl/syntax/parser.js';
import { attributeOf, type Declaration } from '../../wgsl/syntax/tree.js';

/** Values to try for overrides that have none until run time. Bindings do not depend on them. */
const STAND_INS = [1, 64, 0];

export interface Reflection {
  /** An entry point has no program if no stand-in suits its overrides. */
  readonly entryPoints: ReadonlyMap<string, Program | undefined>;
  readonly overrides: readonly string[];
  /** Whether `constants` may name an override by number. */
  readonly hasOverrideIds: boolean;
}

function declarationsOf(source: string): readonly Declaration[] {
  try {
    return parse(source).declarations;
  } catch (error) {
    // Compiling finds the fault again, and gives it a place.
    if (error instanceof Fault) compileWgsl(source);
    throw error;
  }
}

/** An `'argument'` error is the caller's fault and not the module's: an override's value, or the entry point. */
function tryCompile(source: string, entryPoint?: string, constants?: Record<string, number>): Program | undefined {
  try {
    return compileWgsl(source, { entryPoint, constants });
  } catch (error) {
    if (error instanceof DownlevelError && error.code === 'argument') return undefined;
    throw error;
  }
}

/** Throws the `DownlevelError` that `engine.kernel` would. A module of render stages alone is only parsed. */
export function reflect(source: string): Reflection {
  const declarations = declarationsOf(source);
  const overrides = declarations.filter((each) => each.kind === 'override');
  const unset = overrides.filter((each) => !('initial' in each && each.initial));
  const namesOf = (stage: string): string[] =>
    declarations.filter((each) => attributeOf(each, stage)).map(({ name }) => name);

  function compile(entryPoint: string): Program | undefined {
    let program: Program | undefined;
    for (const value of STAND_INS) {
      program ??= tryCompile(source, entryPoint, Object.fromEntries(unset.map(({ name }) => [name, value])));
    }
    return program;
  }

  if (!['compute', 'vertex', 'fragment'].flatMap(namesOf).length) tryCompile(source);
  return {
    entryPoints: new Map(namesOf('compute').map((name) => [name, compile(name)])),
    overrides: overrides.map(({ name }) => name),
    hasOverrideIds: overrides.some((each) => attributeOf(each, 'id')),
  };
}
