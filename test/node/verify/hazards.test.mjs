import { expect } from 'chai';
import { verdictsOf } from './support.mjs';

/** The hazards of a kernel whose body starts on line 5. */
async function hazardsOf(lines, { threads = 16, options, loopBudget } = {}) {
  const verdictOn = verdictsOf({
    prelude: 'var<workgroup> tile: array<f32, 16>;',
    declarations: ['var<storage, read_write> data: array<f32>', 'var image: texture_storage_2d<r32float, read_write>'],
    body: lines.join('\n'),
    before: {
      data: new Float32Array(1024).map((_, i) => i),
      image: { format: 'r32float', width: 64, height: 1, data: new Float32Array(64) },
    },
    threads,
    loopBudget,
  });
  return (await verdictOn({}, options)).hazards;
}

const kindsOf = async (lines, settings) => (await hazardsOf(lines, settings)).map(({ kind }) => kind);

const MEMORIES = {
  workgroupBarrier: [(i, value) => `tile[${i}] = ${value};`, (i) => `_ = tile[${i}];`],
  storageBarrier: [(i, value) => `data[${i}] = ${value};`, (i) => `_ = data[${i}];`],
  textureBarrier: [
    (i, value) => `textureStore(image, vec2(${i}, 0), vec4(${value}));`,
    (i) => `_ = textureLoad(image, vec2(${i}, 0));`,
  ],
};

describe('hazards', () => {
  describe('races', () => {
    it('finds bodies that move while others read them, and names both sides', async () => {
      const [race, ...others] = await hazardsOf(
        ['var pull = 0.0;', 'for (var j = 0; j < 64; j++) { pull += data[j] - data[id.x]; }', 'data[id.x] += pull;'],
        { threads: 64 },
      );
      expect(others).to.eql([]);
      expect(race).to.include({ code: 'hazard', kind: 'race', severity: 'error', binding: 'data', line: 7, count: 64 });
      expect(race.other.line).to.equal(6);
      expect(race.other.invocation).not.to.eql(race.invocation);
      expect(race.message).to.match(/invocation \(0, 0, 0\) writes data\[0\], and invocation .* reads it on line 6/);
    });

    for (const [needed, [write, read]] of Object.entries(MEMORIES)) {
      it(`takes only ${needed} to order its memory, whichever access comes first`, async () => {
        const [own, rewrite, look] = [write('lane', 'f32(lane)'), write('15 - lane', '-1.0'), read('15 - lane')];
        for (const barrier of Object.keys(MEMORIES)) {
          for (const [first, second] of [
            [own, look],
            [look, own],
            [own, rewrite],
          ]) {
            expect(await kindsOf([first, `${barrier}();`, second]), barrier).to.eql(barrier === needed ? [] : ['race']);
          }
        }
      });

      it(`only warns of writes of one value where ${needed} is missing`, async () => {
        const [hazard, ...others] = await hazardsOf([write('0', '3.0')]);
        expect([hazard.kind, hazard.severity, hazard.count, others]).to.eql(['same-value-race', 'warning', 15, []]);
        expect(await kindsOf([write('0', 'f32(lane / 15)')])).to.eql(['race', 'same-value-race']);
        expect(await kindsOf([write('0', '3.0'), `if (lane == 15) { ${write('0', '4.0')} }`])).to.contain('race');
      });
    }

    it('takes no barrier to order workgroups, near or far', async () => {
      for (const [reader, writer] of [
        [0, 16],
        [16, 0],
        [0, 1000],
        [1000, 0],
      ]) {
        const lines = [
          `if (id.x == ${reader}) { _ = data[0]; }`,
          'storageBarrier();',
          `if (id.x == ${writer}) { data[0] = 1; }`,
        ];
        const [race] = await hazardsOf(lines, { threads: 1024 });
        expect([race.invocation[0], race.other.invocation[0]]).to.eql([writer, reader]);
        expect(race.message).to.contain('another workgroup');
      }
    });

    it("remembers another workgroup's read through the reads and barriers of this one", async () => {
      const lines = ['_ = data[0];', 'storageBarrier();', 'if (id.x < 16) { _ = data[0]; }', 'storageBarrier();'];
      expect(await kindsOf([...lines, 'if (id.x == 3) { data[0] = 1; }'], { threads: 32 })).to.eql(['race']);
    });

    it('gives each workgroup its own memory, and counts workgroupUniformLoad as a barrier', async () => {
      const lines = [
        'if (lane == 3) { tile[0] = f32(id.x); }',
        'data[id.x] = workgroupUniformLoad(&tile[0]);',
        'tile[lane] = 1;',
      ];
      expect(await kindsOf(lines, { threads: 1024 })).to.eql([]);
    });

    it('finds a race between neighbouring workgroups in a sample', async () => {
      const lines = ['data[id.x] = 1;', 'if (lane == 15) { _ = data[(id.x + 1) % 1024]; }'];
      expect(await kindsOf(lines, { threads: 1024, options: { sample: 0.03 } })).to.eql(['race']);
    });
  });

  it('warns of a load among the atomic updates of a workgroup, which is no race', async () => {
    const kindsWith = async (between) => {
      const verdictOn = verdictsOf({
        prelude: 'var<workgroup> total: atomic<u32>;',
        declarations: [],
        body: `atomicAdd(&total, lane); ${between} _ = atomicLoad(&total);`,
        before: {},
        threads: 32,
      });
      return (await verdictOn()).hazards.map(({ kind, severity }) => `${kind} ${severity}`);
    };
    expect(await kindsWith('')).to.eql(['atomic-order warning']);
    expect(await kindsWith('workgroupBarrier();')).to.eql([]);
  });

  it('groups accesses out of bounds by line, in every kind of memory', async () => {
    const hazards = await hazardsOf([
      'data[id.x] = data[id.x + 1020] + data[id.x + 1023];',
      'tile[lane + 1] = 1;',
      'var own: array<f32, 14>; own[lane] = 1;',
      '_ = textureLoad(image, vec2(id.x + 51, 0));',
      'if (lane < 15) { _ = tile[lane + 1]; }',
    ]);
    expect(
      hazards.map(({ kind, line, count, binding, invocation }) => [kind, line, count, binding, invocation[0]]),
    ).to.eql([
      ['out-of-bounds', 5, 27, 'data', 4],
      ['out-of-bounds', 6, 1, 'tile', 15],
      ['out-of-bounds', 7, 2, undefined, 14],
      ['out-of-bounds', 8, 3, 'image', 13],
    ]);
  });

  it('blames the operation that first made a NaN or an infinity, in the lanes that ran it', async () => {
    const hazards = await hazardsOf([
      'let x = data[id.x];',
      'let inverse = 1 / (x - 3);',
      'let root = sqrt(14 - x);',
      'if (x > 0) { _ = log(x); }',
      'data[id.x] = inverse * 2 + root;',
    ]);
    expect(hazards.map(({ kind, line, count, invocation }) => [kind, line, count, invocation[0]])).to.eql([
      ['infinity', 6, 1, 3],
      ['nan', 7, 1, 15],
    ]);
  });

  it('names a loop that does not end, and an invocation in it', async () => {
    const [hazard] = await hazardsOf(['var x = id.x;', 'while (x != 0) { x -= select(1u, 2u, id.x == 21); }'], {
      threads: 64,
      loopBudget: 500,
    });
    expect(hazard).to.include({ kind: 'endless-loop', severity: 'error', line: 6 });
    expect(hazard.invocation).to.eql([21, 0, 0]);
  });
});
