// What most kernels with textures do without.
export { gatherTemplate } from './gather.js';
export { packing, unpacking } from './packed-formats.js';
