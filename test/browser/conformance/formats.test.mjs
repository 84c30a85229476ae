import { expect } from 'chai';
import { STORAGE_FORMATS } from '../../../src/ir/texture-formats.js';
import { forEachMode, useEngine } from '../../support/backends.mjs';

// For each encoding: the array that holds it, and pairs of what a kernel sees and what memory holds. The `clamped`
// pairs hold only when storing.
const ENCODINGS = {
  '8unorm': {
    Stored: Uint8Array,
    pairs: [
      [0, 0],
      [1, 255],
      [0.2, 51],
      [128 / 255, 128],
      [1 / 255, 1],
    ],
    clamped: [
      [-3, 0],
      [7, 255],
    ],
  },
  '8snorm': {
    Stored: Int8Array,
    pairs: [
      [0, 0],
      [1, 127],
      [-1, -127],
      [-50 / 127, -50],
      [1 / 127, 1],
    ],
    clamped: [
      [-3, -127],
      [7, 127],
    ],
  },
  '8uint': { Stored: Uint8Array, values: [0, 1, 127, 128, 255] },
  '8sint': { Stored: Int8Array, values: [0, 1, -1, 127, -128] },
  '16uint': { Stored: Uint16Array, values: [0, 1, 256, 32768, 65535] },
  '16sint': { Stored: Int16Array, values: [0, 256, -1, 32767, -32768] },
  '16float': {
    Stored: Uint16Array,
    pairs: [
      [0, 0],
      [1, 0x3c00],
      [-2.5, 0xc100],
      [65504, 0x7bff],
      [2 ** -14, 0x0400],
    ],
  },
  '32uint': { Stored: Uint32Array, values: [0, 1, 2 ** 24 + 1, 2 ** 31, 2 ** 32 - 1] },
  '32sint': { Stored: Int32Array, values: [0, -1, 2 ** 24 + 1, 2 ** 31 - 1, -(2 ** 31)] },
  '32float': { Stored: Float32Array, values: [0, 1, -1.5, 2 ** 100, 1 + 2 ** -23] },
};
const SEEN = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };
const [WIDTH, HEIGHT] = [7, 3];

/** A pattern of texels, as the vec4s that a kernel sees and as memory holds them. */
function patternOf(format, storing) {
  const [, order, encoding] = format.match(/^([a-z]+)(\d.*)$/);
  const { Stored, values, pairs = values.map((value) => [value, value]), clamped = [] } = ENCODINGS[encoding];
  const choices = storing ? [...pairs, ...clamped] : pairs;
  const kind = encoding.endsWith('uint') ? 'u32' : encoding.endsWith('sint') ? 'i32' : 'f32';
  const [seen, stored] = [new SEEN[kind](WIDTH * HEIGHT * 4), new Stored(WIDTH * HEIGHT * order.length)];
  for (let texel = 0; texel < WIDTH * HEIGHT; texel++) {
    seen[texel * 4 + 3] = 1;
    [...order].forEach((channel, place) => {
      const pair = choices[(texel + 2 * place + (texel >> 2)) % choices.length];
      [seen[texel * 4 + 'rgba'.indexOf(channel)], stored[texel * order.length + place]] = pair;
    });
  }
  return { kind, seen, stored };
}

const source = (declarations, body) => `
  ${declarations.map((text, binding) => `@group(0) @binding(${binding}) ${text};`).join('\n')}
  @compute @workgroup_size(4, 2)
  fn main(@builtin(global_invocation_id) id: vec3u) { let at = id.y * ${WIDTH}u + id.x; ${body} }`;

describe('texture formats', () => {
  forEachMode((backend) => {
    const context = useEngine({ backend });
    const threads = [WIDTH, HEIGHT];

    for (const format of STORAGE_FORMATS) {
      it(`stores and loads ${format}`, async () => {
        const { engine } = context;
        const [written, loaded] = [patternOf(format, true), patternOf(format, false)];
        const { kind } = written;
        const declarations = [
          `var<storage, read> given: array<vec4<${kind}>>`,
          `var<storage, read_write> found: array<vec4<${kind}>>`,
          `var input: texture_2d<${kind}>`,
          `var output: texture_storage_2d<${format}, write>`,
        ];
        const kernel = await engine.kernel(
          source(declarations, 'found[at] = textureLoad(input, id.xy, 0); textureStore(output, id.xy, given[at]);'),
        );
        const input = engine.texture({ width: WIDTH, height: HEIGHT, format, data: loaded.stored });
        const output = engine.texture({ width: WIDTH, height: HEIGHT, format });
        const found = engine.buffer(loaded.seen.map(() => 9));
        kernel.dispatch({ given: engine.buffer(written.seen), found, input, output }, { threads });
        expect(await output.read()).to.deep.equal(written.stored);
        const error = format.endsWith('norm') ? 2 ** -22 : 0;
        (await found.read()).forEach((value, i) => expect(value, `value ${i}`).to.be.closeTo(loaded.seen[i], error));
      });
    }

    for (const format of ['r32uint', 'r32sint', 'r32float']) {
      it(`reads back its own stores to a read-write ${format} texture`, async () => {
        const { engine } = context;
        const { kind, stored } = patternOf(format);
        const body = `
          textureStore(image, id.xy, textureLoad(image, id.xy) + ${kind}(at));
          textureStore(image, id.xy, textureLoad(image, id.xy) * 3);`;
        const kernel = await engine.kernel(source([`var image: texture_storage_2d<${format}, read_write>`], body));
        const data = stored.map((_, at) => 100 + 2 * at);
        const image = engine.texture({ width: WIDTH, height: HEIGHT, format, data });
        kernel.dispatch({ image }, { threads });
        expect(await image.read()).to.deep.equal(data.map((value, at) => (value + at) * 3));
      });
    }
  });
});
