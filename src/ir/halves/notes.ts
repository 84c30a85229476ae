// What `explain()` says where halves are emulated.
import type { Global } from '../nodes.js';

export function noteOnRounding(why: string): string {
  return `The device ${why}, so each result is worked out as an f32 and rounded.`;
}

export function noteOnLoneHalves({ name }: Global, cost: string): string {
  return `Stores to half of a word of '${name}' take ${cost}. A whole vec2h or vec4h is a plain store.`;
}
