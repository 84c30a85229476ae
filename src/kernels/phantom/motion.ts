// Where the balls are. There are so few that the host moves them, and the picture never has to be read back.
import { checkPoint, type Settings } from './settings.js';
import type { PhantomPoint } from './types.js';

/** Moves the balls on by some seconds, which may be none, and gives their centres. */
export type Mover = (seconds: number, settings: Settings) => PhantomPoint[];

interface Ball {
  readonly position: [number, number];
  readonly velocity: [number, number];
}

const BOUNCE_VELOCITY: PhantomPoint = [3.1, 2.3];
/** G times the mass of all the balls together. */
const ATTRACTION = 12;
const ATTRACTION_SOFTENING = 0.6;
const ATTRACTION_STEP = 1 / 240;
/** A very long step is taken more coarsely, so that it cannot hang the page. */
const MAX_ATTRACTION_STEPS = 2400;

/** How far a centre may go along each axis while its ball stays in the picture. */
function reach({ width, height, scale, radius }: Settings): PhantomPoint {
  return [Math.max(width / scale / 2 - radius, 0), Math.max(height / scale / 2 - radius, 0)];
}

function lissajous(time: number, settings: Settings): PhantomPoint {
  const [x, y] = reach(settings);
  return [0.9 * x * Math.sin(1.4 * time), 0.9 * y * Math.sin(2.1 * time)];
}

function alongPath(path: (time: number, settings: Settings) => PhantomPoint): Mover {
  let time = 0;
  return (seconds, settings) => {
    const point = checkPoint('the point that motion returns', path(time + seconds, settings));
    time += seconds;
    return [point];
  };
}

/** Moves in a straight line, with any number of reflections off the edges. */
function coast({ position, velocity }: Ball, seconds: number, limits: PhantomPoint): void {
  limits.forEach((limit, axis) => {
    if (limit === 0) {
      position[axis] = 0;
      return;
    }
    const free = position[axis] + velocity[axis] * seconds;
    const reflections = Math.round(free / (2 * limit));
    const direction = reflections % 2 === 0 ? 1 : -1;
    position[axis] = direction * (free - 2 * limit * reflections);
    velocity[axis] *= direction;
  });
}

function bouncing(): Mover {
  const ball: Ball = { position: [0, 0], velocity: [...BOUNCE_VELOCITY] };
  return (seconds, settings) => {
    coast(ball, seconds, reach(settings));
    return [[...ball.position]];
  };
}

function attract(balls: readonly Ball[], seconds: number): void {
  for (const { position, velocity } of balls) {
    for (const other of balls) {
      const x = other.position[0] - position[0];
      const y = other.position[1] - position[1];
      const kick = (seconds * ATTRACTION) / balls.length / (x * x + y * y + ATTRACTION_SOFTENING ** 2) ** 1.5;
      velocity[0] += kick * x;
      velocity[1] += kick * y;
    }
  }
}

function attracting(count: number): Mover {
  // A ring that turns, uneven so that it soon breaks up.
  const balls = Array.from({ length: count }, (_, index): Ball => {
    const angle = (2 * Math.PI * index) / count;
    const distance = 1.3 + 0.4 * Math.cos(2.4 * index);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return { position: [distance * cos, distance * sin], velocity: [-sin, cos] };
  });
  return (seconds, settings) => {
    const limits = reach(settings);
    const steps = Math.min(Math.max(Math.ceil(seconds / ATTRACTION_STEP), 1), MAX_ATTRACTION_STEPS);
    for (let step = 0; step < steps; step++) {
      for (const ball of balls) coast(ball, seconds / steps / 2, limits);
      attract(balls, seconds / steps);
      for (const ball of balls) coast(ball, seconds / steps / 2, limits);
    }
    return balls.map(({ position }) => [...position]);
  };
}

export function createMover({ motion, balls }: Settings): Mover {
  if (motion === 'bounce') return bouncing();
  if (motion === 'attract') return attracting(balls);
  return alongPath(motion === 'path' ? lissajous : (time) => motion(time));
}
