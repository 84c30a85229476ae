import type { Texture } from '../../index.js';

/** In units, from the centre of the picture, with y up. */
export type PhantomPoint = readonly [x: number, y: number];

/** Each from 0 to 255. */
export type PhantomColor = readonly [red: number, green: number, blue: number];

/** A looping path, bouncing off the edges, balls that attract each other, or a path of your own by time in seconds. */
export type PhantomMotion = 'path' | 'bounce' | 'attract' | ((time: number) => PhantomPoint);

/** What `createPhantom` and `set` take. An unknown key or a bad value is an `'argument'` error, and changes nothing. */
export interface PhantomOptions {
  /** In pixels: 640 by default. */
  width?: number;
  /** In pixels: 480 by default. */
  height?: number;
  /** Pixels to the unit: 100 by default. */
  scale?: number;
  /** In units: 1 by default. */
  radius?: number;
  /** How many of a ball's latest centres give light, up to 256: 5 by default. */
  trail?: number;
  /** Each centre's weight over that of the next newer one, from 0 to 1: 0.8 by default. */
  decay?: number;
  /** The light just outside the rim, over that inside: 0.3 by default. It falls to 0 at twice the radius. */
  glow?: number;
  /** Shifts each centre of the trail this much further than the next newer one: `[0, 0]` by default. */
  trailOffset?: PhantomPoint;
  /** Seconds between the centres of the trail, whatever the frame rate. The default, 0, takes one from each step. */
  trailInterval?: number;
  /** From 2 to 256 colours, spread evenly over light from 0 to `rampMax`. The default, `null`, is violet and orange. */
  ramp?: readonly PhantomColor[] | null;
  /** The light at which `ramp` reaches its last colour: 1 by default. */
  rampMax?: number;
  /** `'path'` by default. Changing it starts the motion, and its trail, afresh. */
  motion?: PhantomMotion;
  /** How many balls `'attract'` has, up to 16: 3 by default. The other motions have one. */
  balls?: number;
}

/** A glowing ball with a fading trail, on an engine's device. */
export interface Phantom {
  /** The options in force, with defaults filled in. */
  readonly options: Readonly<Required<PhantomOptions>>;
  /** Where each ball is now. */
  readonly positions: readonly PhantomPoint[];
  /** Changes the given options and keeps the rest. Nothing is compiled. */
  set(options: PhantomOptions): void;
  /** Moves the balls on by `seconds`, 1/30 by default, and adds their centres to the trail. */
  step(seconds?: number): void;
  /** Queues the picture and returns its `rgba8unorm` texture, which is the same one until the size changes. */
  render(): Texture;
  /** Releases the texture and the buffers. */
  destroy(): void;
}
