import gather from './gather.cases.mjs';
import language from './language.cases.mjs';
import scatter from './scatter.cases.mjs';
import workgroup from './workgroup.cases.mjs';

/** Every case, by group. */
export const cases = { gather, language, workgroup, scatter };
