// The IR: one compute entry point, typed, with overrides and const-expressions already folded.
//
// An instruction is also the value that it yields, and `args` refer to values by identity. Instructions run in block
// order, so nothing is left to evaluation order, and `&&` and `||` have become `if`. A value is visible in the rest of
// its block and the blocks nested there; the values of a loop's body are visible in its `continuing` block too.
//
// An index out of range is never an error. Extracting or loading through it gives zero, storing through it does
// nothing, and an atomic does nothing and gives zero. The same holds for texels, layers and mip levels.
import type { Operation } from './builtins.js';
import type { Span } from './errors.js';
import type { Access, PointerType, SamplerType, TextureType, Type } from './types.js';

/** Belongs to no block and may be used anywhere. */
export interface Constant {
  readonly op: 'constant';
  readonly type: Type;
  /** Flat scalars, with 0 and 1 for bools. Those past the end of the list are zero. */
  readonly values: readonly number[];
}

export type InputName =
  'global_invocation_id' | 'local_invocation_id' | 'local_invocation_index' | 'workgroup_id' | 'num_workgroups';

/** A built-in id. Belongs to no block, and is used only in the entry point. */
export interface Input {
  readonly op: 'input';
  readonly type: Type;
  readonly name: InputName;
}

export interface Parameter {
  readonly op: 'parameter';
  readonly type: Type;
  readonly name: string;
}

/** A module-scope variable. As a value it is a pointer to its memory, or the texture or sampler itself. */
export interface Global {
  readonly op: 'global';
  readonly type: PointerType | TextureType | SamplerType;
  readonly name: string;
  readonly span: Span;
  /** Present on all but private and workgroup variables. */
  readonly slot?: { readonly group: number; readonly binding: number };
  /** For a private variable. Without it, and in workgroup memory, a variable starts as zero. */
  readonly initial?: Constant;
}

interface Node<Op> {
  readonly op: Op;
  /** Void where the instruction yields nothing. */
  readonly type: Type;
  readonly args: readonly Value[];
  readonly span: Span;
}

/**
 * An operator or a pure built-in, as `builtins.ts` defines it. `convert` and `bitcast` give the node's own type.
 * Where WGSL mixes a scalar with a vector or a matrix, so does this.
 */
export interface Compute extends Node<'compute'> {
  readonly operation: Operation;
}

/** Joins the scalars of `args`, in order. A matrix takes all columns or all scalars; a splat repeats its argument. */
export type Construct = Node<'construct'>;

/** `[composite, index]` gives a part of a value. A struct's index is a constant. */
export type Extract = Node<'extract'>;

/** `[vector]` gives two to four of its components. */
export interface Swizzle extends Node<'swizzle'> {
  readonly components: readonly number[];
}

/** `[initial?]` gives a pointer to a function variable, set afresh (to zero by default) each time this runs. */
export interface Variable extends Node<'variable'> {
  readonly name: string;
}

/** `[pointer, index]` gives a pointer to a part, a vector's component included. A struct's index is a constant. */
export type AccessPart = Node<'access'>;

/** `[pointer]` */
export type Load = Node<'load'>;

/** `[pointer, value]` leaves padding as it was. */
export type Store = Node<'store'>;

/** `[pointer to a runtime-sized array]` */
export type ArrayLength = Node<'arrayLength'>;

export type AtomicOperation =
  'Load' | 'Store' | 'Add' | 'Sub' | 'Max' | 'Min' | 'And' | 'Or' | 'Xor' | 'Exchange' | 'CompareExchangeWeak';

/** The arguments and result of the built-in `atomic${operation}`. */
export interface Atomic extends Node<'atomic'> {
  readonly operation: AtomicOperation;
}

export interface Barrier extends Node<'barrier'> {
  readonly memory: 'workgroup' | 'storage' | 'texture';
}

/** `[pointer]` is `workgroupUniformLoad`: a load between two workgroup barriers. */
export type UniformLoad = Node<'uniformLoad'>;

export type TextureOperation = 'Load' | 'Store' | 'Dimensions' | 'NumLayers' | 'NumLevels' | 'SampleLevel' | 'Gather';

