import type { Texture } from 'downlevel';
import { createPhantom, type PhantomMotion, type PhantomOptions } from 'downlevel/phantom';
import type { SceneKind } from '../scene.js';

const PIXELS_AT_EFFORT_1 = 48_000;
/** The shorter side of the picture, in units, as in the 640 x 480 default. */
const UNITS_ACROSS = 4.8;

const MOTIONS: Record<string, PhantomMotion> = { Path: 'path', Bounce: 'bounce', Attract: 'attract' };

const ramp = (...colors: number[]): PhantomOptions['ramp'] =>
  colors.map((color) => [color >> 16, (color >> 8) & 255, color & 255]);

const RAMPS: Record<string, PhantomOptions['ramp']> = {
  Classic: null,
  Ember: ramp(0x000000, 0x3a0f6e, 0xa3237f, 0xf0513c, 0xffa62e, 0xfff3b8),
  Ice: ramp(0x000000, 0x16207a, 0x1f63d8, 0x25b9e8, 0x93f0ee, 0xffffff),
  Aurora: ramp(0x000000, 0x40198c, 0x0a8fa0, 0x2fe08a, 0xe4f75c, 0xff7ad9),
};

export const phantom: SceneKind = {
  id: 'phantom',
  tab: 'Phantom',
  title: 'Phantom ball',
  hint: 'Every option is live, with no recompiling.',
  companion: 'galaxy',
  pixels: (effort) => PIXELS_AT_EFFORT_1 * effort,
  maxEffort: (screenPixels) => screenPixels / PIXELS_AT_EFFORT_1,
  async create(stage, panel) {
    const ball = await createPhantom(stage.engine, {
      radius: 0.7,
      trail: 6,
      decay: 0.66,
      trailInterval: 0.2,
      rampMax: 2.2,
    });
    let image: Texture | undefined;

    function slider(
      label: string,
      name: 'radius' | 'trail' | 'decay' | 'glow' | 'trailInterval' | 'balls',
      ...[min, max, step]: number[]
    ): void {
      panel.slider(label, { min, max, step, value: ball.options[name] }, (value) => ball.set({ [name]: value }));
    }
    panel.choice(MOTIONS, ball.options.motion, (motion) => ball.set({ motion }));
    panel.choice(RAMPS, RAMPS.Classic, (chosen) => ball.set({ ramp: chosen }));
    slider('Radius', 'radius', 0.1, 2, 0.05);
    slider('Trail', 'trail', 1, 24, 1);
    slider('Trail spacing', 'trailInterval', 0, 0.4, 0.01);
    slider('Decay', 'decay', 0, 1, 0.01);
    slider('Glow', 'glow', 0, 1, 0.01);
    ['Offset x', 'Offset y'].forEach((label, axis) => {
      panel.slider(label, { min: -0.5, max: 0.5, step: 0.01, value: 0 }, (value) => {
        const [x, y] = ball.options.trailOffset;
        ball.set({ trailOffset: axis === 0 ? [value, y] : [x, value] });
      });
    });
    slider('Attracting', 'balls', 2, 8, 1);

    return {
      compute(seconds) {
        const { width, height } = stage;
        if (width !== ball.options.width || height !== ball.options.height || !image) {
          ball.set({ width, height, scale: Math.min(width, height) / UNITS_ACROSS });
        }
        if (seconds > 0) ball.step(seconds);
        image = ball.render();
      },
      draw: () => image && stage.view.draw(image),
      describe: () => `${stage.width} × ${stage.height} pixels`,
      destroy: () => ball.destroy(),
    };
  },
};
