import type { Buffer, Engine, Texture } from 'downlevel';
import type { SceneKind } from '../scene.js';
import { withCommas } from '../shared/numbers.js';
import source from './slime.wgsl';

const CELLS_AT_EFFORT_1 = 24_000;
const MIN_CELLS = 16_000;
const MAX_CELLS = 1_500_000;
const AGENTS_PER_CELL = 0.2;
/** Positions are in 256ths of a cell, and headings in 256ths of a turn. */
const ONE = 256;
const NO_FOOD = [0, 0, 0];

interface Dish {
  readonly size: [number, number];
  readonly count: number;
  readonly agents: Buffer;
  readonly image: Texture;
  scent: Buffer;
  spare: Buffer;
}

function directionTable(): Int32Array {
  return Int32Array.from({ length: 2 * ONE }, (_, index) => {
    const angle = (2 * Math.PI * (index >> 1)) / ONE;
    return Math.round(ONE * (index % 2 === 0 ? Math.cos(angle) : Math.sin(angle)));
  });
}

/** The agents begin anywhere, facing any way. */
function createDish(engine: Engine, width: number, height: number): Dish {
  const count = Math.ceil(width * height * AGENTS_PER_CELL);
  const agents = new Int32Array(4 * count);
  for (let agent = 0; agent < count; agent++) {
    const ranges = [ONE * width, ONE * height, ONE, 2 ** 32];
    agents.set(
      ranges.map((range) => range * Math.random()),
      4 * agent,
    );
  }
  return {
    size: [width, height],
    count,
    agents: engine.buffer(agents),
    image: engine.texture({ width, height, format: 'rgba8unorm' }),
    scent: engine.buffer(4 * width * height),
    spare: engine.buffer(4 * width * height),
  };
}

export const slime: SceneKind = {
  id: 'slime',
  tab: 'Slime',
  title: 'Slime mould',
  hint: 'Press and drag to feed it.',
  restarts: true,
  pixels: (effort) => Math.max(CELLS_AT_EFFORT_1 * effort, MIN_CELLS),
  maxEffort: (screenPixels) => Math.min(screenPixels, MAX_CELLS) / CELLS_AT_EFFORT_1,
  async create(stage, panel) {
    const { engine } = stage;
    const entryPoints = ['steer', 'deposit', 'diffuse', 'paint'];
    const [steer, deposit, diffuse, paint] = await Promise.all(
      entryPoints.map((entryPoint) => engine.kernel(source, { entryPoint })),
    );
    const directions = engine.buffer(directionTable());
    const habits = { sight: 5, spread: 24, keep: 224, food: NO_FOOD };
    let dish: Dish | undefined;

    function emptyDish(): void {
      if (dish) for (const resource of [dish.agents, dish.image, dish.scent, dish.spare]) resource.destroy();
      dish = undefined;
    }

    function feed(event: PointerEvent): void {
      habits.food = event.buttons ? [...stage.pixelAt(event), Math.ceil(stage.height / 30)] : NO_FOOD;
    }
    for (const name of ['pointerdown', 'pointermove', 'pointerup'] as const) stage.on(name, feed);
    stage.on('pointerleave', () => (habits.food = NO_FOOD));

    panel.note('Every agent adds its scent to one shared grid with atomicAdd, and turns towards the scent of others.');
    panel.slider('Sight', { min: 2, max: 24, step: 1, value: habits.sight }, (value) => (habits.sight = value));
    panel.slider(
      'Sensor angle',
      { min: 4, max: 64, step: 1, value: habits.spread, format: (value) => `${Math.round((360 * value) / ONE)}°` },
      (value) => (habits.spread = value),
    );
    panel.slider(
      'Persistence',
      { min: 192, max: 252, step: 1, value: habits.keep, format: (value) => `${Math.round((100 * value) / ONE)}%` },
      (value) => (habits.keep = value),
    );
    panel.button('Start again', () => {
      emptyDish();
      stage.unsettle();
    });

    return {
      compute(seconds) {
        if (dish?.size[0] !== stage.width || dish.size[1] !== stage.height) emptyDish();
        dish ??= createDish(engine, stage.width, stage.height);
        if (seconds === 0) return;
        const { size, count, agents, image, scent, spare } = dish;
        const world = { ...habits, size };
        steer.dispatch({ world, directions, agents, scent }, { threads: count });
        deposit.dispatch({ world, walkers: agents, marks: scent }, { threads: count });
        diffuse.dispatch({ world, scent, blurred: spare }, { threads: size });
        paint.dispatch({ world, scent: spare, image }, { threads: size });
        [dish.scent, dish.spare] = [spare, scent];
      },
      draw: () => dish && stage.view.draw(dish.image),
      describe: () => `${withCommas(dish?.count ?? 0)} agents · ${stage.width} × ${stage.height} cells`,
      destroy() {
        emptyDish();
        directions.destroy();
      },
    };
  },
};
