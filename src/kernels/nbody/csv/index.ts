export { formatBodies } from './format.js';
export { parseBodies } from './parse.js';
