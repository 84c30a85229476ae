// Runs a workgroup with barriers on fewer invocations. Each stands for several, and has a copy of every value for each.
// Barriers are in uniform control flow, so the copies share the branches and loops that lead to one, and take turns at
// everything else.
import {
  childBlocks,
  walk,
  type Block,
  type Func,
  type Global,
  type Instruction,
  type Program,
  type Value,
} from '../../../ir/nodes.js';
import { BOOL, Builder, constant, rewriteBlock, U32, type Rule } from '../../../ir/passes/rewrite.js';
import { vectorType, VOID, type Type } from '../../../ir/types.js';
import { volumeOf } from '../grid.js';

/** What stands for each value of the program in one copy. */
interface Copy {
  readonly values: Map<Value, Value>;
  /** Its own versions of the functions with no barrier, which see its own private variables. */
  readonly functions: Map<Func, Func>;
}

const JUMPS: Instruction['op'][] = ['break', 'breakIf', 'continue', 'return'];
const VEC3U = vectorType('u32', 3) as Type;

function contains(block: Block, test: (node: Instruction) => boolean): boolean {
  let found = false;
  walk(block, (node) => (found ||= test(node)));
  return found;
}

/** Whether control can leave an instruction by one of these jumps. */
function escapes(node: Instruction, jumps: Instruction['op'][] = JUMPS): boolean {
  const passing = jumps.filter((op) => (node.op === 'loop' ? op === 'return' : node.op !== 'switch' || op !== 'break'));
  return jumps.includes(node.op) || childBlocks(node).some((block) => block.some((child) => escapes(child, passing)));
}

/** Whether a loop with this body is sure to be able to start another iteration. */
function goesRound(body: Block): boolean {
  const last = body[body.length - 1];
  if (!last || last.op === 'continue' || !escapes(last)) return true;
  return last.op === 'if' && childBlocks(last).some(goesRound);
}

/** Gives each copy the ids of the invocation that it stands for. */
function assignIds(program: Program, copies: readonly Copy[], code: Builder): void {
  const [x, y] = program.workgroupSize;
  const width = volumeOf(program.workgroupSize) / copies.length;
  const by = (operation: '+' | '/' | '%', value: Value, number: number): Value =>
    code.compute(operation, U32, value, constant(U32, number));
  copies.forEach(({ values }, turn) => {
    const index = by('+', { op: 'input', type: U32, name: 'local_invocation_index' }, turn * width);
    const local = code.add('construct', VEC3U, [
      by('%', index, x),
      by('%', by('/', index, x), y),
      by('/', index, x * y),
    ]);
    const group: Value = { op: 'input', type: VEC3U, name: 'workgroup_id' };
    const corner = code.compute('*', VEC3U, group, constant(VEC3U, ...program.workgroupSize));
    const ids: Record<string, Value> = {
      local_invocation_index: index,
      local_invocation_id: local,
      global_invocation_id: code.compute('+', VEC3U, corner, local),
    };
    walk(program.entry.body, ({ args }) => {
      for (const arg of args) if (arg.op === 'input' && arg.name in ids) values.set(arg, ids[arg.name]);
    });
  });
}