/** `component` and `offset` are constants. */
export type TextureRole = 'component' | 'texture' | 'sampler' | 'coords' | 'layer' | 'level' | 'offset' | 'value';

/** The built-in `texture${operation}`, with its arguments in WGSL's order. */
export interface TextureCall extends Node<'texture'> {
  readonly operation: TextureOperation;
  /** What each of `args` is. */
  readonly roles: readonly TextureRole[];
}

export interface Call extends Node<'call'> {
  readonly callee: Func;
}

/** `[condition]` */
export interface If extends Node<'if'> {
  readonly accept: Block;
  readonly reject: Block;
}

export interface SwitchCase {
  readonly selectors: readonly number[];
  readonly isDefault: boolean;
  readonly body: Block;
}

/** `[selector]`. Exactly one case is the default, and none falls through. */
export interface Switch extends Node<'switch'> {
  readonly cases: readonly SwitchCase[];
}

/** Runs `body`, then `continuing`, until something leaves it. `for` and `while` become this. */
export interface Loop extends Node<'loop'> {
  readonly body: Block;
  readonly continuing: Block;
}

/** Leaves the nearest loop or switch. */
export type Break = Node<'break'>;

/** `[condition]` leaves the loop. Only the last instruction of a `continuing` block is one. */
export type BreakIf = Node<'breakIf'>;

/** Goes to the nearest loop's `continuing` block. */
export type Continue = Node<'continue'>;

/** `[value?]` */
export type Return = Node<'return'>;

export type Instruction =
  | Compute
  | Construct
  | Extract
  | Swizzle
  | Variable
  | AccessPart
  | Load
  | Store
  | ArrayLength
  | Atomic
  | Barrier
  | UniformLoad
  | TextureCall
  | Call
  | If
  | Switch
  | Loop
  | Break
  | BreakIf
  | Continue
  | Return;

export type Value = Constant | Input | Parameter | Global | Instruction;

/** Nothing follows a `break`, `continue` or `return` in its block. */
export type Block = readonly Instruction[];

export interface Func {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly result: Type;
  readonly body: Block;
  readonly span: Span;
}

export type Triple = readonly [number, number, number];

export interface Program {
  readonly source: string;
  /** Has no parameters: the built-in ids are `Input` values. */
  readonly entry: Func;
  readonly workgroupSize: Triple;
  /** What the entry point calls, at any depth, callees first. */
  readonly functions: readonly Func[];
  /** What the entry point uses, at any depth, in source order. */
  readonly globals: readonly Global[];
  /** The names of the module's other bindable variables. */
  readonly unusedBindings: readonly string[];
  /** Whether any type may hold an `f16`. */
  readonly enablesHalves?: boolean;
}

export function childBlocks(instruction: Instruction): Block[] {
  if (instruction.op === 'if') return [instruction.accept, instruction.reject];
  if (instruction.op === 'loop') return [instruction.body, instruction.continuing];
  return instruction.op === 'switch' ? instruction.cases.map(({ body }) => body) : [];
}

/** Visits each instruction of a block and its nested blocks, in order. It does not follow calls. */
export function walk(block: Block, visit: (instruction: Instruction) => void): void {
  for (const instruction of block) {
    visit(instruction);
    for (const child of childBlocks(instruction)) walk(child, visit);
  }
}

/** Visits each instruction of the entry point and of the functions that it calls, once. */
export function walkProgram(program: Program, visit: (instruction: Instruction) => void): void {
  for (const { body } of [...program.functions, program.entry]) walk(body, visit);
}

/** The variable or parameter that a pointer leads into. */
export function rootOf(pointer: Value): Value {
  return pointer.op === 'access' ? rootOf(pointer.args[0]) : pointer;
}

export function textureArgument(call: TextureCall, role: TextureRole): Value | undefined {
  return call.args[call.roles.indexOf(role)];
}

/** What a kernel is allowed to do with a variable, by its declaration. */
export function accessOf({ type }: Global): Access {
  if (type.form === 'pointer') return type.access;
  return (type.form === 'texture' && type.storage?.access) || 'read';
}
