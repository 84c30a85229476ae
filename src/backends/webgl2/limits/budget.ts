// Which loops `loopBudget` applies to.
import type { DownlevelError, Span } from '../../../ir/errors.js';
import { sourceError } from '../../../ir/source-errors.js';
import type { Program } from '../../../ir/nodes.js';
import { findUnprovedLoops } from '../../../ir/passes/unproved-loops.js';
import type { Repeat } from '../general/outline.js';
import type { Settings } from '../plan/context.js';

const unprovedLoops = new WeakMap<Program, ReadonlySet<Span | undefined>>();

function unprovedIn(program: Program): ReadonlySet<Span | undefined> {
  if (!unprovedLoops.has(program))
    unprovedLoops.set(program, new Set([...findUnprovedLoops(program)].map(({ span }) => span)));
  return unprovedLoops.get(program)!;
}

export function budgetOf({ program, loopBudget = Infinity }: Settings): number {
  return unprovedIn(program).size ? loopBudget : Infinity;
}

export function isUnproved({ program }: Settings, { span }: Repeat): boolean {
  return unprovedIn(program).has(span);
}

export function overrun({ program, loopBudget }: Settings, { span }: Repeat): DownlevelError {
  const message = `this loop used up its budget of ${loopBudget} iterations; if it does end, raise loopBudget`;
  return sourceError('limit', message, program.source, span!);
}
