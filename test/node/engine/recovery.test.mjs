import { expect } from 'chai';
import { DownlevelError } from '../../../src/index.js';
import {
  ADD_ONE,
  contents,
  floats,
  recordEvents,
  rejects,
  SCALE,
  sleep,
  throws,
  until,
  useSandbox,
} from '../../support/engine.mjs';
import { checkpoint, mockGpus, runtimeOf } from '../../support/mock-gpu.mjs';
import { makeRandomCalls } from '../../support/random-calls.mjs';

const SEEDS = Number(process.env.SEEDS ?? 15);

describe('engine: recovery', () => {
  const sandbox = useSandbox();
  let world, warnings;
  beforeEach(() => {
    world = mockGpus(sandbox);
    warnings = sandbox.console('warn');
  });

  /** An engine whose `data` is [1] and whose `step` adds one to it. */
  async function start(options) {
    const engine = await sandbox.engine(options);
    const events = recordEvents(engine);
    const kernel = await engine.kernel(ADD_ONE);
    const data = engine.buffer(floats(1));
    const step = () => kernel.dispatch({ data }, { threads: 1 });
    return { engine, events, kernel, data, step, names: () => events.map(([name]) => name) };
  }

  describe('from a loss', () => {
    it('tries the same backend once, and then the next', async () => {
      const { engine, events, kernel, data, step, names } = await start();
      const seen = [];
      for (let loss = 0; loss < 4; loss++) {
        step();
        world.latest.lose();
        seen.push([...(await contents(data)), engine.backend, kernel.backend].join(' '));
      }
      expect(seen).to.eql(['2 webgpu webgpu', '3 webgl2 webgl2', '4 webgl2 webgl2', '5 wasm wasm']);
      expect(names()).to.eql(['lost', 'lost', 'backendchange', 'lost', 'lost', 'backendchange']);
      expect(events[2][1]).to.eql({ from: 'webgpu', to: 'webgl2', reason: 'the webgpu device was lost' });
      expect(engine.report.filter(({ taken }) => taken).map(({ backend }) => backend)).to.eql(['wasm']);
      await engine.finish();
    });

    it('warns of the loss and the move if nobody listens', async () => {
      const engine = await sandbox.engine({ backend: ['webgpu', 'cpu'] });
      world.blocks = () => true;
      world.latest.lose();
      await engine.finish();
      expect(warnings.join('\n')).to.match(/was lost\n.*moved from webgpu to cpu/);
    });

    it('retries a forced backend, and no other', async () => {
      const { data, step, names } = await start({ backend: 'webgl2' });
      for (let loss = 0; loss < 7; loss++) {
        step();
        world.latest.lose();
        expect(await contents(data)).to.eql([loss + 2]);
      }
      expect([...new Set(world.devices.map(({ name }) => name)), ...new Set(names())]).to.eql(['webgl2', 'lost']);
    });

    it("emits 'failed' only when nothing in the list is left, and then fails everything", async () => {
      const { engine, data, step, names } = await start({ backend: ['webgpu', 'webgl2'] });
      world.blocks = () => true;
      step();
      const inFlight = [data.read(), engine.finish(), engine.kernel(SCALE)];
      world.latest.lose();
      await Promise.all(inFlight.map((promise) => rejects(promise, 'lost', /webgl2: blocked/)));
      step();
      data.write(floats(5));
      await rejects(data.read(), 'lost');
      await rejects(engine.finish(), 'lost');
      throws(() => engine.buffer(4), 'lost');
      expect(names()).to.eql(['lost', 'failed']);
    });

    it('gives up on work that loses every device it runs on', async () => {
      const { data, step, names } = await start({ backend: 'webgpu' });
      world.onDispatch = ({ device }) => device.lose();
      step();
      await rejects(data.read(), 'lost', /5 times in a row/);
      expect(names()).to.eql([...Array(5).fill('lost'), 'failed']);
    });

    it('gives each read in flight the data as of its call', async () => {
      const { data, step } = await start();
      const reads = [0, 1, 2].map(() => (step(), contents(data)));
      data.destroy();
      world.latest.lose({ late: true });
      expect((await Promise.all(reads)).flat()).to.eql([2, 3, 4]);
    });

    it('replays only the work since the last checkpoint, and reads back only what was computed', async () => {
      const { engine, data, step } = await start();
      const uploaded = engine.buffer(floats(7, 8));
      uploaded.write(floats(9), 4);
      for (let count = 0; count < 10; count++) step();
      await checkpoint(engine);
      expect(world.latest.reads).to.equal(1);
      step();
      world.latest.lose();
      expect([await contents(data), await contents(uploaded), world.latest.dispatches]).to.eql([[12], [7, 9], 1]);
    });

    for (const step of ['create', 'compile', 'answer']) {
      it(`survives another loss at the recovery's '${step}'`, async () => {
        const { engine, data, step: addOne } = await start();
        addOne();
        const inFlight = Promise.all([checkpoint(engine), engine.kernel(SCALE)]);
        world.latest.lose();
        world.onStep = (now, device) => {
          if (now !== step || device === world.devices[0]) return;
          world.onStep = undefined;
          device.lose();
        };
        expect(await contents(data)).to.eql([2]);
        await inFlight;
        expect(world.devices).to.have.length(3);
      });
    }

    it('does not wait for a lost device to answer', async () => {
      const { engine, data, step } = await start();
      const never = () => new Promise(() => undefined);
      world.onStep = world.onDispatch = never;
      step();
      const compiling = engine.kernel(SCALE);
      await sleep(20);
      world.onStep = world.onDispatch = undefined;
      world.latest.lose();
      expect([await contents(data), (await compiling).backend]).to.eql([[2], 'webgpu']);
    });

    it('recovers the device of a kernel that fell back, and keeps the main one', async () => {
      world.refuses = (_, { name }) => name === 'webgpu';
      const { engine, kernel, data, step, names } = await start();
      const seen = [];
      for (let loss = 0; loss < 2; loss++) {
        step();
        await engine.finish();
        world.latest.lose();
        step();
        seen.push([...(await contents(data)), engine.backend, kernel.backend].join(' '));
      }
      expect(seen).to.eql(['3 webgpu webgl2', '5 webgpu wasm']);
      expect(names()).to.eql(['lost', 'lost']);
    });

    it('emits nothing more, and leaves no device, if it is destroyed meanwhile', async () => {
      const { engine, data, names } = await start();
      world.onStep = (step) => step === 'create' && engine.destroy();
      world.latest.lose();
      await rejects(data.read(), 'destroyed');
      await sleep(5);
      expect([names(), world.devices.map(({ alive }) => alive)]).to.eql([['lost'], [false, false]]);
    });

    it('with recover: false, spoils what was computed and goes on', async () => {
      const { engine, data, step, names } = await start({ recover: false });
      const uploaded = engine.buffer(floats(7));
      step();
      await checkpoint(engine);
      step();
      expect(world.latest.reads).to.equal(0);
      const inFlight = data.read();
      world.latest.lose();
      await rejects(inFlight, 'lost');
      await rejects(engine.finish(), 'lost');
      step();
      await rejects(data.read(), 'lost');
      data.copyFrom(uploaded);
      step();
      expect(await contents(data)).to.eql([8]);
      await engine.finish();
      expect(names()).to.eql(['lost']);
    });
  });

  describe('from dropped work', () => {
    const dropWhile = (test) =>
      (world.onDispatch = ({ run, device }) => (test(device) ? device.reportCorrupt() : run()));

    it('does it again on the same device, in silence', async () => {
      const { data, step, names } = await start();
      dropWhile(({ dispatches }) => dispatches % 3 === 2 && dispatches < 6);
      const reads = [0, 1, 2].map(() => (step(), contents(data)));
      expect((await Promise.all(reads)).flat()).to.eql([2, 3, 4]);
      expect([names(), world.devices.length, world.latest.live.size]).to.eql([[], 1, 1]);
    });

    it('moves on from a device that keeps dropping it', async () => {
      const { engine, data, step, names } = await start();
      dropWhile(({ name }) => name === 'webgpu');
      step();
      expect([await contents(data), engine.backend, names()]).to.eql([[2], 'webgl2', ['backendchange']]);
    });

    for (const [options, pattern] of [
      [{ backend: 'webgl2' }, /dropped the same work 5 times/],
      [{ recover: false }, /a draw was dropped/],
    ]) {
      it(`is an error with ${JSON.stringify(options)}, and the engine stays usable`, async () => {
        const { engine, data, step, names } = await start(options);
        dropWhile(() => true);
        step();
        await rejects(data.read(), 'limit', pattern);
        await rejects(engine.finish(), 'limit', pattern);
        dropWhile(() => false);
        data.write(floats(5));
        step();
        expect([await contents(data), names()]).to.eql([[6], ['error']]);
      });
    }
  });

  describe('from a shader that does not link at its dispatch', () => {
    beforeEach(() => {
      world.onDispatch = async ({ run, device, program }) => {
        await run();
        const refuses = device.name === 'webgl2' && program.source === ADD_ONE && device.dispatches > 1;
        if (refuses) throw new DownlevelError('unsupported', 'no link');
      };
    });

    it('moves that kernel alone, and redoes the half-done work from good inputs', async () => {
      const { engine, kernel, data, step, names } = await start({ backend: ['webgl2', 'cpu'] });
      [0, 1, 2].forEach(step);
      expect([await contents(data), kernel.backend, engine.backend, names()]).to.eql([[4], 'cpu', 'webgl2', []]);
      expect(warnings).to.have.length(1);
      expect(warnings[0]).to.match(/runs on cpu.*no link/);
    });

    for (const options of [{ backend: 'webgl2' }, { backend: ['webgl2', 'cpu'], recover: false }]) {
      it(`fails the dispatch with ${JSON.stringify(options)}`, async () => {
        const { data, step, names } = await start(options);
        [0, 1].forEach(step);
        await rejects(data.read(), 'unsupported', /no link/);
        expect(names()).to.eql(['error']);
      });
    }
  });

  for (const recover of [true, false]) {
    describe(`a dispatch that fails after it has returned, with recover: ${recover}`, () => {
      const spent = new DownlevelError('limit', 'the loop budget ran out');
      beforeEach(() => {
        world.onDispatch = ({ run, failLate, program }) => (program.source === ADD_ONE && failLate(spent), run());
      });

      it('spoils its outputs and what came of them, in reads in flight too, and nothing else', async () => {
        const { engine, data, step, events } = await start({ recover });
        const scale = await engine.kernel(SCALE);
        const [output, copy, clean] = [engine.buffer(4), engine.buffer(floats(1, 2)), engine.buffer(floats(0))];
        const earlier = [contents(data), engine.finish()];
        step();
        step();
        scale.dispatch({ params: { factor: 2 }, input: data, output }, { threads: 1 });
        scale.dispatch({ params: { factor: 2 }, input: copy, output: clean }, { threads: 1 });
        copy.copyFrom(output);
        const spoilt = [data.read(), output.read(), copy.read(), engine.finish()].map((each) => rejects(each, 'limit'));
        data.write(floats(9));
        const good = [contents(data), contents(clean), contents(copy, { byteOffset: 4 }), engine.finish()];
        expect(await Promise.all([...earlier, ...good])).to.eql([[1], undefined, [9], [2], [2], undefined]);
        await Promise.all([...spoilt, rejects(output.read(), 'limit')]);
        expect([await contents(data), events]).to.eql([[9], [['error', spent]]]);
      });

      for (const saved of [true, false]) {
        it(`stays spoilt after a loss, ${saved ? 'past' : 'before'} a checkpoint`, async () => {
          const { engine, data, step, names } = await start({ recover });
          await checkpoint(engine);
          step();
          await (saved ? checkpoint(engine) : rejects(data.read(), 'limit'));
          await rejects(engine.finish(), 'limit');
          world.onDispatch = undefined;
          world.latest.lose();
          await rejects(data.read(), recover ? 'limit' : 'lost');
          expect(names()).to.eql(['error', 'lost']);
        });
      }
    });
  }

  describe('the log', () => {
    const heldBytes = ({ log }) => log.reduce((sum, { bytes }) => sum + (bytes?.length ?? 0), 0);

    for (const recover of [true, false]) {
      it(`stays short in a loop that never waits for the device, with recover: ${recover}`, async () => {
        const { engine, data, step } = await start({ recover });
        world.onDispatch = () => undefined;
        await checkpoint(engine);
        const { journal } = runtimeOf(engine).queue;
        let longest = 0;
        for (let frame = 0; frame < 100; frame++) {
          for (let count = 0; count < 500; count++) step();
          longest = Math.max(longest, journal.log.length);
          await sleep();
        }
        expect(longest).to.be.below(20_000);
        expect(world.latest.reads).to.be.within(recover ? 1 : 0, recover ? 20 : 0);
        expect(await contents(data)).to.eql([1]);
      });
    }

    it('stays small under a large write each frame, which it never reads back', async () => {
      const engine = await sandbox.engine();
      await checkpoint(engine);
      const frame = new Uint8Array(2 ** 22);
      const video = engine.buffer(frame);
      let most = 0;
      for (let count = 1; count <= 40; count++) {
        video.write(frame.fill(count));
        await engine.finish();
        most = Math.max(most, heldBytes(runtimeOf(engine).queue.journal));
      }
      expect([most < 2 ** 26, world.latest.reads]).to.eql([true, 0]);
      world.latest.lose();
      expect(await contents(video, { byteLength: 4 })).to.eql([40, 40, 40, 40]);
    });

    it('is dropped by code that never yields, and a loss is then an error until the next checkpoint', async () => {
      for (const saved of [false, true]) {
        const { engine, data, step } = await start();
        const frame = new Uint8Array(2 ** 23);
        const video = engine.buffer(frame);
        step();
        // On a busy machine the dispatch takes a pause, and the writes would only wait behind it.
        await until(() => !runtimeOf(engine).queue.held);
        const early = Promise.allSettled([data.read()]);
        for (let count = 1; count <= 40; count++) video.write(frame.fill(count, 0, 4));
        const { journal } = runtimeOf(engine).queue;
        expect(heldBytes(journal)).to.be.below(2 ** 28);
        if (saved) await until(() => journal.complete);
        world.latest.lose();
        expect(await contents(video, { byteLength: 4 })).to.eql([40, 40, 40, 40]);
        expect((await early)[0].status).to.equal(saved ? 'fulfilled' : 'rejected');
        if (saved) expect(await contents(data)).to.eql([2]);
        else await rejects(data.read(), 'lost');
      }
    });
  });

  describe('random calls, with faults at random points', () => {
    const SET_UPS = {
      'a forced backend': { backend: 'webgl2' },
      'every backend in turn': {},
      'kernels that fall back': { refuses: ({ entry }, { name }) => name === 'webgpu' && entry.name !== 'mix3' },
    };
    for (const [title, { backend, refuses }] of Object.entries(SET_UPS)) {
      it(`give plain JavaScript's integers on ${title}`, async () => {
        let faults = 0;
        for (let seed = 1; seed <= SEEDS; seed++) {
          Object.assign(world, { refuses, onStep: undefined, onDispatch: undefined, devices: [] });
          const engine = await sandbox.engine({ backend });
          const events = recordEvents(engine);
          const { queue } = runtimeOf(engine);
          // A device that fails five times with no answer in between is given up.
          let [inARow, answered] = [0, 0];
          const strikes = (roll, chance) => {
            if (answered !== queue.answered) [inARow, answered] = [0, queue.answered];
            return roll() < chance && inARow++ < 3 && ++faults;
          };
          await makeRandomCalls(engine, seed, 80, (roll) => {
            const living = world.devices.filter(({ alive }) => alive);
            const lose = (device) => device?.lose({ late: roll() < 0.5 });
            if (strikes(roll, 0.04)) lose(living[Math.floor(roll() * living.length)]);
            world.onStep = (_, device) => strikes(roll, 0.03) && lose(device);
            world.onDispatch = ({ run, device }) => (strikes(roll, 0.03) ? device.reportCorrupt() : run());
          });
          expect(events.filter(([name]) => name === 'error' || name === 'failed')).to.eql([]);
          engine.destroy();
        }
        expect(faults).to.be.above(2 * SEEDS);
      });
    }
  });
});
