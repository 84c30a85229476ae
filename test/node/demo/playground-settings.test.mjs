// What the playground makes of a source's settings, and of their absence. It needs no page.
import { expect } from 'chai';
import { decodeSource, encodeSource } from '../../../demo/playground/documents/link.js';
import { makePlan } from '../../../demo/playground/plan/plan.js';
import { codecOf } from '../../../demo/playground/plan/texels.js';
import { problemOf } from '../../../demo/playground/problems.js';
import { runTrial } from '../../../demo/playground/run/trial.js';
import { useEngine } from '../../support/backends.mjs';

const MOVE = `
struct Params { count: u32, dt: f32, frame: i32, push: vec2f }
struct Body { position: vec2f, hits: i32 }
override gain = 1.0;
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> before: array<Body>;
@group(0) @binding(2) var<storage, read_write> after: array<Body>;
/* /* nested */ @compute fn old() {}
//> steps 0 */
@workgroup_size(48) @compute
fn advance(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= params.count { return; }
  let body = before[id.x];
  after[id.x] = Body(body.position + gain * params.dt * params.push, body.hits + params.frame);
}`;

const BAD_SETTINGS = {
  'thread 4': "There is no setting 'thread'. There are: threads, steps",
  threads: 'ends too soon',
  'threads 4 four': "'four' is not a number",
  'threads 1 2 3 4': "'4' does not belong here",
  'steps 0.5': '0.5 is not a whole number from 1 to 10,000',
  'loopBudget 0': '0 is not a whole number from 1 to 4,294,967,295',
  'run old': "There is no compute entry point 'old'. There is: advance.",
  'setup advance': 'No entry point is left',
  'show afterwards': "'afterwards'. There are: params, before, after.",
  'show after picture': 'a width and a height',
  'show params points': 'start with x and y',
  'size before 4096 4096': 'would take 256 MiB',
  'size params 2': 'fixes the size',
  'fill before 0.5': "'before.hits' has the type i32, which cannot hold 0.5",
  'fill params.count -1': 'cannot hold -1',
  'fill before.speed 1': 'Choose from: before.position, before.hits.',
  'fill before time': 'Only a uniform',
  'fill before random 2 1': 'LOW must be below HIGH',
  'fill before picture': 'a width and a height',
  'swap params after': 'Only like variables',
};

