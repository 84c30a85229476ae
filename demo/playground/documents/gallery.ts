import blur from '../examples/blur.wgsl';
import boids from '../examples/boids.wgsl';
import histogram from '../examples/histogram.wgsl';
import life from '../examples/life.wgsl';
import race from '../examples/race.wgsl';
import reduction from '../examples/reduction.wgsl';

export interface Example {
  /** Its `#example=`. */
  readonly id: string;
  readonly title: string;
  readonly source: string;
}

export const GALLERY: readonly Example[] = [
  { id: 'life', title: 'Life', source: life },
  { id: 'boids', title: 'Boids', source: boids },
  { id: 'blur', title: 'Blur', source: blur },
  { id: 'histogram', title: 'Histogram', source: histogram },
  { id: 'reduction', title: 'Reduction', source: reduction },
  { id: 'race', title: 'A race', source: race },
];
