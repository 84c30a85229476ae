// A short proof that every barrier is in uniform control flow. Most kernels pass it, and never fetch uniformity.ts.
//
// It is coarser than that analysis, so it proves nothing that the analysis would reject. A variable depends on all that
// is ever stored in it, a function on all its calls, a loop or a switch on every jump out of it, and an instruction on
// every `return` before it.
import { childBlocks, rootOf, type Block, type Func, type Value } from '../../ir/nodes.js';

/** A function stands for the control flow in which it is called, and its body for its result. */
type Vertex = Value | Func | Block;

const VARYING: Vertex = [];

function varies(value: Value): boolean {
  if (value.op === 'input') return value.name !== 'workgroup_id' && value.name !== 'num_workgroups';
  if (value.op === 'texture') return value.operation === 'Load';
  const type = value.op === 'load' ? value.args[0].type : undefined;
  return value.op === 'atomic' || (type?.form === 'pointer' && type.space !== 'function' && type.access !== 'read');
}

export function isPlainlyUniform(functions: readonly Func[]): boolean {
  const dependencies = new Map<Vertex, Vertex[]>();
  const mustBeUniform = new Set<Vertex>();
  let lastReturn: Vertex;

  function depend(vertex: Vertex, on: Vertex): void {
    if (!dependencies.get(vertex)?.push(on)) dependencies.set(vertex, [on]);
  }

  /** `control` decides whether the block runs. `loop` is where `continue` goes, and `exit` is what `break` leaves. */
  function visit(block: Block, control: Vertex, loop: Vertex, exit: Vertex): void {
    for (const node of block) {
      const { op } = node;
      depend(node, control);
      depend(node, lastReturn);
      node.args.forEach((arg, i) => {
        if (varies(arg)) depend(arg, VARYING);
        depend(node, arg);
        if (op === 'call') depend(node.callee.parameters[i], arg);
        if (arg.type.form !== 'pointer' || arg.type.space !== 'function') return;
        if (op === 'store') depend(rootOf(arg), node);
        if (op === 'call') depend(rootOf(arg), VARYING);
      });
      if (op === 'barrier' || op === 'uniformLoad') mustBeUniform.add(node);
      if (op === 'break' || op === 'breakIf') depend(exit, node);
      if (op === 'continue') depend(loop, node);
      if (op === 'return') lastReturn = node;
      if (op === 'call') {
        depend(node.callee, control);
        depend(node.callee, lastReturn);
        depend(node, node.callee.body);
      }
      for (const child of childBlocks(node)) visit(child, node, op === 'loop' ? node : loop, op === 'if' ? exit : node);
      if (op === 'loop') depend(node, lastReturn);
    }
  }

  for (const func of functions) {
    lastReturn = func;
    visit(func.body, func, func, func);
    depend(func.body, lastReturn);
  }
  for (const vertex of mustBeUniform) for (const next of dependencies.get(vertex) ?? []) mustBeUniform.add(next);
  return !mustBeUniform.has(VARYING);
}
