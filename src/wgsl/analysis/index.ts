export { checkAliasing } from './aliasing.js';
export { checkUniformity } from './uniformity.js';
