import { expect } from 'chai';
import { floats, uints } from '../../cases/data.mjs';
import { doctored, judgeOf, verdictsOf } from './support.mjs';

const COUNT = 96;
const keys = uints(COUNT, 1);
/** An order in which some device ran the invocations. */
const order = Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b]);
const COUNTER = 'var<storage, read_write> count: atomic<u32>';

describe('test mode and the order of invocations', () => {
  describe('an appended list', () => {
    const input = floats(COUNT, 2, 1, 9);
    const appending = (store) =>
      verdictsOf({
        prelude: 'struct Item { id: u32, square: u32, root: f32 }',
        declarations: [COUNTER, 'var<storage, read> input: array<f32>', 'var<storage, read_write> list: array<Item>'],
        body: `if (id.x % 3 > 0) {
          let item = Item(id.x, id.x * id.x, sqrt(input[id.x] * 3));
          let slot = atomicAdd(&count, 1u);
          ${store}
        }`,
        before: { count: new Uint32Array(1), input, list: new Uint32Array(3 * COUNT) },
        threads: COUNT,
      });
    const verdictOn = appending('list[slot] = item;');
    const AS_SET = { unordered: ['list'] };
    const judge = async (after) => (await verdictOn(after, AS_SET)).failure;
    const outcome = (ids, change = () => {}) => {
      const list = new Uint32Array(3 * COUNT);
      const roots = new Float32Array(list.buffer);
      ids.forEach(
        (id, at) => ([list[3 * at], list[3 * at + 1], roots[3 * at + 2]] = [id, id * id, Math.sqrt(input[id] * 3)]),
      );
      change(list, roots);
      return { count: Uint32Array.of(ids.length), list };
    };
    const kept = order.filter((id) => id % 3 > 0);

    it('is inconclusive unless it is to be compared as a set, and its length is not', async () => {
      expect(await verdictOn(outcome(kept))).to.include({ failure: undefined, checked: 1, inconclusive: 3 * 64 });
    });

    it('may come in any order, with its floats rounded another way', async () => {
      expect(await verdictOn(outcome(kept), AS_SET)).to.include({ failure: undefined, checked: 193, inconclusive: 0 });
    });

    it('is judged behind a test for room, unless there was none', async () => {
      const lost = outcome(kept, (list) => list.fill(0, 30, 33));
      for (const store of ['if (slot < 90) { list[slot] = item; }', 'if (slot >= 90) { return; } list[slot] = item;']) {
        expect(await appending(store)(outcome(kept), AS_SET)).to.include({ failure: undefined, inconclusive: 0 });
        expect((await appending(store)(lost, AS_SET)).failure).to.include({ binding: 'list' });
      }
      const cut = outcome(kept, (list) => list.fill(0, 3 * 40));
      expect((await appending('if (slot < 40) { list[slot] = item; }')(cut, AS_SET)).failure).to.equal(undefined);
    });

    it('may not lose, repeat or change an element', async () => {
      expect(await judge(outcome(kept.slice(1)))).to.include({ binding: 'count' });
      expect(await judge(outcome([kept[1], ...kept.slice(1)]))).to.include({ binding: 'list' });
      expect(await judge(outcome(kept, (list) => (list[31] = 77777)))).to.include({
        index: 31,
        actual: 77777,
        expected: kept[10] ** 2,
      });
      expect(await judge(outcome(kept, (_, roots) => (roots[32] *= 1.004)))).to.include({ binding: 'list' });
    });

    it('may not swap members between elements', async () => {
      const mismatch = await judge(outcome(kept, (list) => ([list[1], list[4]] = [list[4], list[1]])));
      expect(mismatch).to.include({ binding: 'list' });
      expect(mismatch.index).to.be.below(6);
    });
  });

  it('holds commutative atomics to their one answer, which a sample cannot know', async () => {
    const verdictOn = verdictsOf({
      declarations: ['var<storage, read_write> bins: array<atomic<u32>>'],
      body: 'atomicAdd(&bins[id.x % 2], id.x);',
      before: { bins: new Uint32Array(2) },
      threads: 64,
    });
    const bins = Uint32Array.of(992, 1024);
    expect(await verdictOn({ bins })).to.include({ failure: undefined, checked: 2 });
    expect(await verdictOn({ bins }, { sample: 0.25 })).to.include({
      failure: undefined,
      inconclusive: 2,
      sampled: 0.25,
    });
    expect((await verdictOn({ bins: Uint32Array.of(1024, 992) })).failure).to.include({ index: 0 });
  });

  for (const [what, body, checked] of [
    ['exchanges', 'atomicExchange(&cells[0], id.x);', 0],
    ['operations that do not commute', 'atomicAdd(&cells[0], 1u); atomicMax(&cells[0], id.x);', 0],
    ['stores of one value', 'atomicStore(&cells[0], 7u);', 1],
    ['any operations of one invocation', 'if (id.x == 9) { atomicStore(&cells[0], atomicAdd(&cells[0], 2u) + 7); }', 1],
    [
      'a load that only the last workgroup disturbs',
      'if (id.x == 0) { atomicStore(&cells[0], atomicLoad(&cells[1]) + 7); } if (id.x == 639) { atomicOr(&cells[1], 0u); }',
      1,
    ],
  ]) {
    it(`knows whether the order matters to ${what}`, async () => {
      const verdictOn = verdictsOf({
        declarations: ['var<storage, read_write> cells: array<atomic<u32>>'],
        body,
        before: { cells: new Uint32Array(2) },
        threads: 640,
      });
      const inconclusive = +(!checked || body.includes('Load'));
      expect(await verdictOn({ cells: Uint32Array.of(7, 0) })).to.include({
        failure: undefined,
        checked,
        inconclusive,
      });
    });
  }

  it('lets go of only the members that hang on the order', async () => {
    const judge = judgeOf({
      declarations: [COUNTER, 'var<storage, read_write> spans: array<vec2u>'],
      body: 'spans[id.x] = vec2(atomicAdd(&count, id.x), id.x);',
      before: { count: new Uint32Array(1), spans: new Uint32Array(2 * COUNT) },
      threads: COUNT,
    });
    const [count, spans] = [new Uint32Array(1), new Uint32Array(2 * COUNT)];
    for (const id of order) {
      spans.set([count[0], id], 2 * id);
      count[0] += id;
    }
    expect(await judge({ count, spans })).to.equal(undefined);
    expect(await judge({ count, spans: doctored(spans, 11, () => 6) })).to.include({ index: 11 });
  });

  it('knows that a workgroup need not run in lockstep', async () => {
    const judge = judgeOf({
      prelude: 'var<workgroup> arrived: atomic<u32>;',
      declarations: ['var<storage, read_write> seen: array<vec2u>'],
      body: `
        atomicAdd(&arrived, 1u);
        seen[id.x].x = atomicLoad(&arrived);
        workgroupBarrier();
        seen[id.x].y = atomicLoad(&arrived);`,
      before: { seen: new Uint32Array(32) },
      threads: 16,
    });
    const seen = new Uint32Array(32).map((_, i) => (i % 2 ? 16 : i / 2 + 1));
    expect(await judge({ seen })).to.equal(undefined);
    expect(await judge({ seen: doctored(seen, 1, () => 15) })).to.include({ index: 1 });
  });

  it('lets floats be added by compare-exchange in any order', async () => {
    const amounts = floats(COUNT, 3);
    const verdictOn = verdictsOf({
      declarations: ['var<storage, read> amounts: array<f32>', 'var<storage, read_write> total: atomic<u32>'],
      body: `loop {
        let seen = atomicLoad(&total);
        if (atomicCompareExchangeWeak(&total, seen, bitcast<u32>(bitcast<f32>(seen) + amounts[id.x])).exchanged) { break; }
      }`,
      before: { amounts, total: new Float32Array(1) },
      threads: COUNT,
    });
    const total = Float32Array.of(order.reduce((sum, id) => Math.fround(sum + amounts[id]), 0));
    expect(await verdictOn({ total })).to.include({ failure: undefined, checked: 0, inconclusive: 1 });
  });

  it('compares the named outputs as sets when asked', async () => {
    const judge = judgeOf({
      declarations: ['var<storage, read_write> a: array<u32>', 'var<storage, read_write> b: array<u32>'],
      body: 'a[id.x] = id.x; b[id.x] = id.x;',
      before: { a: new Uint32Array(COUNT), b: new Uint32Array(COUNT) },
      threads: COUNT,
    });
    const mixed = Uint32Array.from(order);
    expect(await judge({ a: mixed, b: mixed }, { unordered: true, sample: 0.1 })).to.equal(undefined);
    expect(await judge({ a: mixed, b: mixed }, { unordered: ['a'] })).to.include({ binding: 'b' });
    const mismatch = await judge({ a: doctored(mixed, 7, () => 500), b: mixed }, { unordered: true });
    expect(mismatch).to.include({ binding: 'a', index: 7, actual: 500, expected: order[7] });
  });
});
