// Chooses how to apply a job. Gathers serve reductions and small jobs, and each other method is a download of its own.
import { Part, witnessing } from '../parts.js';
import { gatherDirectly, gatherInBlocks } from './gathers.js';
import { isAppend, spreadOf, type AtomicResults, type JobShape } from './job.js';
import { gatherOldValues } from './old-values.js';
import type { Work } from './work.js';

export const counting = new Part('atomics', () => import('./counting.js'));
export const scanning = new Part('atomics', () => import('./scanning.js'));
export const sorting = new Part('atomics', () => import('./sorting.js'));
export const sparseSorting = new Part('atomics', () => import('./sparse-sorting.js'), [sorting, witnessing]);

// An idiom is taken while it costs less than sorting, counted in texel fetches.
const SORT_FETCHES_PER_RECORD = 64;
/** What the sort's dozen or so draws cost, however few the records. */
const SORT_OVERHEAD = 2 ** 17;
const LONGEST_DIRECT_GROUP = 256;
const MOST_COUNTED_TEXELS = 1025;
/** Points take over once there are this many words to a record, and enough of them to repay the extra draws. */
const WORDS_PER_POINT = 16;
const LEAST_WORDS_FOR_POINTS = 8192;

/** Its scratch sheets are released afterwards, unless it gives results. */
type Method = (work: Work) => AtomicResults | undefined;

export function methodFor(job: JobShape): Method | Part<{ apply: Method }> {
  const { operation, count, wordCount, wantsResults, constantOperand } = job;
  const { groupSize, texelCount } = spreadOf(job);
  if (!count || !wordCount) return wantsResults ? gatherOldValues : () => undefined;
  const sort = wordCount > WORDS_PER_POINT * count + LEAST_WORDS_FOR_POINTS ? sparseSorting : sorting;
  if (!job.shortcuts) return sort;
  if (isAppend(job)) return scanning;
  const sortCost = SORT_FETCHES_PER_RECORD * count + SORT_OVERHEAD;
  const directCost = groupSize * (texelCount + (wantsResults ? count / 2 : 0));
  if (groupSize <= LONGEST_DIRECT_GROUP && directCost <= sortCost)
    return wantsResults ? gatherOldValues : gatherDirectly;
  if (wantsResults) return wordCount === 1 ? scanning : sort;
  const counts = constantOperand !== undefined && (operation === 'Add' || operation === 'Sub');
  if (counts && texelCount > 2 && texelCount <= MOST_COUNTED_TEXELS) return counting;
  // One texel more, since a range need not start on a texel's edge.
  return (texelCount - 1) * count <= sortCost ? gatherInBlocks : sort;
}
