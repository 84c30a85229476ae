import { PROFILES } from '../../src/verify/profiles/index.js';
import { PAGE_LIMITS } from '../../src/verify/profiles/pages.js';
import { forEachBackend } from '../support/backends.mjs';
import { itSurvives } from '../support/profiles/survival.mjs';

// No self-test can see a fault that spares small shaders. Checking a kernel's first run against the reference does.
const profiles = Object.keys(PROFILES).filter((name) => name !== 'large-shaders-wrong');

describe('survival', () => {
  forEachBackend((backend) => profiles.forEach((profile) => itSurvives(profile, backend)), ['webgl2', 'webgpu']);
  forEachBackend((backend) => Object.keys(PAGE_LIMITS).forEach((profile) => itSurvives(profile, backend)), ['wasm']);
});
