import type { Engine } from '../../src/index.js';
import type { Case } from './index.mjs';

export function runCase(engine: Engine, testCase: Case): Promise<string[]>;
