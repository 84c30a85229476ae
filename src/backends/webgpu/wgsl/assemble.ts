// From the IR to a WGSL module.
import { download } from '../../../core/deadline.js';
import { walkProgram, type Global, type InputName, type Program, type Triple } from '../../../ir/nodes.js';
import { guardBounds } from '../../../ir/passes/guard-bounds.js';
import { replaceGlobals } from '../../../ir/passes/rewrite.js';
import { findSafeIndices } from '../../../ir/passes/safe-indices.js';
import { typeName, type PointerType, type Type } from '../../../ir/types.js';
import { GRID_NAME } from '../grid.js';
import { hideConstants } from './hide-constants.js';
import { inputDeclaration, printProgram, type PrintedProgram } from './print.js';

/** The entry point that we put around the kernel's own. Its body may read `grid`. */
export interface Launcher {
  readonly inputs: readonly InputName[];
  readonly body: string;
  readonly readsGrid: boolean;
  readonly workgroupSize: Triple;
}

/** A buffer that is ours and not the kernel's. The WGSL knows it by its name without the `#`. */
export interface OwnBuffer extends Omit<PointerType, 'form'> {
  readonly name: string;
}

/** Something that only some kernels need. Extensions apply in order, so a later one's launcher is the outer. */
export interface Extension {
  /** Runs once the bounds checks are in, and may give WGSL that the new program needs. */
  rewrite?(program: Program): { program: Program; helpers?: string };
  wrap?(launcher: Launcher): Launcher;
  /** What its WGSL uses besides `grid`. */
  readonly buffer?: OwnBuffer;
}

/** Those that a shader does without are undefined. */
export type Extensions = readonly (Extension | undefined)[];

export interface Shader {
  readonly code: string;
  readonly entryPoint: string;
  /**
   * What to bind, at the slots that `code` uses. Each has the name of the program's variable, or is ours. They are in the
   * order of their binding numbers, as dynamic offsets must be.
   */
  readonly globals: readonly Global[];
  readonly constants?: Readonly<Record<string, number>>;
}

/** Every device allows this many uniforms, and many allow no more. */
const GUARANTEED_UNIFORMS = 12;
const GRID_TYPE: Type = { form: 'array', element: { form: 'vector', kind: 'u32', size: 4 }, count: 3 };

function gridBuffer({ globals }: Program): OwnBuffer {
  const uniforms = globals.filter(({ type }) => type.form === 'pointer' && type.space === 'uniform');
  const space = uniforms.length < GUARANTEED_UNIFORMS ? 'uniform' : 'storage';
  return { name: GRID_NAME, space, access: 'read', target: GRID_TYPE };
}

export function hasBarriers(program: Program): boolean {
  let found = false;
  walkProgram(program, ({ op }) => (found ||= op === 'barrier' || op === 'uniformLoad'));
  return found;
}

/** SwiftShader zeroes workgroup memory again for every four invocations, unless the shader has a barrier. */
export function lacksBarrier(program: Program): boolean {
  const shares = program.globals.some(({ type }) => type.form === 'pointer' && type.space === 'workgroup');
  return shares && !hasBarriers(program);
}

/** A kernel with barriers is only ever given whole workgroups, and a test around it would not be uniform. */
function mayBeRagged(program: Program): boolean {
  return program.workgroupSize.some((size) => size > 1) && !hasBarriers(program);
}

/** What `guardBounds` needs first: that each access can see the variable behind it. */
export async function exposeResources(program: Program): Promise<Program> {
  const passesResources = program.functions.some(({ parameters }) =>
    parameters.some(({ type }) => ['pointer', 'texture', 'sampler'].includes(type.form)),
  );
  if (!passesResources) return program;
  return (await download(import('../../../ir/passes/specialise-calls.js'))).specialiseCalls(program);
}

/** Calls the kernel for exactly the threads that were asked for. */
function basicLauncher(program: Program, { call, inputs }: PrintedProgram): Launcher {
  const { workgroupSize } = program;
  if (!mayBeRagged(program)) return { inputs, body: call, readsGrid: false, workgroupSize };
  const body = `if all(global_invocation_id < grid[0].xyz) { ${call} }`;
  return { inputs: [...inputs, 'global_invocation_id'], body, readsGrid: true, workgroupSize };
}

/** What every shader of one kernel is made with. */
export interface Tools {
  readonly unchecked?: boolean;
  /** See textures.ts. It applies ahead of any other extension. */
  readonly forTextures?: Extension;
}

export function assembleShader(source: Program, tools: Tools, more: Extensions = []): Shader {
  const extensions = [tools.forTextures, ...more].filter((extension) => !!extension);
  let program = tools.unchecked ? source : guardBounds(source, findSafeIndices(source));
  const lines: string[] = [];
  for (const { rewrite } of extensions) {
    const rewritten = rewrite?.(program);
    program = rewritten?.program ?? program;
    if (rewritten?.helpers) lines.push(rewritten.helpers);
  }
  // After the passes that add arithmetic on constants.
  program = hideConstants(program);
  // In group 0, the source's own numbers meet no limit of the device.
  program = replaceGlobals(program, (global, binding) => ({ ...global, slot: global.slot && { group: 0, binding } }));

  const kernel = printProgram(program);
  const launcher = extensions.reduce((inner, { wrap }) => wrap?.(inner) ?? inner, basicLauncher(program, kernel));
  const globals = [...program.globals];
  const buffers = extensions.flatMap(({ buffer }) => buffer ?? []);
  for (const { name, ...type } of launcher.readsGrid ? [gridBuffer(program), ...buffers] : buffers) {
    const binding = globals.length;
    const space = type.space === 'storage' ? `storage, ${type.access}` : type.space;
    const slot = { group: 0, binding };
    globals.push({ op: 'global', name, span: program.entry.span, type: { form: 'pointer', ...type }, slot });
    lines.push(`@group(0) @binding(${binding}) var<${space}> ${name.slice(1)}: ${typeName(type.target)};`);
  }
  const parameters = [...new Set(launcher.inputs)].map((name) => `@builtin(${name}) ${inputDeclaration(name)}`);
  const code = [
    `${program.enablesHalves ? 'enable f16;\n' : ''}${kernel.code}\n`,
    ...lines,
    `@compute @workgroup_size(${launcher.workgroupSize.join(', ')})`,
    `fn main(${parameters.join(', ')}) {`,
    ...(lacksBarrier(program) ? ['  workgroupBarrier();'] : []),
    `  ${launcher.body}\n}\n`,
  ].join('\n');
  return { code, entryPoint: 'main', globals: globals.filter(({ slot }) => slot) };
}
