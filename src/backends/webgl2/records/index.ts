// Record passes, which keep what a phase works out in scratch sheets.
export { atSlot } from './record.js';
export { planRecorded } from './recorded-passes.js';
export { Recorder } from './recorder.js';
