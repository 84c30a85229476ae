import { DownlevelError, type Buffer, type Engine, type Texture } from '../../index.js';
import { checkPositive } from '../arguments.js';
import { colorTable } from './colors.js';
import source from './phantom.wgsl';
import { DEFAULTS, withOptions, type Settings } from './settings.js';
import { Trail } from './trail.js';
import type { Phantom, PhantomOptions, PhantomPoint } from './types.js';

/** Rounding may put a pixel on the other side of a rim, or of the step between two colours. */
const VERIFY = { outliers: 0.002 };

function movesDifferently(before: Settings, after: Settings): boolean {
  return before.motion !== after.motion || (after.motion === 'attract' && before.balls !== after.balls);
}

function paramsOf({ radius, scale, glow, ramp, rampMax }: Settings, spotCount: number): Record<string, number> {
  const pixels = radius * scale;
  const fullLight = ramp ? rampMax : 1;
  return {
    spotCount,
    radiusSquared: pixels ** 2,
    inverseRadius: 1 / pixels,
    glow,
    fullLight,
    levelsPerLight: 255 / fullLight,
  };
}

/** Makes a glowing ball with a fading trail, drawn into a texture on the engine's device. */
export async function createPhantom(engine: Engine, options: PhantomOptions = {}): Promise<Phantom> {
  let settings = withOptions(DEFAULTS, options);
  let trail = new Trail(settings);
  const kernel = await engine.kernel(source, { verify: VERIFY });
  const createImage = ({ width, height }: Settings): Texture => engine.texture({ width, height, format: 'rgba8unorm' });
  let image = createImage(settings);
  const colors = engine.buffer(colorTable(settings.ramp));
  let spots: Buffer | undefined;
  let destroyed = false;

  function checkAlive(): void {
    if (destroyed) throw new DownlevelError('destroyed', 'this phantom ball has been destroyed');
  }

  function upload(data: Float32Array): Buffer {
    if (spots && spots.byteLength >= data.byteLength) {
      spots.write(data);
      return spots;
    }
    spots?.destroy();
    return (spots = engine.buffer(data));
  }

  return {
    get options(): Settings {
      return settings;
    },
    get positions(): PhantomPoint[] {
      return trail.newest.map(([x, y]) => [x, y]);
    },
    set(changes: PhantomOptions): void {
      checkAlive();
      // Whatever can throw comes first, so that a bad option changes nothing.
      const next = withOptions(settings, changes);
      const nextTrail = movesDifferently(settings, next) ? new Trail(next) : trail;
      const nextImage = next.width !== settings.width || next.height !== settings.height ? createImage(next) : image;
      if (nextImage !== image) image.destroy();
      if (next.ramp !== settings.ramp) colors.write(colorTable(next.ramp));
      [settings, trail, image] = [next, nextTrail, nextImage];
    },
    step(seconds = 1 / 30): void {
      checkAlive();
      trail.step(checkPositive('the length of a step', seconds), settings);
    },
    render(): Texture {
      checkAlive();
      const data = trail.spots(settings);
      const params = paramsOf(settings, data.length / 4);
      kernel.dispatch({ params, spots: upload(data), colors, image }, { threads: [settings.width, settings.height] });
      return image;
    },
    destroy(): void {
      destroyed = true;
      image.destroy();
      colors.destroy();
      spots?.destroy();
    },
  };
}
