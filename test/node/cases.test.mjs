import { describeCases } from '../cases/suite.mjs';
import { forEachBackend } from '../support/backends.mjs';

describe('cases', () => forEachBackend((backend) => describeCases({ backend })));
