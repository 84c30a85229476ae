// All that a dispatch needs beyond one phase of records and gathers, over one chunk.
export { chunksOf } from './chunks.js';
export { setAllowance, withAllowance } from './loop-policy.js';
export { notesOn } from './notes.js';
export { choosePacked, packSheets } from './pack.js';
export { anySlotSet } from './poll.js';
export { checkPoints, drawScatter, planScatter, recordUpdate } from './scatter.js';
export { PhaseSequence } from './sequence.js';
export { stripLoops } from './strips.js';
