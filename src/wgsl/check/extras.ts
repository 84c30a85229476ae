// Features that most kernels do without, and that are too small to be a download each.
import { readContinuing, readSwitch } from '../syntax/rare-statements.js';
import { continuingBlock } from './continuing.js';
import { attributedLayout } from './member-attributes.js';
import { switchStatement } from './switch.js';
import { storeComponents } from './swizzle-assignment.js';

export const extras = {
  attributedLayout,
  continuingBlock,
  readContinuing,
  readSwitch,
  storeComponents,
  switchStatement,
};
