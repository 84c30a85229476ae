// From the IR to a WGSL module.
import { walkProgram, type Global, type InputName, type Program, type Triple } from '../../../ir/nodes.js';
import { guardBounds } from '../../../ir/passes/guard-bounds.js';
import { specialiseCalls } from '../../../ir/passes/specialise-calls.js';
import { hideConstants } from './hide-constants.js';
import { inputDeclaration, printProgram, type PrintedProgram } from './print.js';
import { rewriteProgram } from '../../../ir/passes/rewrite.js';

/** The entry point that we put around the kernel's own. Its body may read the uniform `grid`. */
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

/** Row 0 of the uniform `grid` counts invocations along each axis, and row 1 counts workgroups. */
const GRID: Global = {
  op: 'global',
  name: GRID_NAME,
  span: { start: 0, end: 0 },
  type: {
    form: 'pointer',
    space: 'uniform',
    access: 'read',
    target: { form: 'array', element: { form: 'vector', kind: 'u32', size: 4 }, count: 2 },
  },
};

function hasBarriers(program: Program): boolean {
  let found = false;
  walkProgram(program, ({ op }) => (found ||= op === 'barrier' || op === 'uniformLoad'));
  return found;
}

/** A kernel with barriers is only ever given whole workgroups, and a test around it would not be uniform. */
export function mayBeRagged(program: Program): boolean {
  return program.workgroupSize.some((size) => size > 1) && !hasBarriers(program);
}

/** Puts every binding in group 0, so that the source's numbers meet no limit of the device. */
function renumberBindings(program: Program): Program {
  const globals = program.globals.map((global, binding) =>
    global.slot ? { ...global, slot: { group: 0, binding } } : global,
  );
  const renamed = new Map(program.globals.map((global, index) => [global, globals[index]]));
  return { ...rewriteProgram(program, () => undefined, renamed), globals };
}

export function generateShader(source: Program, { unchecked, filterInShader, launch }: GenerateOptions = {}): Shader {
  // First, since the passes after it must see the resource behind each parameter.
  let program = specialiseCalls(source);
  if (!unchecked) program = guardBounds(program);
  const filtered = filterInShader?.(program);
  // After the passes that add arithmetic on constants.
  program = renumberBindings(hideConstants(filtered?.program ?? program));

  const kernel = printProgram(program);
  const isRagged = mayBeRagged(program);
  const call = isRagged ? `if all(global_invocation_id < grid[0].xyz) { ${kernel.call} }` : kernel.call;
  const inputs = [...new Set<InputName>([...kernel.inputs, ...(isRagged ? ['global_invocation_id' as const] : [])])];
  const launcher = launch?.({ ...kernel, call }, program.workgroupSize) ?? { inputs, body: call, readsGrid: isRagged };
  const binding = program.globals.length;
  const code = [
    kernel.code,
    filtered?.helpers ?? '',
    launcher.readsGrid ? `@group(0) @binding(${binding}) var<uniform> grid: array<vec4u, 2>;` : '',
    `@compute @workgroup_size(${program.workgroupSize.join(', ')})`,
    `fn main(${launcher.inputs.map((name) => `@builtin(${name}) ${inputDeclaration(name)}`).join(', ')}) {`,
    `  ${launcher.body}\n}\n`,
  ].join('\n');
  const globals = [...program.globals, ...(launcher.readsGrid ? [{ ...GRID, slot: { group: 0, binding } }] : [])];
  return { code, entryPoint: 'main', globals: globals.filter(({ slot }) => slot) };
}
