// A sample of test/profiles/, which is too long to run every time.
import { cases } from '../../cases/index.mjs';
import { forEachBackend } from '../../support/backends.mjs';
import { describeRandomLosses } from '../../support/profiles/random-losses.mjs';
import { itSurvives } from '../../support/profiles/survival.mjs';

const PROFILES = {
  webgl2: ['old-mali', 'adreno', 'iphone-7', 'link-failure'],
  webgpu: ['webgpu-compatibility', 'webgpu-first-run-only', 'lost-in-background'],
  wasm: ['iphone-7', 'strict-csp'],
};

describe('survival', () => {
  forEachBackend((backend) => {
    for (const profile of PROFILES[backend]) itSurvives(profile, backend);
    if (backend !== 'wasm') describeRandomLosses(backend, cases.scatter.slice(0, 4), 7);
  }, Object.keys(PROFILES));
});
