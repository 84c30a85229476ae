// The analysis of loops. One that holds a barrier or an atomic seldom needs it, since the host drives that anyway.
export { countIterations } from '../../../ir/flat/count-iterations.js';
export { LoopModel } from './loop-model.js';
export { fitsOnePass, repeatedStores } from './loop-stores.js';
