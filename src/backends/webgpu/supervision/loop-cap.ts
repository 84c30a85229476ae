// For a driver that silently ends an invocation's loops after some count of iterations. It loads only on one.
import { DeviceLimitError } from '../../../core/backend.js';
import { sourceError } from '../../../ir/source-errors.js';
import type { Program } from '../../../ir/nodes.js';
import type { Launcher } from '../wgsl/assemble.js';

/** The fault of a loop that the driver cut short. Any other fault is one more than the number of an unproved loop. */
export const CUT_SHORT = 2 ** 32 - 2;

/** Once Mesa's count has run out, it lets every later loop go round only once. */
const CANARY = `
  var rounds = 0u;
  while rounds < grid[1].w + 2 { rounds += 1 + grid[1].w; }
  if rounds != 2 { report(${CUT_SHORT - 1}u); }`;

export function addCanary(launcher: Launcher): Launcher {
  return { ...launcher, body: launcher.body + CANARY };
}

export function cutShortError({ source, entry }: Program, span = entry.span): DeviceLimitError {
  const problem = "this WebGPU driver cut the kernel's loops short, as Mesa does after 65,535 iterations in all";
  const { message, line, column } = sourceError('limit', problem, source, span);
  return Object.assign(new DeviceLimitError(message), { line, column });
}
