// What each operation saw, for a job whose results are used.
import type { Sheet } from '../device/sheet.js';
import { GATHER, gatherDirectly } from './gathers.js';
import type { AtomicResults } from './job.js';
import type { Inputs, Work } from './work.js';

/**
 * Fills a sheet of old values. `body` may call `seen(entry, before)`, the value that a record sees after the total
 * `before` of earlier records at its address.
 */
export function mapRecords(work: Work, inputs: Inputs, body: string, functions = ''): Sheet {
  const { records, count, operation } = work.job;
  const seen = `uint seen(uvec2 own, uint before) {
  return apply(oldWord(own.x), own.${operation === 'CompareExchangeWeak' ? 'y == 0u' : 'x == NONE'} ? 0u : before);
}
`;
  const rect = { x: 0, y: 0, width: records.width, height: Math.ceil(count / records.width) };
  return work.fill(work.acquire(records, 'r32ui'), inputs, body, seen + functions, rect);
}

/** Releases every other scratch sheet. */
export function resultsOf(work: Work, oldValues: Sheet): AtomicResults {
  work.keepOnly(oldValues);
  return { oldValues: () => oldValues, release: () => work.keepOnly() };
}

/** For small groups, in which each record goes through those before it, and for a job that has nothing to do. */
export function gatherOldValues(work: Work): AtomicResults {
  const { records, count, wordCount } = work.job;
  if (!count || !wordCount) {
    const zeros = work.acquire(records, 'r32ui');
    work.gpu.clear(zeros);
    return resultsOf(work, zeros);
  }
  const seeing = `uvec2 own = entry(index);
  return uvec4(own.x == NONE ? 0u : seen(own, gather(own.xxxx, index - index % groupSize, index).x));`;
  const oldValues = mapRecords(work, {}, seeing, GATHER);
  gatherDirectly(work);
  return resultsOf(work, oldValues);
}