describe("the playground's settings", () => {
  const context = useEngine({ backend: 'cpu' });
  const sourceWith = (settings, code) => `${settings.map((line) => `//> ${line}\n`).join('')}${code}`;
  const problemIn = (source) => makePlan(context.engine, source).then(expect.fail, (error) => problemOf(error, source));

  async function outputOf(settings, code) {
    const plan = await makePlan(context.engine, sourceWith(settings, code));
    const { frames } = await runTrial(context.engine, plan, () => {});
    return plan.display.value(frames.at(-1).bytes);
  }

  it('let a long loop have the budget that its error asks for', async () => {
    const COUNT = `@group(0) @binding(0) var<storage, read_write> out: u32;
      @compute @workgroup_size(1) fn main() { while out != 500 { out++; } }`;
    const settings = ['threads 1', 'fill out 0'];
    const error = await outputOf([...settings, 'loopBudget 100'], COUNT).then(expect.fail, (error) => error);
    expect(error.message).to.include('100 iterations').and.include('raise loopBudget');
    expect(await outputOf([...settings, 'loopBudget 1000'], COUNT)).to.equal(500);
  });

  it('are guessed from the bindings, in words that mean the same when written down', async () => {
    const plan = await makePlan(context.engine, MOVE);
    expect(plan.defaults).to.deep.equal([
      'run advance',
      'threads 1056',
      'size before 1056',
      'size after 1056',
      'fill params.count 1056',
      'fill params.dt 0.01',
      'fill params.frame step',
      'fill params.push 1',
      'fill before random',
      'fill after 0',
      'show after',
    ]);
    expect(await outputOf(plan.defaults, MOVE)).to.deep.equal(await outputOf([], MOVE));
    expect((await makePlan(context.engine, sourceWith(plan.defaults, MOVE))).defaults).to.deep.equal([]);
  });

  it('fill members, follow the step, swap and override', async () => {
    const fills = ['before index', 'before.position 1, 2, 3, 4', 'params.dt 0.5', 'params.push 1 -1 // a comment'];
    const settings = ['threads 2', 'steps 4', 'swap before after', 'override gain 3'];
    expect(await outputOf([...settings, ...fills.map((fill) => `fill ${fill}`)], MOVE)).to.deep.equal([
      { position: [7, -4], hits: 6 },
      { position: [9, -2], hits: 7 },
    ]);
  });

  it('set up once, and swap a sampled texture with a storage one', async () => {
    const code = `
      @group(0) @binding(0) var<storage, read_write> amount: f32;
      @group(0) @binding(1) var before: texture_1d<f32>;
      @group(0) @binding(2) var after: texture_storage_1d<r32float, write>;
      @compute @workgroup_size(1) fn begin() { amount += 100; }
      @compute @workgroup_size(1) fn add(@builtin(global_invocation_id) id: vec3u) {
        textureStore(after, id.x, textureLoad(before, id.x, 0) + amount);
      }`;
    const settings = ['setup begin 1', 'size after 2', 'steps 3', 'fill before index', 'swap after before'];
    expect(await outputOf(settings, code)).to.deep.equal([[300], [301]]);
  });

  for (const [setting, message] of Object.entries(BAD_SETTINGS)) {
    it(`refuse "${setting}" at its line`, async () => {
      const problem = await problemIn(`\n//> ${setting}${MOVE}`);
      expect(problem.message).to.include(message);
      expect(problem.place).to.deep.equal({ from: 1, to: 5 + setting.length });
    });
  }

  it('refuse to decide one thing twice', async () => {
    expect((await problemIn(sourceWith(['steps 2', 'steps 3'], MOVE))).message).to.include("has set 'steps'");
  });

  it('are named where an override has no value', async () => {
    expect((await problemIn(MOVE.replace('gain = 1.0', 'gain: f32'))).message).to.include('//> override NAME NUMBER');
  });

  it('leave a source with no entry point, or no output, a clear message', async () => {
    expect((await problemIn('')).message).to.include('no compute entry point');
    expect((await problemIn('@compute @workgroup_size(1) fn main() {}')).message).to.include('nothing to show');
  });

  it('store texels as their formats define them', () => {
    const stored = (format, numbers, Type) => [...new Type(codecOf(format).encode(numbers).buffer)];
    const halves = [1, -2.5, 65504, 2 ** -24];
    expect(stored('rgba16float', halves, Uint16Array)).to.deep.equal([0x3c00, 0xc100, 0x7bff, 1]);
    expect(codecOf('rgba16float').decode(codecOf('rgba16float').encode(halves))).to.deep.equal(halves);
    expect(stored('bgra8unorm', [1, 0.2, 0, 2], Uint8Array)).to.deep.equal([0, 51, 255, 255]);
    expect(stored('rgba8snorm', [-1, 0, 1, -3], Int8Array)).to.deep.equal([-127, 0, 127, -127]);
  });
});

describe("the playground's links", () => {
  const source = '\uFEFF// π ≈ 3, 二倍 🙂 ???>>>\r\nfn a() {}';
  const encoded = encodeSource(source);

  it('carry any text, in characters that a URL leaves alone', () => {
    expect(encoded.split('.')[1]).to.equal(Buffer.from(source).toString('base64url'));
    expect([source, ''].map((text) => decodeSource(encodeSource(text)))).to.deep.equal([source, '']);
  });

  it('give nothing when cut short or changed anywhere', () => {
    for (let at = 0; at < encoded.length - 1; at++) {
      expect(decodeSource(encoded.slice(0, at + 1)), `cut at ${at}`).to.equal(undefined);
      const changed = `${encoded.slice(0, at)}${encoded[at] === 'x' ? 'y' : 'x'}${encoded.slice(at + 1)}`;
      expect(decodeSource(changed), `changed at ${at}`).to.equal(undefined);
    }
  });
});
