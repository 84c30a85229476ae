// From the IR to a WGSL module.
import { walkProgram, type Global, type InputName, type Program, type Triple } from '../../../ir/nodes.js';
import { guardBounds } from '../../../ir/passes/guard-bounds.js';
import { replaceGlobals } from '../../../ir/passes/rewrite.js';
import { typeName, type Type } from '../../../ir/types.js';
import { hideConstants } from './hide-constants.js';
import { inputDeclaration, printProgram, type PrintedProgram } from './print.js';

/** The entry point that we put around the kernel's own. Its body may read `grid`. */
export interface Launcher {
  readonly inputs: readonly InputName[];
  readonly body: string;
  readonly readsGrid: boolean;
}

export interface GenerateOptions {
  readonly unchecked?: boolean;
  /** Replaces sampling with arithmetic, and gives the WGSL functions that it calls. */
  readonly filterInShader?: (program: Program) => { program: Program; helpers: string };
  readonly launch?: (kernel: PrintedProgram, workgroupSize: Triple) => Launcher;
}

export interface Shader {
  readonly code: string;
  readonly entryPoint: string;
  /** What to bind, at the slots that `code` uses. Each has the name of the program's variable, or is the grid. */
  readonly globals: readonly Global[];
  readonly constants?: Readonly<Record<string, number>>;
}

/** No variable in a source can have this name. */
export const GRID_NAME = '';

/** Every device allows this many uniforms, and many allow no more. */
const GUARANTEED_UNIFORMS = 12;
const GRID_TYPE: Type = { form: 'array', element: { form: 'vector', kind: 'u32', size: 4 }, count: 2 };

/** Row 0 of `grid` counts invocations along each axis, and row 1 counts workgroups. */
function gridFor({ globals, entry }: Program): [declaration: string, variable: Global] {
  const uniforms = globals.filter(({ type }) => type.form === 'pointer' && type.space === 'uniform');
  const space = uniforms.length < GUARANTEED_UNIFORMS ? 'uniform' : 'storage';
  const type: Type = { form: 'pointer', space, access: 'read', target: GRID_TYPE };
  return [
    `@group(0) @binding(${globals.length}) var<${space}> grid: ${typeName(GRID_TYPE)};`,
    { op: 'global', name: GRID_NAME, span: entry.span, type, slot: { group: 0, binding: globals.length } },
  ];
}

function hasBarriers(program: Program): boolean {
  let found = false;
  walkProgram(program, ({ op }) => (found ||= op === 'barrier' || op === 'uniformLoad'));
  return found;
}

/** A kernel with barriers is only ever given whole workgroups, and a test around it would not be uniform. */
function mayBeRagged(program: Program): boolean {
  return program.workgroupSize.some((size) => size > 1) && !hasBarriers(program);
}

/** What `generateShader` needs first: that each access can see the variable behind it. */
export async function exposeResources(program: Program): Promise<Program> {
  const passesResources = program.functions.some(({ parameters }) =>
    parameters.some(({ type }) => ['pointer', 'texture', 'sampler'].includes(type.form)),
  );
  return passesResources ? (await import('../../../ir/passes/specialise-calls.js')).specialiseCalls(program) : program;
}

export function generateShader(source: Program, { unchecked, filterInShader, launch }: GenerateOptions = {}): Shader {
  let program = unchecked ? source : guardBounds(source);
  const filtered = filterInShader?.(program);
  // After the passes that add arithmetic on constants.
  program = hideConstants(filtered?.program ?? program);
  // In group 0, the source's own numbers meet no limit of the device.
  program = replaceGlobals(program, (global, binding) => ({ ...global, slot: global.slot && { group: 0, binding } }));

  const kernel = printProgram(program);
  const isRagged = mayBeRagged(program);
  const call = isRagged ? `if all(global_invocation_id < grid[0].xyz) { ${kernel.call} }` : kernel.call;
  const inputs = [...new Set<InputName>([...kernel.inputs, ...(isRagged ? ['global_invocation_id' as const] : [])])];
  const launcher = launch?.({ ...kernel, call }, program.workgroupSize) ?? { inputs, body: call, readsGrid: isRagged };
  const [gridDeclaration, grid] = gridFor(program);
  const code = [
    kernel.code,
    filtered?.helpers ?? '',
    launcher.readsGrid ? gridDeclaration : '',
    `@compute @workgroup_size(${program.workgroupSize.join(', ')})`,
    `fn main(${launcher.inputs.map((name) => `@builtin(${name}) ${inputDeclaration(name)}`).join(', ')}) {`,
    `  ${launcher.body}\n}\n`,
  ].join('\n');
  const globals = [...program.globals, ...(launcher.readsGrid ? [grid] : [])];
  return { code, entryPoint: 'main', globals: globals.filter(({ slot }) => slot) };
}
