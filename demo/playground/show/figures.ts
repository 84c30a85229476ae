// Draws one frame of an output, in the style that its settings ask for.
import { make } from '../../shared/dom.js';
import { clamp } from '../../shared/numbers.js';
import type { Display } from '../plan/display.js';
import type { Style } from '../plan/settings.js';
import { formatNumber, listValue } from './numbers.js';

const MOST_BARS = 256;
const MOST_POINTS = 16_384;
const POINTS_SIDE = 480;
/** From the lowest value to the highest. */
const RAMP = [
  [8, 7, 15],
  [58, 42, 140],
  [197, 107, 255],
  [255, 122, 69],
  [255, 240, 190],
];

function rangeOf(numbers: readonly number[]): [least: number, most: number] {
  const finite = numbers.filter(Number.isFinite);
  return [finite.reduce((a, b) => Math.min(a, b), Infinity), finite.reduce((a, b) => Math.max(a, b), -Infinity)];
}

function rampAt(part: number): number[] {
  const position = clamp(part || 0, 0, 1) * (RAMP.length - 1);
  const stop = Math.min(Math.floor(position), RAMP.length - 2);
  return RAMP[stop].map((level, channel) => level + (RAMP[stop + 1][channel] - level) * (position - stop));
}

function asImage<Figure extends HTMLElement>(figure: Figure, label: string): Figure {
  figure.setAttribute('role', 'img');
  figure.setAttribute('aria-label', label);
  return figure;
}

/** The first layer. One number to an element is drawn through the ramp, and more as red, green and blue. */
function picture({ name, size, columns, hasIntegers, numbers }: Display, bytes: Uint8Array): HTMLElement {
  const [width, height = 1] = size;
  const values = numbers(bytes);
  const [least, most] = columns === 1 ? rangeOf(values) : [0, hasIntegers ? 255 : 1];
  const image = new ImageData(width, height);
  image.data.fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const partOf = (channel: number): number => (values[pixel * columns + channel] - least) / (most - least);
    if (columns === 1) image.data.set(rampAt(partOf(0)), 4 * pixel);
    else
      for (const channel of [0, 1, 2]) image.data[4 * pixel + channel] = channel < columns ? 255 * partOf(channel) : 0;
  }
  const canvas = make('canvas', { className: 'pixels', width, height });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return asImage(canvas, `${name}, as a picture of ${width} by ${height}`);
}

/** An element with four numbers or more is a dart, which heads the way of its third and fourth. */
function points({ name, columns, numbers }: Display, bytes: Uint8Array): HTMLElement {
  const values = numbers(bytes).slice(0, columns * MOST_POINTS);
  const canvas = make('canvas', { width: POINTS_SIDE, height: POINTS_SIDE });
  const context = canvas.getContext('2d')!;
  context.fillStyle = `rgb(${RAMP[0]})`;
  context.fillRect(0, 0, POINTS_SIDE, POINTS_SIDE);
  for (let at = 0; at < values.length; at += columns) {
    const [x, y, towardsX, towardsY] = values.slice(at, at + 4);
    context.setTransform(1, 0, 0, -1, (POINTS_SIDE * (1 + x)) / 2, (POINTS_SIDE * (1 - y)) / 2);
    if (columns < 4) {
      context.fillStyle = '#c56bff';
      context.fillRect(-2, -2, 4, 4);
      continue;
    }
    const heading = Math.atan2(towardsY, towardsX);
    context.rotate(heading);
    context.fillStyle = `hsl(${305 + 85 * Math.sin(heading + 0.8)}, 100%, 68%)`;
    context.fill(new Path2D('M11 0 L-8 6 L-4 0 L-8 -6'));
  }
  return asImage(canvas, `${name}, as ${values.length / columns} points`);
}

function bars({ name, numbers }: Display, bytes: Uint8Array): HTMLElement {
  const all = numbers(bytes);
  const values = all.slice(0, MOST_BARS);
  const [least, most] = rangeOf([0, ...values]);
  const percent = (length: number): string => `${(100 * length) / (most - least || 1)}%`;
  const columns = values.map((value, index) => {
    const bar = make('i', { title: `${name}[${index}] is ${formatNumber(value)}` });
    bar.style.height = percent(Math.abs(value));
    bar.style.bottom = percent(Math.min(value, 0) - least);
    bar.style.background = `rgb(${rampAt(0.3 + (0.55 * Math.abs(value)) / Math.max(most, -least)).map(Math.round)})`;
    return bar;
  });
  const undrawn = values.filter((value) => !Number.isFinite(value)).length;
  const scale = [
    `${formatNumber(least)} to ${formatNumber(most)}`,
    ...(all.length > MOST_BARS ? [`first ${MOST_BARS}`] : []),
    ...(undrawn > 0 ? [`${undrawn} not finite`] : []),
  ].join(', ');
  const chart = make('div', { className: 'bars' }, make('span', {}, scale), ...columns);
  return asImage(chart, `${name}, as ${values.length} bars from ${scale}`);
}

function list({ value }: Display, bytes: Uint8Array): HTMLElement {
  return make('pre', { tabIndex: 0 }, listValue(value(bytes)));
}

const FIGURES: Record<Style, typeof list> = { numbers: list, bars, picture, points };

export function figureOf(display: Display, bytes: Uint8Array): HTMLElement {
  return FIGURES[display.style](display, bytes);
}
