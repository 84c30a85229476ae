// The scene of <downlevel-phantom>.
import { DownlevelError } from '../../../index.js';
import { createPhantom, type Phantom, type PhantomOptions } from '../../../kernels/phantom/index.js';
import { attributeName } from '../attributes.js';
import { PHANTOM, type PhantomSettings } from '../kinds.js';
import type { SceneKind } from '../scene.js';
import { BY_PIXEL } from './by-pixel.js';

/** The shorter side of the picture, in units, as in the ball's 640 x 480 default. */
const UNITS_ACROSS = 4.8;
/** With a centre from every frame, the trail would hide behind the ball. */
const TRAIL_INTERVAL = 0.2;
/** It has been moving for this long when it is first seen, so that a still picture has a trail too. */
const HEAD_START = { steps: 30, seconds: 0.05 };
const OPTIONS = Object.keys(PHANTOM.readers) as (keyof PhantomSettings)[];

/** The ball's complaints start with the name of an option, which the author knows as an attribute. */
function setOptions(phantom: Phantom, options: PhantomOptions): void {
  try {
    phantom.set(options);
  } catch (error) {
    if (!(error instanceof DownlevelError) || error.code !== 'argument') throw error;
    throw new DownlevelError(
      'argument',
      error.message.replace(/^\w+(?= must)/, (name) => `the attribute '${attributeName(name)}'`),
    );
  }
}

export const ball: SceneKind<PhantomSettings> = {
  ...BY_PIXEL,
  keyOf: () => '',
  async create({ engine, view }) {
    const phantom = await createPhantom(engine, { width: 1, height: 1, trailInterval: TRAIL_INTERVAL });
    const defaults = phantom.options;
    let applied: PhantomSettings | undefined;
    return {
      draw({ settings, seconds, width, height }) {
        if (settings !== applied || width !== phantom.options.width || height !== phantom.options.height) {
          const options = Object.fromEntries(OPTIONS.map((name) => [name, settings[name] ?? defaults[name]]));
          setOptions(phantom, { ...options, width, height, scale: Math.min(width, height) / UNITS_ACROSS });
          if (!applied || applied.motion !== settings.motion) {
            for (let step = 0; step < HEAD_START.steps; step++) phantom.step(HEAD_START.seconds);
          }
          applied = settings;
        }
        if (seconds > 0) phantom.step(seconds);
        view.draw(phantom.render());
      },
      destroy: () => phantom.destroy(),
    };
  },
};
