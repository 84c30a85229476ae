// The analysis and unrolling of loops. The host drives one that holds a barrier or an atomic, which seldom needs either.
export { countIterations } from '../../../ir/flat/count-iterations.js';
export { unrollLoops } from '../../../ir/flat/unroll-loops.js';
export { LoopModel } from './loop-model.js';
export { fitsOnePass, repeatedStores } from './loop-stores.js';
