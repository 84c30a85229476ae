// The sizes and times that several parts of the backend keep within.
import { DownlevelError } from '../../ir/errors.js';

/** Every device allows a binding to start at a multiple of this. */
export const BINDING_ALIGNMENT = 256;
/** Every device allows this many workgroups along one axis. */
export const SIDE = 65535;
export const MOST_WORKGROUPS = SIDE * SIDE;
/** The bytes in the uniform that grid.ts describes. */
export const GRID_SIZE = 48;

/** The strictest watchdogs allow a submission 0.2 s. */
export const MOST_BATCH_MILLISECONDS = 80;
/** A dispatch that should take less is neither timed nor checked. */
export const TRUSTED_MILLISECONDS = 10;
/** Milliseconds for one operation of one invocation on a device that has not been timed: a slow one's. */
export const FIRST_GUESS = 0.25e-6;
/** Drivers take tens of seconds over the largest shaders. */
export const COMPILE_SECONDS = 50;

export function tooManyWorkgroups(which: string): DownlevelError {
  return new DownlevelError('limit', `${which} has more than ${MOST_WORKGROUPS} workgroups in all`);
}

/** The guess for a loop whose length is known only to the device. */
export const UNKNOWN_ITERATIONS = 128;
