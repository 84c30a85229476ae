// The analysis of loops. The host drives one that holds a barrier or an atomic, which seldom needs it.
export { countIterations } from '../../../ir/flat/count-iterations.js';
export { LoopModel } from './loop-model.js';
export { fitsOnePass, repeatedStores } from './loop-stores.js';
