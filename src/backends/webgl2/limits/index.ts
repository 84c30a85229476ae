// For a kernel whose loops may be too long for one pass. Those that prove to be so also need strips.ts.
export { notesOn, setAllowance, withAllowance } from './allowance.js';
export { budgetOf, isUnproved, overrun } from './budget.js';
export { mostIterations } from './iterations.js';
