// What follows when one invocation turns out to run too long for a pass.
import { DownlevelError } from '../../../ir/errors.js';
import type { Gpu } from '../device/gpu.js';
import type { Settings } from '../plan/context.js';

/** The settings under which long loops run in strips. */
export function inStrips(settings: Settings): Settings {
  if (!settings.stripped) return { ...settings, stripped: true };
  throw new DownlevelError('unsupported', 'this WebGL2 device cannot run even a short part of the kernel in one pass');
}

/** A dispatch that has begun to write cannot start again by itself, so the engine has to replay it. */
export function interrupt({ hooks }: Gpu): void {
  const error = new DownlevelError('lost', 'a loop outran one WebGL2 pass after the dispatch had begun to write');
  if (!hooks?.onCorrupt) throw error;
  hooks.onCorrupt(error);
}
