// WGSL's uniformity analysis, on the IR: every invocation of a workgroup must reach each barrier together.
//
// Each function becomes a graph in which a value or a point of control flow leads to whatever it depends on. No path
// may lead from something that must be uniform to something that varies. A summary of the graph stands in for each call.
import {
  childBlocks,
  rootOf,
  walk,
  type Barrier,
  type Block,
  type Call,
  type Func,
  type Instruction,
  type Loop,
  type UniformLoad,
  type Value,
} from '../../ir/nodes.js';
import type { PointerType } from '../../ir/types.js';
import { afterLoop, afterSwitch, BREAK, CONTINUE, NEXT, RETURN, sequence } from '../behaviours.js';
import { fail, type Wording } from '../fault.js';
import type { Spend } from '../limits.js';
import { Contents, type Join, type Vertex } from './contents.js';

/**
 * What a function's graph starts from, by index: that which varies, the control flow of the call, and then for each
 * parameter its value and what it points to.
 */
type Sources = readonly number[];
const VARYING = 0;
const CALL_SITE = 1;

interface Summary {
  /** The sources that must be uniform, each with a barrier that needs it to be. */
  readonly required: ReadonlyMap<number, Barrier | UniformLoad>;
  readonly result: Sources;
  /** For each parameter that points to a function variable, what that holds afterwards. */
  readonly outputs: readonly (Sources | undefined)[];
}

interface Exits {
  readonly break?: Join;
  readonly continue?: Join;
  readonly return: Join;
}

function isLocalPointer({ type }: Value): boolean {
  return type.form === 'pointer' && type.space === 'function';
}

function brokenRule(barrier: Barrier | UniformLoad, func: Func, through?: Func): Wording {
  const rule =
    barrier.op === 'barrier'
      ? `'${barrier.memory}Barrier' needs uniform control flow`
      : "'workgroupUniformLoad' needs uniform control flow and a uniform pointer";
  return through ? `${rule}, but '${func.name}' calls '${through.name}' non-uniformly` : rule;
}

