import { cases } from '../cases/index.mjs';
import { forEachBackend } from '../support/backends.mjs';
import { describeRandomLosses } from '../support/profiles/random-losses.mjs';

describe('losses', () => {
  forEachBackend(
    (backend) => {
      Object.entries(cases).forEach(([group, members], index) => {
        describe(`in the ${group} cases`, () => describeRandomLosses(backend, members, index + 1));
      });
    },
    ['webgl2', 'webgpu'],
  );
});
