import arithmetic from './arithmetic.cases.mjs';
import bounds from './bounds.cases.mjs';
import gather from './gather.cases.mjs';
import half from './half.cases.mjs';
import language from './language.cases.mjs';
import scatter from './scatter.cases.mjs';
import workgroup from './workgroup.cases.mjs';

/** Every case, by group. */
export const cases = {
  gather: [...gather, ...bounds],
  language: [...arithmetic, ...language],
  workgroup,
  scatter,
  half,
};
