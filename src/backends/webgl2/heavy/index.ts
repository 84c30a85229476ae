// What heavy code needs: the analysis of its loops, and the record passes that keep it from running twice.
export { countIterations } from '../../../ir/flat/count-iterations.js';
export { chunksOf, notesOn } from './chunks.js';
export { LoopModel } from './loop-model.js';
export { fitsOnePass, repeatedStores } from './loop-stores.js';
export { atSlot } from './record.js';
export { planRecorded } from './recorded-passes.js';
