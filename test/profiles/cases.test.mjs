import { describeCases } from '../cases/suite.mjs';
import { forEachBackend } from '../support/backends.mjs';
import { useProfiles } from '../support/profiles/survival.mjs';

/** The profiles under which a backend must still run every case itself. */
const WORKED_AROUND = {
  webgl2: `bare-webgl2 old-mali adreno iphone-7 one-attachment broken-float-targets broken-attachments short-division
    loop-cap null-fences stuck-fences stuck-links no-offscreen-webgl plain-http strict-csp`,
  webgpu: 'webgpu-least-limits webgpu-compatibility override-sized-arrays stale-loop-variables one-device-per-adapter',
  wasm: 'iphone-7 plain-http',
};

describe('cases', () => {
  forEachBackend((backend) => {
    for (const profile of WORKED_AROUND[backend].split(/\s+/)) {
      describe(`under ${profile}`, () => {
        useProfiles(profile);
        describeCases({ backend });
      });
    }
  }, Object.keys(WORKED_AROUND));
});
