// The picture that the filters start with: a sunset over mountains and a lake, painted at any size.
import { make } from './dom.js';

export type Painter = (context: CanvasRenderingContext2D, width: number, height: number) => void;

const HORIZON = 0.68;
const RIDGES = [
  { color: '#86347f', height: 0.25, seed: 1 },
  { color: '#4a2270', height: 0.18, seed: 4 },
  { color: '#170f38', height: 0.1, seed: 9 },
];

/** From 0 to 1, and the same each time. */
function scatter(index: number): number {
  return Math.abs(Math.sin(index * 12.9898) * 43758.5453) % 1;
}

function verticalGradient(
  context: CanvasRenderingContext2D,
  top: number,
  bottom: number,
  colors: string[],
): CanvasGradient {
  const gradient = context.createLinearGradient(0, top, 0, bottom);
  colors.forEach((color, index) => gradient.addColorStop(index / (colors.length - 1), color));
  return gradient;
}

function disc(context: CanvasRenderingContext2D, x: number, y: number, radius: number): void {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

/** Everything above the horizon, where the picture is 1 tall and reaches `half` to each side. */
function paintSky(context: CanvasRenderingContext2D, half: number): void {
  context.fillStyle = verticalGradient(context, 0, HORIZON, ['#10124a', '#5b2a91', '#e5508a', '#ffb257']);
  context.fillRect(-half, 0, 2 * half, HORIZON);
  context.fillStyle = '#fff';
  for (let star = 1; star < 60; star++) {
    disc(context, half * (2 * scatter(star) - 1), 0.33 * scatter(star + 99) ** 1.5, 0.001 + 0.002 * scatter(star + 7));
  }
  context.fillStyle = verticalGradient(context, 0.2, 0.6, ['#fff7c2', '#ffd24d', '#ff6f4d']);
  disc(context, 0, 0.4, 0.2);
  for (const { color, height, seed } of RIDGES) {
    context.fillStyle = color;
    context.beginPath();
    context.moveTo(-half, HORIZON);
    const peaks = Math.ceil(half / 0.05);
    for (let peak = -peaks; peak <= peaks; peak++) {
      const valley = Math.min(0.3 + Math.abs(peak) / 9, 1.3);
      const rise = 0.65 + 0.25 * Math.sin(0.9 * peak + seed) + 0.3 * scatter(peak + 100 * seed);
      context.lineTo(0.05 * peak, HORIZON - height * valley * rise);
    }
    context.lineTo(half, HORIZON);
    context.fill();
  }
}

export function paintLandscape(context: CanvasRenderingContext2D, width: number, height: number): void {
  const half = width / height / 2;
  context.setTransform(height, 0, 0, -0.6 * height, width / 2, 1.6 * HORIZON * height - 1);
  paintSky(context, half);
  context.setTransform(height, 0, 0, height, width / 2, 0);
  context.fillStyle = '#12306b70';
  context.fillRect(-half, HORIZON, 2 * half, 1);
  context.fillStyle = '#ffd9a070';
  for (let glint = 1; glint < 26; glint++) {
    const length = 0.03 + 0.14 * scatter(glint + 40);
    context.fillRect(0.6 * (scatter(glint) - 0.5) - length / 2, HORIZON + 0.012 * glint, length, 0.004);
  }
  paintSky(context, half);
}

export function paintCanvas(paint: Painter, width: number, height: number): HTMLCanvasElement {
  const canvas = make('canvas', { width, height });
  const context = canvas.getContext('2d');
  if (!context) throw new Error('The browser gave no 2D canvas to scale the picture on.');
  paint(context, width, height);
  return canvas;
}
