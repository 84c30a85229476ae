export { collidingGalaxies, discGalaxy, figureEight, plummerSphere, type NBodyPresetOptions } from './presets.js';
export { suggestSettings } from './suggest.js';
export { createNBody } from './system.js';
export type { NBody, NBodyBodies, NBodyEnergy, NBodyMethod, NBodyOptions, NBodyState } from './types.js';
