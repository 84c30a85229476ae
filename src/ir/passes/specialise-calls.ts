import { sourceError } from '../source-errors.js';
import type { AccessPart, Call, Func, Parameter, Program, Value } from '../nodes.js';
import { typeName } from '../types.js';
import { Builder, rewriteBlock, type Rule } from './rewrite.js';

const MAX_COPIES_OF_A_FUNCTION = 1024;

/** A pointer as a variable and the steps into it. Any other value is its own root. */
function pathOf(value: Value): { root: Value; steps: AccessPart[] } {
  const steps: AccessPart[] = [];
  let root = value;
  for (; root.op === 'access'; root = root.args[0]) steps.unshift(root);
  return { root, steps };
}

/**
 * Copies each function for each way in which it is given pointers, textures and samplers. Afterwards a function names
 * module-scope variables directly, indices travel as plain arguments, and the only pointer parameters are to whole
 * function variables. So each access can see its bounds and its resource, and no optional WGSL feature is needed.
 */
export function specialiseCalls(program: Program): Program {
  const functions: Func[] = [];
  const copies = new Map<Func, Map<string, Func>>();

  function copyFor({ callee, args, span }: Call): Func {
    const parameters: Parameter[] = [];
    const values = new Map<Value, Value>();
    const prologue = new Builder([], span);
    callee.parameters.forEach((parameter, position) => {
      const receive = (value: Value, isFixed: boolean): Value =>
        isFixed ? value : parameters[parameters.push({ ...parameter, type: value.type }) - 1];
      const { root, steps } = pathOf(args[position]);
      let value = receive(root, root.op === 'global');
      for (const { type, args: stepArgs } of steps) {
        value = prologue.add('access', type, [value, receive(stepArgs[1], isMember(stepArgs[0]))]);
      }
      values.set(parameter, value);
    });
    const copy = { ...callee, parameters, body: rewriteBlock(callee.body, rule, values, prologue.block) };
    functions.push(copy);
    return copy;
  }

  const rule: Rule = (node, code) => {
    if (node.op !== 'call') return;
    const passed: Value[] = [];
    const shapes = node.args.map((arg) => {
      const { root, steps } = pathOf(arg);
      if (root.op !== 'global') passed.push(root);
      const route = steps.map(({ args: [base, index] }) => {
        if (isMember(base) && index.op === 'constant') return index.values[0] ?? 0;
        passed.push(index);
        return typeName(index.type);
      });
      return [root.op === 'global' ? root.name : typeName(root.type), route];
    });
    const key = shapes.join(';');
    const known = copies.get(node.callee) ?? new Map<string, Func>();
    copies.set(node.callee, known);
    if (!known.has(key)) {
      if (known.size === MAX_COPIES_OF_A_FUNCTION) {
        const message = `'${node.callee.name}' is called with too many different pointers`;
        throw sourceError('limit', message, program.source, node.span);
      }
      known.set(key, copyFor(node));
    }
    return code.add('call', node.type, passed, { callee: known.get(key) });
  };

  return {
    ...program,
    functions,
    entry: { ...program.entry, body: rewriteBlock(program.entry.body, rule, new Map()) },
  };
}

function isMember({ type }: Value): boolean {
  return type.form === 'pointer' && type.target.form === 'struct';
}
