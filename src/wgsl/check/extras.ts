// Features that most kernels do without, and that are too small to be a download each.
import { readAssertion, readContinuing, readSwitch } from '../syntax/rare-statements.js';
import { checkAssertion } from './assertions.js';
import { continuingBlock } from './continuing.js';
import { switchStatement } from './switch.js';

export const extras = {
  checkAssertion,
  continuingBlock,
  readAssertion,
  readContinuing,
  readSwitch,
  switchStatement,
};
