// Runs a kernel that has cuts, as a sequence of phases.
export { notesOn } from './notes.js';
export { phaseSequence } from './sequence.js';
