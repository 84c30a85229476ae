import { expressions } from './expressions.mjs';
import { statements } from './statements.mjs';
import { syntax } from './syntax.mjs';

export const invalidPrograms = { ...syntax, ...expressions, ...statements };
