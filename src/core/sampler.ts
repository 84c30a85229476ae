import type { SamplerDescriptor } from './api/resources.js';
import { checkAmount, checkChoice, checkOptions, expected } from './arguments.js';
import type { SamplerState } from './backend.js';
import type { Cache } from './cache.js';

const ADDRESS_MODES = ['clamp-to-edge', 'repeat', 'mirror-repeat'];
const FILTERS = ['nearest', 'linear'];

/** The first choice is the default. */
const CHOICES = {
  addressModeU: ADDRESS_MODES,
  addressModeV: ADDRESS_MODES,
  addressModeW: ADDRESS_MODES,
  magFilter: FILTERS,
  minFilter: FILTERS,
  mipmapFilter: FILTERS,
};

/** Tells a sampler apart from an object that only looks like one. */
export class SamplerHandle {}

/** Equal descriptors share one object, so that backends can cache by it. */
export function createSampler(cache: Cache<SamplerState>, descriptor?: SamplerDescriptor): SamplerState {
  const options = checkOptions('sampler', descriptor, [...Object.keys(CHOICES), 'lodMinClamp', 'lodMaxClamp']);
  const lodMinClamp = checkAmount('lodMinClamp', options.lodMinClamp ?? 0);
  const lodMaxClamp = checkAmount('lodMaxClamp', options.lodMaxClamp ?? 32);
  if (lodMaxClamp < lodMinClamp) expected('lodMaxClamp', 'at least lodMinClamp', lodMaxClamp);
  const modes = Object.entries(CHOICES).map(([key, choices]) => [
    key,
    checkChoice(key, options[key as keyof SamplerState] ?? choices[0], choices),
  ]);
  const state = Object.assign(new SamplerHandle(), Object.fromEntries(modes), { lodMinClamp, lodMaxClamp });
  return cache.obtain(JSON.stringify(state), () => Object.freeze(state));
}
