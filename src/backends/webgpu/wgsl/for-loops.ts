// Tint adds a counter of its own to each loop that it cannot prove finite, and only looks at `for` loops.
import { walk, type Instruction, type Loop, type Value } from '../../../ir/nodes.js';

/** Whether a variable is used only by the loop after it, which ends each round by stepping it by a constant. */
export function isCounter(variable: Instruction | undefined, loop: Loop, uses: ReadonlyMap<Value, number>): boolean {
  if (variable?.op !== 'variable') return false;
  const [load, step, store, more] = loop.continuing;
  if (more || store?.op !== 'store' || load.op !== 'load' || step.op !== 'compute') return false;
  let inside = 0;
  walk([loop], ({ args }) => args.forEach((arg) => arg === variable && inside++));
  const isStep = step.args[0] === load && step.args[1]?.op === 'constant' && store.args[1] === step;
  const isAddition = load.type.form === 'scalar' && (step.operation === '+' || step.operation === '-');
  return (
    isStep && isAddition && load.args[0] === variable && store.args[0] === variable && inside === uses.get(variable)
  );
}
