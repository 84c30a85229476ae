// `downlevel/testing`. docs/test-runners.md has the details.
export { assertCrossCheck, crossCheck, CrossCheckError } from './cross-check.js';
export { formatReport } from '../verify/report/format.js';
export { imitate, PROFILES } from '../verify/profiles/index.js';

export type { CrossCheckOptions, EngineTest } from './cross-check.js';
export type { KernelTest, Outputs as KernelOutputs } from './kernel-test.js';
export type {
  Finding as CrossCheckFinding,
  KernelSummary,
  Report as CrossCheckReport,
  Run as CrossCheckRun,
} from '../verify/report/types.js';
