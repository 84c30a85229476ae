// What `explain()` says about the loops that the host drives.
import { locate } from '../../../ir/source-errors.js';
import type { Journal } from '../explain.js';

export function notesOn({ variant, polled }: Journal): string[] {
  const { settings, course } = variant.planner;
  return course.loops.map(({ span, running, endsByData, strip }) => {
    const { line } = locate(settings.program.source, span?.start ?? 0);
    const why = strip
      ? 'is too long for one pass'
      : 'has barriers, atomics, long loops or stores to changing addresses';
    const how =
      polled.has(span) || (running && endsByData)
        ? 'The host polls the device, without blocking the page, to learn when it has ended.'
        : 'Nothing is read back.';
    return `The host drives the loop at line ${line}, which ${why}. ${how}`;
  });
}
