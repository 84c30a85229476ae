// Test mode must raise no false alarm on a device that is right.
import { describeCases } from '../../cases/suite.mjs';
import { forEachBackend } from '../../support/backends.mjs';

describe('test mode is quiet', () => {
  forEachBackend((backend) => describeCases({ backend, verify: true }), ['webgpu', 'webgl2']);
});
