// For a kernel that is past what one pass can do: its loops may be too long, or it reads too many buffers.
export { notesOn, setAllowance, withAllowance } from './allowance.js';
export { isUnproved, overrun } from './budget.js';
export { choosePacked, whilePacked } from './pack.js';
export { anySlotSet } from './poll.js';
export { stripLoops } from './strips.js';
export { inStrips, interrupt } from './too-long.js';
