import { expect } from 'chai';
import { createPhantom } from '../../../src/kernels/phantom/index.js';
import { assertCrossCheck } from '../../../src/testing/index.js';
import { forEachBackend, useEngine } from '../../support/backends.mjs';

const DEFAULTS = { width: 640, height: 480, scale: 100, radius: 1, trail: 5, decay: 0.8, glow: 0.3, rampMax: 1 };
const SMALL = { width: 96, height: 64, scale: 16 };
const STEP = 0.25;
const STEPS = 7;

/** No pixel of these tests is within rounding error of a rim along this path. */
const path = (time) => [-2.0137 + 2.1 * time, 0.9 * Math.sin(3.1 * time) + 0.0071];
const line = (time) => [-2.0137 + 2.1 * time, 0.4171 * time - 0.3];

function colorOf(light, { ramp, rampMax }) {
  if (!ramp) return light > 1 ? [255, 80, 40] : [255 * light, (255 * light) / 2, 255 * light].map(Math.floor);
  const place = Math.min(light / rampMax, 1) * (ramp.length - 1);
  const [below, above] = [ramp[Math.floor(place)], ramp[Math.ceil(place)]];
  return below.map((channel, at) => channel + (above[at] - channel) * (place % 1));
}

/** The picture of some balls' centres, each list newest first. */
function plainPicture(trails, options) {
  const { width, height, scale, radius, trail, decay, glow, trailOffset = [0, 0] } = { ...DEFAULTS, ...options };
  const palette = { ...DEFAULTS, ...options };
  const picture = new Float32Array(4 * width * height).fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const x = ((pixel % width) - Math.floor(width / 2)) / scale;
    const y = (Math.floor(height / 2) - Math.floor(pixel / width)) / scale;
    let light = 0;
    for (const centres of trails) {
      for (let age = 0; age < Math.min(trail, centres.length); age++) {
        const gap = Math.hypot(x - centres[age][0] - age * trailOffset[0], y - centres[age][1] - age * trailOffset[1]);
        light += decay ** age * (gap < radius ? 1 : glow * Math.max(0, 1 - (gap - radius) / radius));
      }
    }
    picture.set(colorOf(light, palette), 4 * pixel);
  }
  return picture;
}

/** Light comes in 256 levels, and rounding may move it by one: `slack` is what one level does to a channel. */
function expectPicture(actual, expected, slack = 1) {
  expect(actual.length).to.equal(expected.length);
  const wrong = expected.findIndex((value, at) => Math.abs(actual[at] - value) > slack);
  expect(wrong, `byte ${wrong} is ${actual[wrong]}, not ${expected[wrong]}`).to.equal(-1);
}

const centresAlong = (motion, spacing = STEP) =>
  Array.from({ length: STEPS + 1 }, (_, age) => motion(STEPS * STEP - age * spacing));

async function steppedBall(engine, options) {
  const ball = await createPhantom(engine, options);
  for (let step = 0; step < STEPS; step++) ball.step(STEP);
  return ball;
}

forEachBackend((backend) => {
  describe('the phantom ball', () => {
    const context = useEngine({ backend });

    it('is 640 x 480 by default, with five centres', async () => {
      const ball = await steppedBall(context.engine, { motion: path });
      expectPicture(await ball.render().read(), plainPicture([centresAlong(path)]));
      ball.destroy();
    });

    it('has the exact colours at the centre, on the rim and beyond the glow', async () => {
      const ball = await createPhantom(context.engine, { ...SMALL, scale: 10, motion: () => [0, 1] });
      const single = ball.render().read();
      ball.step();
      const double = ball.render().read();
      ball.destroy();
      const at = (pixels, x, y) => [...pixels.subarray(4 * (96 * y + x), 4 * (96 * y + x + 1))];
      expect(at(await single, 48, 22)).to.deep.equal([255, 127, 255, 255]);
      expect(at(await single, 48 + 6, 22 + 8)).to.deep.equal([76, 38, 76, 255]);
      expect(at(await single, 48, 22 + 21)).to.deep.equal([0, 0, 0, 255]);
      expect(at(await double, 48, 22)).to.deep.equal([255, 80, 40, 255]);
    });

    const gentleRamp = [
      [0, 0, 40],
      [0, 120, 160],
      [120, 240, 255],
    ];
    const changes = [
      { width: 51, height: 37 },
      { scale: 23 },
      { radius: 0.43 },
      { trail: 1 },
      { trail: 8 },
      { trail: 200 },
      { decay: 0.35 },
      { decay: 0 },
      { glow: 0 },
      { glow: 0.9 },
      { trailOffset: [0.21, -0.13] },
      { ramp: gentleRamp },
      { ramp: gentleRamp, rampMax: 2.5 },
    ];
    for (const change of changes) {
      it(`takes ${JSON.stringify(change)} while it runs, and compiles nothing`, async () => {
        const { engine } = context;
        let compiles = 0;
        const counting = {
          kernel: (...args) => (compiles++, engine.kernel(...args)),
          buffer: (data) => engine.buffer(data),
          texture: (options) => engine.texture(options),
        };
        const ball = await steppedBall(counting, { ...SMALL, motion: path });
        const before = ball.render().read();
        ball.set(change);
        const after = await ball.render().read();
        ball.destroy();
        expectPicture(await before, plainPicture([centresAlong(path)], SMALL));
        // A ramp's colours are rounded to bytes as well.
        expectPicture(after, plainPicture([centresAlong(path)], { ...SMALL, ...change }), change.ramp ? 1.5 : 1);
        expect(compiles).to.equal(1);
      });
    }

    it('spaces the trail by time, between the steps', async () => {
      const ball = await steppedBall(context.engine, { ...SMALL, motion: line, trailInterval: 0.37 });
      expectPicture(await ball.render().read(), plainPicture([centresAlong(line, 0.37)], SMALL));
      ball.destroy();
    });

    for (const [motion, count] of [
      ['path', 1],
      ['bounce', 1],
      ['attract', 4],
    ]) {
      it(`draws the balls where '${motion}' puts them`, async () => {
        const options = { ...SMALL, radius: 0.61 };
        const ball = await steppedBall(context.engine, { ...options, motion: line });
        ball.set({ motion, balls: 4 });
        const moments = [ball.positions];
        for (let step = 0; step < 3; step++) {
          ball.step(0.11);
          moments.unshift(ball.positions);
        }
        const trails = Array.from({ length: count }, (_, index) => moments.map((positions) => positions[index]));
        expectPicture(await ball.render().read(), plainPicture(trails, options));
        ball.destroy();
      });
    }
  });

  describe('the phantom ball in test mode', () => {
    it('raises no false alarm, with rims through whole pixels or a steep ramp', async () => {
      async function animate(engine) {
        const ball = await createPhantom(engine, { ...SMALL, scale: 10, motion: (time) => [time, 0] });
        const stripes = Array.from({ length: 64 }, (_, index) => [255 * (index % 2), 0, 0]);
        for (const change of [{}, { ramp: stripes }, { motion: 'attract' }]) {
          ball.set(change);
          for (let frame = 0; frame < 4; frame++) {
            ball.step(0.1);
            ball.render();
          }
        }
      }
      const { runs } = await assertCrossCheck(animate, { backends: [backend] });
      expect(runs[0].findings).to.deep.equal([]);
    });
  });
});
