import { expect } from 'chai';
import { createEngine } from '../../../src/index.js';
import { floats } from '../../cases/data.mjs';
import { useEngine } from '../../support/backends.mjs';

const source = (type, size, body, prelude = '') => `${prelude}
  @group(0) @binding(0) var<storage, read_write> data: array<${type}>;
  @compute @workgroup_size(${size})
  fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
  ) { ${body} }`;
/** Takes far longer than a slice of time, in batches that are each short. */
const LONG_WORK = source('u32', 64, 'for (var i = 0u; i < 200u; i++) { data[id.x] += 1u; }');
const LONG_THREADS = 40_000;

describe('the cpu backend', () => {
  const context = useEngine({ backend: 'cpu' });

  async function run(wgsl, array, size) {
    const data = context.engine.buffer(array);
    (await context.engine.kernel(wgsl)).dispatch({ data }, size);
    return data.read();
  }

  it('rounds to f32 after every operation', async () => {
    const input = floats(700, 1);
    const output = await run(source('f32', 64, 'let x = data[id.x]; data[id.x] = (x * x + 1000) - 1000;'), input, {
      threads: 700,
    });
    expect(output).to.deep.equal(input.map((x) => Math.fround(Math.fround(x * x) + 1000) - 1000));
  });

  it('keeps the bits of floats that it only moves', async () => {
    const bits = Uint32Array.of(0x7fa00001, 0xffc12345, 0x80000000, 1);
    const body =
      'var kept: array<f32, 4>; kept[id.x] = data[id.x]; data[id.x + 4] = select(0.0, kept[id.x], id.x < 9);';
    const output = await run(source('f32', 4, body), Uint32Array.of(...bits, 0, 0, 0, 0), { threads: 4 });
    expect(output.slice(4)).to.deep.equal(bits);
  });

  it('runs exactly the threads asked for along each axis', async () => {
    const body = 'data[(id.z * 8 + id.y) * 8 + id.x] = dot(groups, vec3u(1, 10, 100));';
    const output = await run(source('u32', '4, 2, 2', body), new Uint32Array(512), { threads: [5, 7, 3] });
    expect(output).to.deep.equal(output.map((_, i) => (i % 8 < 5 && (i >> 3) % 8 < 7 && i >> 6 < 3 ? 242 : 0)));
  });

  it('runs more than 65,535 workgroups along any axis', async () => {
    const wgsl = source('atomic<u32>', 1, 'atomicAdd(&data[0], 1u); atomicMax(&data[1], group.x + group.y + group.z);');
    for (const workgroups of [[70_001], [1, 70_001], [1, 1, 70_001]]) {
      expect([...(await run(wgsl, new Uint32Array(2), { workgroups }))]).to.deep.equal([70_001, 70_000]);
    }
  });

  it('takes a range of a buffer as its bounds', async () => {
    const data = context.engine.buffer(new Uint32Array(70));
    const kernel = await context.engine.kernel(source('u32', 8, 'data[i32(id.x) - 2] = arrayLength(&data);'));
    kernel.dispatch({ data: data.range(256, 12) }, { threads: 8 });
    expect([...(await data.read()).slice(62)]).to.deep.equal([0, 0, 3, 3, 3, 0, 0, 0]);
  });

  it('checks each index of a nested array against its own length', async () => {
    const body = `
      var local = array(vec2u(1, 2), vec2u(3, 4));
      tile[0][id.x] = 5u;
      local[0][id.x] += 10u;
      workgroupBarrier();
      data[id.x] = vec4u(local[0][id.x], local[1].x, tile[1][0], array(vec2u(7, 8), vec2u(9, 9))[0][id.x]);`;
    const wgsl = source('vec4u', 3, body, 'var<workgroup> tile: array<array<u32, 2>, 2>;');
    expect([...(await run(wgsl, new Uint32Array(12), { threads: 3 }))]).to.deep.equal([
      11, 3, 0, 7, 12, 3, 0, 8, 0, 3, 0, 0,
    ]);
  });

  it('lets a workgroup wait for the one before it', async () => {
    const body = `
      var before = 1u;
      if (group.x > 0) { loop { before = atomicLoad(&data[group.x - 1]); if (before > 0) { break; } } }
      atomicStore(&data[group.x], before * 2);`;
    expect([...(await run(source('atomic<u32>', 1, body), new Uint32Array(5), { workgroups: 5 }))]).to.deep.equal([
      2, 4, 8, 16, 32,
    ]);
  });

  it('runs a kernel with a large array in each invocation', async () => {
    const body = 'var big: array<u32, 8000>; big[id.x * 13] = id.x; data[id.x] = big[id.x * 13] + big[7999];';
    const output = await run(source('u32', 64, body), new Uint32Array(600), { threads: 600 });
    expect(output).to.deep.equal(output.map((_, i) => i));
  });

  it('lets timers run during a long dispatch, and keeps later commands in order', async () => {
    const kernel = await context.engine.kernel(LONG_WORK);
    const data = context.engine.buffer(new Uint32Array(LONG_THREADS));
    let interrupted = false;
    setTimeout(() => (interrupted = true));
    kernel.dispatch({ data }, { threads: LONG_THREADS });
    data.write(Uint32Array.of(7), data.byteLength - 4);
    const output = await data.read();
    expect(interrupted).to.equal(true);
    expect([...new Set(output)]).to.deep.equal([200, 7]);
  });

  describe('with a loop that is not proved finite', () => {
    const COUNTDOWN = source('u32', 64, '\n  while (data[id.x] != 0u) { data[id.x] -= 2u; }');
    const countDown = async (values, loopBudget) => {
      const data = context.engine.buffer(values);
      (await context.engine.kernel(COUNTDOWN, { loopBudget })).dispatch({ data }, { threads: values.length });
      const [read] = await Promise.allSettled([data.read(), context.engine.finish()]);
      return read.value ?? read.reason;
    };
    before(() => context.engine.on('error', () => {}));

    it('gives each invocation the whole budget, and no more', async () => {
      const values = new Uint32Array(2000).map((_, i) => 2 * (i % 101));
      expect(await countDown(values, 100)).to.eql(new Uint32Array(2000));
      expect(await countDown(values, 99)).to.include({ code: 'limit', line: 9 });
    });

    it('gets the right answer when one invocation is sent ahead of the others', async () => {
      expect(await countDown(Uint32Array.of(280_000, 6, 300_000, 270_000), 200_000)).to.eql(new Uint32Array(4));
    });

    it('lets timers run during one endless invocation', async () => {
      let ticks = 0;
      const timer = setInterval(() => ticks++, 1);
      const outcome = await countDown(Uint32Array.of(1), 1_000_000);
      clearInterval(timer);
      expect(outcome).to.include({ code: 'limit' });
      expect(ticks).to.be.above(1);
    });
  });

  it('stops a long dispatch when the engine is destroyed', async () => {
    const engine = await createEngine({ backend: 'cpu' });
    const data = engine.buffer(new Uint32Array(1));
    (await engine.kernel(LONG_WORK)).dispatch({ data }, { workgroups: [60_000, 60_000] });
    const reading = data.read().catch(({ code }) => code);
    setTimeout(() => engine.destroy(), 20);
    expect(await reading).to.equal('destroyed');
  });
});
