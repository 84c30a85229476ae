// The rest of the matrix of profiles is in test/profiles/.
import { describeCases } from '../../cases/suite.mjs';
import { forEachBackend } from '../../support/backends.mjs';
import { useProfiles } from '../../support/profiles/survival.mjs';

describe('cases with no float targets, two attachments and the least limits', () => {
  forEachBackend(
    (backend) => {
      useProfiles('bare-webgl2');
      describeCases({ backend });
    },
    ['webgl2'],
  );
});
