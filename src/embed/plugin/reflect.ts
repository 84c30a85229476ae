// Checks a WGSL module at build time, and finds what its entry points take.
import { DownlevelError } from '../../ir/errors.js';
import type { Program } from '../../ir/nodes.js';
import { compileWgsl } from '../../wgsl/index.js';
import { attributeOf } from '../../wgsl/syntax/tree.js';
import { declarationsOf, entryPointsOf } from './outline.js';

/** Values to try for overrides that have none until run time. Bindings do not depend on them. */
const STAND_INS = [1, 64, 0];
const STAGES = ['compute', 'vertex', 'fragment'];

export interface Reflection {
  /** An entry point has no program if no stand-in suits its overrides. */
  readonly entryPoints: ReadonlyMap<string, Program | undefined>;
  readonly overrides: readonly string[];
  /** Whether `constants` may name an override by number. */
  readonly hasOverrideIds: boolean;
}

/** An `'argument'` error is not the module's fault: an override needs its value, or there is no entry point. */
function check(source: string, entryPoint?: string): Program | undefined {
  try {
    return compileWgsl(source, { entryPoint });
  } catch (error) {
    if (error instanceof DownlevelError && error.code === 'argument') return undefined;
    throw error;
  }
}

function compileWithStandIns(source: string, entryPoint: string, unset: readonly string[]): Program | undefined {
  for (const value of STAND_INS) {
    try {
      return compileWgsl(source, { entryPoint, constants: Object.fromEntries(unset.map((name) => [name, value])) });
    } catch (error) {
      // The module has passed its check, so this value is at fault.
      if (!(error instanceof DownlevelError)) throw error;
    }
  }
  return undefined;
}

/** Throws the `DownlevelError` that `engine.kernel` would. A module of render stages alone is only parsed. */
export function reflect(source: string): Reflection {
  const declarations = declarationsOf(source);
  const overrides = declarations.filter((each) => each.kind === 'override');
  const unset = overrides.filter((each) => !('initial' in each && each.initial)).map(({ name }) => name);

  if (!STAGES.some((stage) => entryPointsOf(declarations, stage).length)) check(source);
  return {
    entryPoints: new Map(
      entryPointsOf(declarations, 'compute').map((name) => [
        name,
        check(source, name) ?? compileWithStandIns(source, name, unset),
      ]),
    ),
    overrides: overrides.map(({ name }) => name),
    hasOverrideIds: overrides.some((each) => attributeOf(each, 'id')),
  };
}
