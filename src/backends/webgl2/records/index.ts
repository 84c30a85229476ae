// Record passes, which keep what a phase works out in scratch sheets, and the chunks that bound those sheets.
export { chunksOf, notesOn } from './chunks.js';
export { atSlot } from './record.js';
export { planRecorded } from './recorded-passes.js';
export { Recorder } from './recorder.js';
