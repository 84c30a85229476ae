// A camera that orbits the origin, with z up. One pointer turns it; two, or the wheel, zoom.
import { clamp } from '../shared/numbers.js';
import type { Stage } from '../stage.js';

const FOCAL_LENGTH = 2.4;
const NEAR = 0.05;
const RADIANS_PER_PIXEL = 0.006;
const IDLE_RADIANS_PER_SECOND = 0.04;

export class Camera {
  private azimuth = 0;
  private elevation = 0.75;
  private distance = 4;
  private readonly pointers = new Map<number, PointerEvent>();

  constructor(private readonly stage: Stage) {
    stage.on('pointerdown', (event) => {
      stage.element.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event);
    });
    stage.on('pointermove', (event) => this.drag(event));
    stage.on('pointerup', (event) => this.pointers.delete(event.pointerId));
    stage.on('pointercancel', (event) => this.pointers.delete(event.pointerId));
    stage.on('wheel', (event) => {
      event.preventDefault();
      this.zoom(Math.exp(event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 0.001 : 0.03)));
    });
  }

  /** How many pixels of the picture a unit of length covers at the origin. */
  get pixelsPerUnit(): number {
    // A tilted disc is wider than it is tall.
    return (Math.min(this.stage.width, 1.25 * this.stage.height) * FOCAL_LENGTH) / (2 * this.distance);
  }

  /** Column-major, into WebGPU's clip space, with no far plane. */
  get matrix(): Float32Array {
    const [cosA, sinA] = [Math.cos(this.azimuth), Math.sin(this.azimuth)];
    const [cosE, sinE] = [Math.cos(this.elevation), Math.sin(this.elevation)];
    const reach = 2 * this.pixelsPerUnit * this.distance;
    const x = [cosA, sinA, 0, 0].map((value) => (value * reach) / this.stage.width);
    const y = [-sinA * sinE, cosA * sinE, cosE, 0].map((value) => (value * reach) / this.stage.height);
    const w = [-sinA * cosE, cosA * cosE, -sinE, this.distance];
    const rows = [x, y, [w[0], w[1], w[2], w[3] - NEAR], w];
    return Float32Array.from({ length: 16 }, (_, index) => rows[index % 4][index >> 2]);
  }

  lookFrom(distance: number, elevation: number): void {
    [this.distance, this.elevation, this.azimuth] = [distance, elevation, 0];
  }

  drift(seconds: number): void {
    if (this.pointers.size === 0) this.azimuth -= IDLE_RADIANS_PER_SECOND * seconds;
  }

  private drag(event: PointerEvent): void {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    this.pointers.set(event.pointerId, event);
    const other = [...this.pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const gap = (from: PointerEvent): number =>
        Math.max(Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY), 1);
      this.zoom(gap(last) / gap(event));
      return;
    }
    this.azimuth -= (event.clientX - last.clientX) * RADIANS_PER_PIXEL;
    this.elevation = clamp(this.elevation + (event.clientY - last.clientY) * RADIANS_PER_PIXEL, -1.57, 1.57);
  }

  private zoom(factor: number): void {
    this.distance = clamp(this.distance * factor, 1, 20);
  }
}