/** `count` divides the workgroup's size. Gives nothing if some jump is not sure to be taken by all copies or by none. */
export function widenInvocations(program: Program, count: number): Program | undefined {
  const copies = Array.from({ length: count }, (): Copy => ({ values: new Map(), functions: new Map() }));
  const functions: Func[] = [];
  /** The functions with barriers. Each takes the arguments of all copies, and gives an array of their results. */
  const shared = new Map<Func, Func>();
  let isSound = true;
  const isBarrier = (node: Instruction): boolean =>
    node.op === 'barrier' || node.op === 'uniformLoad' || (node.op === 'call' && shared.has(node.callee));
  const waits = (block: Block): boolean => contains(block, isBarrier);
  const resultsOf = (type: Type): Type => (type.form === 'void' ? type : { form: 'array', element: type, count });
  const valueIn = ({ values }: Copy, value: Value): Value => values.get(value) ?? value;
  const callsOwn =
    (copy: Copy): Rule =>
    (node, code) =>
      node.op === 'call' ? code.keep({ ...node, callee: copy.functions.get(node.callee) ?? node.callee }) : undefined;

  /** `ahead` has the jumps that would skip a barrier from the end of this block, and so must be uniform. */
  function widen(block: Block, ahead: Instruction['op'][], into: Instruction[] = []): Block {
    block.forEach((node, index) => {
      const code = new Builder(into, node.span);
      if (!waits([node]) && !escapes(node)) {
        for (const copy of copies) rewriteBlock([node], callsOwn(copy), copy.values, into);
        return;
      }
      const uniform = waits(block.slice(index + 1)) ? JUMPS : ahead;
      const args = node.args.map((arg) => valueIn(copies[0], arg));
      const allArgs = copies.flatMap((copy) => node.args.map((arg) => valueIn(copy, arg)));
      const inner = (child: Block, jumps = uniform): Block => widen(child, jumps);
      if (node.op === 'call') {
        const results = code.keep({
          ...node,
          type: resultsOf(node.type),
          args: allArgs,
          callee: shared.get(node.callee)!,
        });
        if (node.type.form === 'void') return;
        copies.forEach(({ values }, turn) =>
          values.set(node, code.add('extract', node.type, [results, constant(U32, turn)])),
        );
      } else if (node.op === 'if') {
        code.keep({ ...node, args, accept: inner(node.accept), reject: inner(node.reject) });
      } else if (node.op === 'switch') {
        const jumps = uniform.filter((op) => op !== 'break');
        code.keep({
          ...node,
          args,
          cases: node.cases.map((branch) => ({ ...branch, body: inner(branch.body, jumps) })),
        });
      } else if (node.op === 'loop') {
        const jumps = waits([node]) && goesRound(node.body) ? JUMPS : uniform.filter((op) => op === 'return');
        code.keep({ ...node, body: inner(node.body, jumps), continuing: inner(node.continuing, jumps) });
      } else if (isBarrier(node)) {
        const once = code.keep({ ...node, args });
        for (const { values } of copies) values.set(node, once);
      } else {
        isSound &&= uniform.includes(node.op) || waits(block);
        const isResult = node.op === 'return' && args.length > 0;
        code.keep({ ...node, args: isResult ? [code.add('construct', resultsOf(args[0].type), allArgs)] : args });
      }
    });
    return into;
  }

  /** After the last barrier the copies may part ways. There a `return` sets the copy's result, and leaves a one-case switch. */
  function finishApart(tail: Block, result: Type, code: Builder): void {
    const variable = (target: Type, name: string): Value =>
      code.add('variable', { form: 'pointer', space: 'function', access: 'read_write', target }, [], { name });
    const results = result.form === 'void' ? undefined : variable(resultsOf(result), 'results');
    copies.forEach((copy, turn) => {
      const done = variable(BOOL, 'done');
      const rule: Rule = (node, inner, original) => {
        if (node.op === 'return') {
          const slot = { form: 'pointer', space: 'function', access: 'read_write', target: result } as const;
          if (results)
            inner.add('store', VOID, [inner.add('access', slot, [results, constant(U32, turn)]), node.args[0]]);
          inner.add('store', VOID, [done, constant(BOOL, 1)]);
          return inner.add('break', VOID, []);
        }
        if ((node.op !== 'loop' && node.op !== 'switch') || !escapes(original, ['return'])) {
          return callsOwn(copy)(node, inner, original);
        }
        inner.keep(node);
        inner.when(inner.add('load', BOOL, [done]), (left) => left.add('break', VOID, []));
        return node;
      };
      const body = rewriteBlock(tail, rule, copy.values);
      code.add('switch', VOID, [constant(U32)], { cases: [{ selectors: [], isDefault: true, body }] });
    });
    if (results) code.add('return', VOID, [code.add('load', resultsOf(result), [results])]);
  }

  function widenFunction(func: Func, body: Instruction[] = []): Func {
    const parameters = copies.flatMap(({ values }) =>
      func.parameters.map((parameter) => {
        const own = { ...parameter };
        values.set(parameter, own);
        return own;
      }),
    );
    let end = func.body.length;
    while (end && !waits([func.body[end - 1]])) end--;
    widen(func.body.slice(0, end), [], body);
    finishApart(func.body.slice(end), func.result, new Builder(body, func.span));
    return { ...func, parameters, body, result: resultsOf(func.result) };
  }

  const globals = program.globals.flatMap((global) => {
    if (global.type.form !== 'pointer' || global.type.space !== 'private') return [global];
    return copies.map(({ values }) => values.set(global, { ...global }).get(global) as Global);
  });
  for (const func of program.functions) {
    if (waits(func.body)) {
      functions.push(shared.set(func, widenFunction(func)).get(func)!);
      continue;
    }
    for (const copy of copies) {
      const own = { ...func, body: rewriteBlock(func.body, callsOwn(copy), copy.values) };
      copy.functions.set(func, own);
      functions.push(own);
    }
  }
  const opening = new Builder([], program.entry.span);
  assignIds(program, copies, opening);
  const entry = widenFunction(program.entry, opening.block);
  const workgroupSize = [volumeOf(program.workgroupSize) / count, 1, 1] as const;
  return isSound ? { ...program, globals, functions, entry, workgroupSize } : undefined;
}
