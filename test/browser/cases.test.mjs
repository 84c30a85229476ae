import { describeCases } from '../cases/suite.mjs';
import { forEachBackend } from '../support/backends.mjs';

describe('cases', () => forEachBackend((backend) => describeCases({ backend })));

describe('cases without short cuts', () => {
  forEachBackend((backend) => describeCases({ backend, shortcuts: false }), ['webgl2', 'wasm']);
});
