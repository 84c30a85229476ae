import type { Span } from '../../ir/errors.js';
import type { Instruction } from '../../ir/nodes.js';
import type { PlainBuiltin } from '../../ir/signatures.js';
import { afterLoop, BREAK, CONTINUE, NEXT, RETURN, sequence } from '../behaviours.js';
import { fail, notForCompute, seldom } from '../fault.js';
import type { Assignment, Jump, Loop, Statement } from '../syntax/tree.js';
import { call } from './calls.js';
import type { Context } from './context.js';
import { condition, expression, value } from './expressions.js';
import { constantOf, convert, load, nodeOf, store } from './operands.js';
import { operate } from './operations.js';
import { INT, isIntegerScalar, quote, type WgslType } from './types.js';
import { declareValue } from './variables.js';

/** Where the jumps at a place in a function may go. */
export interface Targets {
  /** The function's result. Absent in a continuing block, which cannot return. */
  readonly result?: WgslType;
  readonly canBreak?: boolean;
  /** The loop that `continue` goes on with, and where the first such statement is in the source. */
  readonly loop?: { firstContinue?: Span };
}

/** Checks statements, emits those that can be reached, and gives their behaviours. */
export function statements(context: Context, list: readonly Statement[], targets: Targets): number {
  let behaviours = NEXT;
  for (const node of list) {
    if (behaviours & NEXT) behaviours = sequence(behaviours, statement(context, node, targets));
    else context.into([], () => statement(context, node, targets));
  }
  return behaviours;
}

export function nested(context: Context, list: readonly Statement[], targets: Targets): [Instruction[], number] {
  const block: Instruction[] = [];
  return [block, context.into(block, () => statements(context, list, targets))];
}

function statement(context: Context, node: Statement, targets: Targets): number {
  switch (node.kind) {
    case 'block':
      return statements(context, node.body, targets);
    case 'if': {
      const test = nodeOf(condition(context, node.condition));
      const [accept, accepted] = nested(context, node.accept, targets);
      const [reject, rejected] = nested(context, node.reject, targets);
      context.emit({ op: 'if', accept, reject }, [test], node.span);
      return accepted | rejected;
    }
    case 'switch':
      return context.part('extras').switchStatement(context, node, targets);
    case 'loop':
      return loopStatement(context, node, targets);
    case 'break':
    case 'continue':
    case 'return':
      return jump(context, node, targets);
    case 'discard':
      seldom();
      context.obstacle ??= notForCompute(node.kind, node.span);
      break;
    case 'call':
      call(context, node, true);
      break;
    case 'assign':
      assign(context, node);
      break;
    case 'const_assert':
      context.part('extras').checkAssertion(context, node);
      break;
    default:
      context.meanings.set(node, { is: 'value', operand: declareValue(context, node) });
  }
  return NEXT;
}

function jump(context: Context, { kind, value: returned, span }: Jump, { result, canBreak, loop }: Targets): number {
  if (!(kind === 'break' ? canBreak : kind === 'continue' ? loop : result)) {
    fail(
      result
        ? `'${kind}' must be in a loop${kind === 'break' ? ' or a switch' : ''}`
        : `'${kind}' cannot leave a continuing block`,
      span,
    );
  }
  if (kind === 'break' || kind === 'continue') {
    if (kind === 'continue') loop!.firstContinue ??= span;
    context.emit({ op: kind === 'break' ? 'break' : 'continue' }, [], span);
    return kind === 'break' ? BREAK : CONTINUE;
  }
  if (result!.form === 'void' ? returned : !returned)
    fail(`this function returns ${returned ? 'no value' : quote(result!)}`, span);
  context.emit({ op: 'return' }, returned ? [nodeOf(convert(context, value(context, returned), result!))] : [], span);
  return RETURN;
}

function assign(context: Context, { target: targetNode, operator, value: valueNode, span }: Assignment): void {
  if (!targetNode) {
    value(context, valueNode!);
    return;
  }
  const target = expression(context, targetNode);
  if (!valueNode && !isIntegerScalar(target.type)) {
    fail(`'${operator}${operator}' needs an integer, not ${quote(target.type)}`, span);
  }
  const before = operator && load(context, target, targetNode.span);
  const right = valueNode ? value(context, valueNode) : constantOf(1, INT, span);
  store(context, target, before ? operate(context, operator as PlainBuiltin, [before, right], span) : right, span);
}

function loopStatement(context: Context, node: Loop, targets: Targets): number {
  const { span } = node;
  if (node.initial) statement(context, node.initial, targets);
  const loop: Targets['loop'] = {};
  const body: Instruction[] = [];
  const bodyBehaviours = context.into(body, () => {
    if (node.condition) {
      const test = nodeOf(condition(context, node.condition));
      const reject: Instruction[] = [];
      context.into(reject, () => context.emit({ op: 'break' }, [], node.condition!.span));
      context.emit({ op: 'if', accept: [], reject }, [test], node.condition.span);
    }
    return (node.condition ? BREAK : 0) | statements(context, node.body, { ...targets, canBreak: true, loop });
  });
  const [continuing, continuingBehaviours] = node.continuing
    ? context.part('extras').continuingBlock(context, node, loop.firstContinue)
    : nested(context, node.update ?? [], {});
  const repeats = bodyBehaviours & (NEXT | CONTINUE);
  context.emit({ op: 'loop', body, continuing: repeats ? continuing : [] }, [], span);
  const behaviours = afterLoop(bodyBehaviours | (repeats && continuingBehaviours));
  return behaviours || fail('this loop never ends', span);
}
