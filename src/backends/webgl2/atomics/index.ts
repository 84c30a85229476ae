// Carries out atomic operations on the device, with no blending and no read-back.
import type { Gpu } from '../device/gpu.js';
import type { Sheet } from '../device/sheet.js';
import { countInBytes, gatherDirectly, gatherInBlocks } from './gathers.js';
import { sortAndScan } from './general.js';
import { isAppend, type AtomicJob, type AtomicResults } from './job.js';
import { append, scanOneAddress } from './one-address.js';
import { Work } from './work.js';

export { addFloats } from '../../../ir/flat/add-floats.js';
export { planAtomic } from './plan.js';
export { findGlsl } from './ranks.js';

// An idiom is taken while it costs less than sorting, counted in texel fetches.
const SORT_FETCHES_PER_RECORD = 64;
/** What the sort's dozen or so draws cost, however few the records. */
const SORT_OVERHEAD = 2 ** 17;
const LONGEST_DIRECT_GROUP = 256;
const MOST_COUNTED_TEXELS = 1025;

function applyIdiomOrSort(work: Work): Sheet | undefined {
  const { job, groupSize, texelCount } = work;
  const { operation, count, wantsResults, constantOperand } = job;
  if (!job.shortcuts) return sortAndScan(work);
  const sortCost = SORT_FETCHES_PER_RECORD * count + SORT_OVERHEAD;
  const directCost = groupSize * (texelCount + (wantsResults ? count / 2 : 0));
  if (groupSize <= LONGEST_DIRECT_GROUP && directCost <= sortCost) return gatherDirectly(work);
  if (wantsResults) return job.wordCount === 1 ? scanOneAddress(work) : sortAndScan(work);
  const counts = constantOperand !== undefined && (operation === 'Add' || operation === 'Sub');
  if (counts && texelCount > 2 && texelCount <= MOST_COUNTED_TEXELS) {
    return countInBytes(work, operation === 'Add' ? constantOperand : -constantOperand);
  }
  // One texel more, since a range need not start on a texel's edge.
  return (texelCount - 1) * count <= sortCost ? gatherInBlocks(work) : sortAndScan(work);
}

/** The operations take effect in some serial order, with which the results agree. */
export function applyAtomics(gpu: Gpu, job: AtomicJob): AtomicResults | undefined {
  const { count, wordCount, wantsResults } = job;
  const work = new Work(gpu, job);
  let oldValues: Sheet | undefined;
  try {
    if (!count || !wordCount) {
      if (wantsResults) gpu.clear((oldValues = work.acquire(job.records, 'r32ui')));
    } else if (isAppend(job)) return append(work, job.constantOperand! >>> 0);
    else oldValues = applyIdiomOrSort(work);
  } catch (error) {
    work.keepOnly();
    throw error;
  }
  work.keepOnly(oldValues);
  const kept = oldValues;
  return kept && { oldValues: () => kept, release: () => work.keepOnly() };
}
