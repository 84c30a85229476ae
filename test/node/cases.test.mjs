import { describeCases } from '../cases/suite.mjs';
import { forEachMode } from '../support/backends.mjs';

describe('cases', () => forEachMode((backend) => describeCases({ backend })));
