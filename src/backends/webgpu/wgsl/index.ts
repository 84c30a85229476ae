// From the IR to a WGSL module, for any kernel. A plain one needs only `guardBounds` and `assembleShader`.
import type { Global, Program } from '../../../ir/nodes.js';
import { guardBounds } from '../../../ir/passes/guard-bounds.js';
import { guardTextures } from '../../../ir/passes/guard-textures.js';
import { replaceGlobals } from '../../../ir/passes/rewrite.js';
import type { Type } from '../../../ir/types.js';
import { BGRA_DISGUISE } from '../formats.js';
import { LEDGER_NAME } from '../grid.js';
import { assembleShader, type Launcher, type OwnBuffer, type Shader } from './assemble.js';
import { isCounter } from './counters.js';

export { exposeResources } from './assemble.js';

/** Something that only some kernels need. Extensions apply in order, so a later one's launcher is the outer. */
export interface Extension {
  /** Runs once the bounds checks are in, and may give WGSL that the new program needs. */
  rewrite?(program: Program): { program: Program; helpers?: string };
  wrap?(launcher: Launcher): Launcher;
  /** Whether its WGSL uses `ledger`, an array of atomic words. */
  readonly writesLedger?: boolean;
}

export interface GenerateOptions {
  readonly unchecked?: boolean;
  readonly extensions?: readonly Extension[];
}

const WORDS: Type = { form: 'array', element: { form: 'atomic', kind: 'u32' } };
const LEDGER: OwnBuffer = { name: LEDGER_NAME, space: 'storage', access: 'read_write', target: WORDS };

function disguiseBgra(global: Global): Global {
  const { type } = global;
  if (type.form !== 'texture' || type.storage?.format !== 'bgra8unorm') return global;
  return { ...global, type: { ...type, storage: { ...type.storage, format: BGRA_DISGUISE.format } } };
}

export function generateShader(source: Program, { unchecked, extensions = [] }: GenerateOptions = {}): Shader {
  const hasTextures = source.globals.some(({ type }) => type.form === 'texture');
  let program = unchecked ? source : guardBounds(source);
  if (hasTextures) program = replaceGlobals(unchecked ? program : guardTextures(program), disguiseBgra);
  const helpers: string[] = [];
  for (const { rewrite } of extensions) {
    const rewritten = rewrite?.(program);
    program = rewritten?.program ?? program;
    if (rewritten?.helpers) helpers.push(rewritten.helpers);
  }
  return assembleShader(program, {
    helpers,
    buffers: extensions.some(({ writesLedger }) => writesLedger) ? [LEDGER] : [],
    wrap: (launcher) => extensions.reduce((inner, { wrap }) => wrap?.(inner) ?? inner, launcher),
    isCounter,
  });
}
