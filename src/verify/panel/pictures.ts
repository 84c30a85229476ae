// Shows a texture as the reference made it, as the device made it, and where the two differ.
import type { CheckedDispatch } from '../../core/api/engine.js';
import { fromHalfBits } from '../../ir/half.js';
import { formatInfo, type FormatInfo } from '../../ir/texture-formats.js';
import { COLORS, element } from './dom.js';

export type TexturePair = NonNullable<CheckedDispatch['texture']>;

/** The longest side of a picture. It is less than the room on a phone, so that the browser drops no pixel. */
const MOST_PIXELS = 96;
/** The red of the least difference, so that none is too faint to see. */
const FAINTEST = 96;

function channelReader(bytes: Uint8Array, { bits, encoding }: FormatInfo): (index: number) => number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (encoding === 'float') {
    return (index) => (bits === 32 ? view.getFloat32(4 * index, true) : fromHalfBits(view.getUint16(2 * index, true)));
  }
  const getter = `get${encoding[0] === 's' ? 'Int' : 'Uint'}${bits}` as 'getInt32';
  return (index) => view[getter]((index * bits) / 8, true);
}

/** Three pictures of RGBA pixels. Each pixel shows the texel that differs most among those that it covers. */
export function paintDifference(pair: TexturePair): { width: number; height: number; pictures: Uint8ClampedArray[] } {
  const info = formatInfo(pair.format);
  const { channels, blueFirst } = info;
  const sides = [pair.expected, pair.actual].map((bytes) => channelReader(bytes, info));
  const step = Math.ceil(Math.max(pair.width, pair.height) / MOST_PIXELS);
  const [width, height] = [Math.ceil(pair.width / step), Math.ceil(pair.height / step)];

  // Either way of rounding to a normalised channel is right.
  const slack = info.encoding.endsWith('norm') ? 1 : 0;
  const gaps = new Float64Array(width * height).fill(-1);
  const texels = new Uint32Array(width * height);
  let [low, high] = [0, info.encoding === 'unorm' ? 255 : 1];
  for (let texel = 0; texel < pair.width * pair.height; texel++) {
    const pixel = Math.floor(texel / pair.width / step) * width + Math.floor((texel % pair.width) / step);
    for (let index = texel * channels; index < (texel + 1) * channels; index++) {
      const [expected, actual] = [sides[0](index), sides[1](index)];
      const distance = Math.abs(expected - actual);
      const gap = distance <= slack || Object.is(expected, actual) ? 0 : distance || Infinity;
      if (gap > gaps[pixel]) [gaps[pixel], texels[pixel]] = [gap, texel];
      if (Number.isFinite(expected)) [low, high] = [Math.min(low, expected), Math.max(high, expected)];
    }
  }

  const widestGap = gaps.reduce((most, gap) => (gap < Infinity ? Math.max(most, gap) : most), 0);
  const order = channels === 1 ? [0, 0, 0] : blueFirst ? [2, 1, 0] : [0, 1, 2];
  const pictures = [0, 1, 2].map(() => new Uint8ClampedArray(4 * width * height));
  gaps.forEach((gap, pixel) => {
    sides.forEach((read, side) => {
      const shade = (channel: number): number =>
        (255 * (read(texels[pixel] * channels + channel) - low)) / (high - low);
      pictures[side].set([...order.map((channel) => (channel < channels ? shade(channel) : 0)), 255], 4 * pixel);
    });
    pictures[2].set([gap && FAINTEST + ((255 - FAINTEST) * gap) / widestGap, 0, 0, 255], 4 * pixel);
  });
  return { width, height, pictures };
}

export function showDifference(pair: TexturePair): HTMLElement {
  const { width, height, pictures } = paintDifference(pair);
  const figures = ['reference', 'device', 'difference'].map((caption, index) => {
    const canvas = element(
      'canvas',
      'display:block;width:100%;height:96px;object-fit:contain;image-rendering:pixelated',
    );
    Object.assign(canvas, { width, height });
    canvas.setAttribute('role', 'img');
    canvas.setAttribute('aria-label', `${pair.binding}: ${caption}`);
    const image = new ImageData(width, height);
    image.data.set(pictures[index]);
    canvas.getContext('2d')?.putImageData(image, 0, 0);
    return element('div', `flex:1;min-width:0;text-align:center;color:${COLORS.quiet}`, canvas, caption);
  });
  return element('div', 'display:flex;gap:4px;margin-top:6px', ...figures);
}
