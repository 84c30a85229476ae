export { collidingGalaxies, discGalaxy, figureEight, plummerSphere, type NBodyPresetOptions } from './presets.js';
export { createNBody } from './system.js';
export type { NBody, NBodyEnergy, NBodyMethod, NBodyOptions, NBodyState } from './types.js';
