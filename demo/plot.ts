// A small line chart of a signed percentage against time, which fits its axes to what it has been given.
import { make } from './shared/dom.js';

const [WIDTH, HEIGHT] = [600, 150];
const MARGIN = 8;
const MOST_POINTS = 400;

export class Plot {
  readonly canvas = make('canvas', { className: 'plot', width: WIDTH, height: HEIGHT });
  private points: (readonly [time: number, percent: number])[] = [];

  constructor(label: string) {
    this.canvas.setAttribute('role', 'img');
    this.canvas.setAttribute('aria-label', label);
    this.restart();
  }

  restart(): void {
    this.points = [[0, 0]];
    this.draw();
  }

  add(time: number, percent: number): void {
    if (!Number.isFinite(percent)) return;
    if (this.points.length >= MOST_POINTS) this.points = this.points.filter((_, at) => at % 2 === 0);
    this.points.push([time, percent]);
    this.draw();
  }

  private draw(): void {
    const context = this.canvas.getContext('2d');
    if (!context) return;
    const largest = Math.max(...this.points.map(([, percent]) => Math.abs(percent)), 1e-4);
    const decade = 10 ** Math.floor(Math.log10(largest));
    const reach = decade * Math.ceil(largest / decade);
    const duration = this.points[this.points.length - 1][0] || 1;
    const color = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(name);

    context.clearRect(0, 0, WIDTH, HEIGHT);
    context.fillStyle = color('--line');
    context.fillRect(0, HEIGHT / 2 - 1, WIDTH, 2);
    context.fillStyle = color('--quiet');
    context.font = '22px system-ui, sans-serif';
    const label = `${Number(reach.toPrecision(1))}%`;
    context.fillText(`+${label}`, MARGIN, MARGIN + 18);
    context.fillText(`−${label}`, MARGIN, HEIGHT - MARGIN - 2);
    context.beginPath();
    for (const [time, percent] of this.points) {
      context.lineTo((time / duration) * WIDTH, HEIGHT / 2 - (percent / reach) * (HEIGHT / 2 - MARGIN));
    }
    Object.assign(context, { strokeStyle: color('--orange'), lineWidth: 3, lineJoin: 'round' });
    context.stroke();
  }
}
