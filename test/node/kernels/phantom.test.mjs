import { expect } from 'chai';
import { DownlevelError } from '../../../src/index.js';
import { createPhantom } from '../../../src/kernels/phantom/index.js';
import { useEngine } from '../../support/backends.mjs';

describe('createPhantom', () => {
  const context = useEngine({ backend: 'cpu' });
  const create = (options) => createPhantom(context.engine, { width: 64, height: 48, scale: 10, ...options });

  const faults = [
    [{ raduis: 1 }, /no option 'raduis'.*radius/],
    [{ width: 0 }, /width must be a whole number of at least 1/],
    [{ radius: 0 }, /radius must be a finite number above 0/],
    [{ trail: 2.5 }, /trail must be a whole number from 1 to 256/],
    [{ decay: 1.1 }, /decay must be a finite number from 0 to 1/],
    [{ glow: NaN }, /glow must be/],
    [{ trailOffset: 1 }, /trailOffset must be \[x, y\]/],
    [{ ramp: [] }, /ramp must be null or an array/],
    [
      {
        ramp: [
          [0, 0, 0],
          [0, 300, 0],
        ],
      },
      /ramp\[1\]\[1\] must be/,
    ],
    [{ motion: 'spin' }, /motion must be 'path', 'bounce', 'attract' or a function/],
    [{ motion: () => [NaN, 0] }, /point that motion returns/],
    [{ balls: 0 }, /balls must be/],
  ];
  for (const [options, message] of faults) {
    it(`refuses bad options with ${message}, and changes nothing`, async () => {
      const ball = await create();
      const before = ball.options;
      expect(() => ball.set({ scale: 5, ...options }))
        .to.throw(DownlevelError, message)
        .with.property('code', 'argument');
      expect(ball.options).to.equal(before);
    });
  }

  it('keeps its picture when a new size is too large for the device', async () => {
    const ball = await create();
    expect(() => ball.set({ width: 2 ** 24 }))
      .to.throw(DownlevelError)
      .with.property('code', 'limit');
    expect(await ball.render().read()).to.have.length(4 * 64 * 48);
  });

  it('refuses a step that does not go forwards, and any work once destroyed', async () => {
    const ball = await create();
    expect(() => ball.step(-1)).to.throw(DownlevelError, /length of a step/);
    ball.destroy();
    ball.destroy();
    expect(() => ball.render())
      .to.throw(DownlevelError)
      .with.property('code', 'destroyed');
  });

  it('bounces off the edges alike in short steps and in one long one', async () => {
    const [stepped, leapt] = [await create({ motion: 'bounce' }), await create({ motion: 'bounce' })];
    const visited = Array.from({ length: 1000 }, () => (stepped.step(0.01), stepped.positions[0]));
    leapt.step(10);
    [2.2, 1.4].forEach((edge, axis) => {
      const along = visited.map((point) => point[axis]);
      expect(Math.max(...along)).to.be.within(edge - 0.04, edge);
      expect(Math.min(...along)).to.be.within(-edge, 0.04 - edge);
      expect(leapt.positions[0][axis]).to.be.closeTo(along[999], 1e-9);
    });
  });

  it('holds attracting balls together, far from any edge, with their momentum conserved', async () => {
    const ball = await create({ motion: 'attract', balls: 2, scale: 0.1 });
    const middle = () => [0, 1].map((axis) => (ball.positions[0][axis] + ball.positions[1][axis]) / 2);
    const start = middle();
    for (let step = 0; step < 300; step++) {
      ball.step();
      const [[x, y], [otherX, otherY]] = ball.positions;
      expect(Math.hypot(x - otherX, y - otherY)).to.be.below(8);
    }
    middle().forEach((value, axis) => expect(value).to.be.closeTo(start[axis], 1e-9));
  });
});