function summarise(func: Func, summaries: ReadonlyMap<Func, Summary>, spend: Spend): Summary {
  const sources: Vertex[] = [[], []];
  const varying = sources[VARYING];
  const vertices = new Map<Value, Vertex>();
  const contents = new Contents((steps) => spend(steps, func.span));
  const requirements: { vertex: Vertex; barrier: Barrier | UniformLoad; through?: Func }[] = [];
  const result: Vertex = [];
  let control = sources[CALL_SITE];

  for (const parameter of func.parameters) {
    const [own, pointee]: Vertex[] = [[], []];
    sources.push(own, pointee);
    vertices.set(parameter, own);
    contents.set(parameter, pointee);
  }

  const sourceIndices = new Map(sources.map((source, index) => [source, index]));

  function vertexOf(value: Value): Vertex {
    if (value.op !== 'input') return vertices.get(value) ?? [];
    return value.name === 'workgroup_id' || value.name === 'num_workgroups' ? [] : varying;
  }

  function pointeeOf(pointer: Value): Vertex {
    if (isLocalPointer(pointer)) return contents.get(rootOf(pointer));
    return (pointer.type as PointerType).access === 'read_write' ? varying : [];
  }

  function write(pointer: Value, written: Vertex): void {
    const root = rootOf(pointer);
    if (isLocalPointer(pointer)) contents.set(root, root === pointer ? written : [written, contents.get(root)]);
  }

  function call({ callee, args, span }: Call): Vertex {
    const summary = summaries.get(callee)!;
    const actual = [varying, control, ...args.flatMap((arg) => [vertexOf(arg), [vertexOf(arg), pointeeOf(arg)]])];
    const resolve = (indices: Sources): Vertex => [control, ...indices.map((index) => actual[index])];
    summary.required.forEach((barrier, index) =>
      requirements.push({ vertex: actual[index], barrier, through: callee }),
    );
    summary.outputs.forEach((output, i) => {
      spend(output?.length ?? 0, span);
      if (output) write(args[i], [vertexOf(args[i]), resolve(output)]);
    });
    return resolve(summary.result);
  }

  function branch(instruction: Instruction, condition: Vertex, exits: Exits): number {
    const before = control;
    const join = contents.join();
    const isSwitch = instruction.op === 'switch';
    const ends: Vertex = [];
    let behaviours = 0;
    for (const child of childBlocks(instruction)) {
      const undo = contents.checkpoint();
      control = condition;
      const own = block(child, isSwitch ? { ...exits, break: join } : exits);
      if (own & NEXT) join.arrive();
      behaviours |= own;
      ends.push(control);
      undo();
    }
    join.finish();
    if (isSwitch) behaviours = afterSwitch(behaviours);
    // Invocations come together again only if none can have left by another way.
    control = behaviours === NEXT ? before : ends;
    return behaviours;
  }

  function loop({ body, continuing, span }: Loop, exits: Exits): number {
    const before = control;
    const top: Vertex = (control = [before]);
    const carried = new Map<Value, Vertex>();
    for (const child of [body, continuing]) {
      walk(child, ({ op, args }) => {
        spend(1, span);
        if (op !== 'store' && op !== 'call') return;
        for (const root of args.filter(isLocalPointer).map(rootOf)) carried.set(root, [contents.get(root)]);
      });
    }
    carried.forEach((vertex, variable) => contents.set(variable, vertex));

    const inner = { ...exits, break: contents.join(), continue: contents.join() };
    let behaviours = block(body, inner);
    if (behaviours & NEXT) inner.continue.arrive();
    if (behaviours & (NEXT | CONTINUE)) {
      inner.continue.finish();
      behaviours |= block(continuing, inner);
      top.push(control);
      carried.forEach((vertex, variable) => vertex.push(contents.get(variable)));
    }
    inner.break.finish();
    behaviours = afterLoop(behaviours);
    if (behaviours === NEXT) control = before;
    return behaviours;
  }

  function visit(instruction: Instruction, exits: Exits): number {
    const { args } = instruction;
    let vertex: Vertex = [control, ...args.map(vertexOf)];
    switch (instruction.op) {
      case 'if':
      case 'switch':
        return branch(instruction, vertex, exits);
      case 'loop':
        return loop(instruction, exits);
      case 'breakIf':
        control = vertex;
        exits.break!.arrive();
        return NEXT | BREAK;
      case 'break':
        exits.break!.arrive();
        return BREAK;
      case 'continue':
        exits.continue!.arrive();
        return CONTINUE;
      case 'return':
        result.push(vertex);
        exits.return.arrive();
        return RETURN;
      case 'variable':
        contents.set(instruction, vertex);
        return NEXT;
      case 'store':
        write(args[0], vertex);
        break;
      case 'load':
        vertex.push(pointeeOf(args[0]));
        break;
      case 'atomic':
        vertex = varying;
        break;
      case 'texture': {
        const { type } = args[0];
        if (instruction.operation === 'Load' && type.form === 'texture' && type.storage?.access === 'read_write')
          vertex = varying;
        break;
      }
      case 'barrier':
      case 'uniformLoad':
        requirements.push({ vertex, barrier: instruction });
        break;
      case 'call':
        vertex = call(instruction);
    }
    vertices.set(instruction, vertex);
    return NEXT;
  }

  function block(instructions: Block, exits: Exits): number {
    return instructions.reduce((behaviours, instruction) => sequence(behaviours, visit(instruction, exits)), NEXT);
  }

  /** The sources that a vertex leads to, other than by way of those already `seen`. */
  function sourcesOf(start: Vertex, seen = new Set<Vertex>()): Sources {
    const found: number[] = [];
    for (const stack = [start]; stack.length;) {
      const vertex = stack.pop()!;
      if (seen.has(vertex)) continue;
      seen.add(vertex);
      spend(1, func.span);
      if (sourceIndices.has(vertex)) found.push(sourceIndices.get(vertex)!);
      for (const next of vertex) stack.push(next);
    }
    return found;
  }

  const end = contents.join();
  if (block(func.body, { return: end }) & NEXT) end.arrive();
  end.finish();

  const required = new Map<number, Barrier | UniformLoad>();
  const seen = new Set<Vertex>();
  for (const { vertex, barrier, through } of requirements) {
    for (const index of sourcesOf(vertex, seen)) required.set(index, barrier);
    if (required.has(VARYING)) fail(brokenRule(barrier, func, through), barrier.span);
  }
  return {
    required,
    result: sourcesOf(result),
    outputs: func.parameters.map((each) => (isLocalPointer(each) ? sourcesOf(contents.get(each)) : undefined)),
  };
}

/** Callees must come first. */
export function checkUniformity(functions: readonly Func[], spend: Spend): void {
  const summaries = new Map<Func, Summary>();
  for (const func of functions) summaries.set(func, summarise(func, summaries, spend));
}
