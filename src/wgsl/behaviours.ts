// WGSL's behaviour analysis: the ways in which control can leave a statement, as a set of bits.

export const NEXT = 1;
export const RETURN = 2;
export const BREAK = 4;
export const CONTINUE = 8;

/** One statement that can reach the next, and then that one. */
export function sequence(first: number, second: number): number {
  return (first & ~NEXT) | second;
}

/** A switch, given all that its cases can do. */
export function afterSwitch(cases: number): number {
  return cases & BREAK ? (cases & ~BREAK) | NEXT : cases;
}

/** A loop, given all that its blocks can do. Zero if it never ends. */
export function afterLoop(blocks: number): number {
  return (blocks & RETURN) | (blocks & BREAK ? NEXT : 0);
}
