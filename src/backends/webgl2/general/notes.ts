// What `explain()` says about the general method.
import { locate, type Span } from '../../../ir/errors.js';
import { isSharedWrite, statementsIn } from '../../../ir/flat/statements.js';
import { nameOf, type Journal } from '../explain.js';
import type { Repeat } from './outline.js';
import type { Scatter } from './scatter.js';

const CHECKED_NOTE =
  'The host cannot bound a loop, so it polls the device, without blocking the page, to check that the loop ended.';

export function notesOn({ variant, phases, polled, chunks }: Journal): string[] {
  const { kernel, settings, course } = variant.planner;
  const lineOf = (span?: Span): string => `line ${locate(settings.program.source, span?.start ?? 0).line}`;
  const writes = statementsIn(kernel.body).filter(isSharedWrite);

  function onLoop({ span, running, endsByData, strip }: Repeat): string {
    const polls = polled.has(span) || (running && endsByData);
    const how = polls
      ? 'The host polls the device, without blocking the page, to learn when it has ended.'
      : 'Nothing is read back.';
    const why = strip
      ? 'is too long for one pass'
      : 'has barriers, atomics, long loops or stores to changing addresses';
    return `The host drives the loop at ${lineOf(span)}, which ${why}. ${how}`;
  }

  function onScatter({ memory }: Scatter): string {
    const store = writes.find((write) => write.op === 'store' && write.memory === memory);
    return `Stores to ${nameOf(memory)} (${lineOf(store?.span)}) are scattered as points, which is slower than writing own elements.`;
  }

  const passes = [...phases.keys()];
  return [
    ...course.loops.map(onLoop),
    ...passes.flatMap(({ scatters }) => scatters.map(onScatter)),
    ...(passes.some(({ exhausted }) => exhausted) ? [CHECKED_NOTE] : []),
    ...(chunks > 1 ? [`The dispatch ran in ${chunks} chunks, to bound its scratch memory.`] : []),
  ];
}
