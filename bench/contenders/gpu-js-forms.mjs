// Each job as gpu.js kernels. A form takes `(gpu, work)`, and gives `run`, and `unpack` to make its result ours.
// Sizes are constants, the ball's settings are arguments as they are for every rival,
// and on WebGL2 the inputs are textures that are uploaded once.
import gpuJs from 'gpu.js';

const { input } = gpuJs;

const flatten = (rows) => Float32Array.from(rows.flatMap((row) => [...row]));
const onWebgl2 = (gpu) => gpu.mode === 'webgl2';

function copyGrid(values) {
  return values[this.thread.y][this.thread.x];
}

function gridOf(gpu, values, width, settings) {
  const output = [width, values.length / width];
  const grid = input(values, output);
  return onWebgl2(gpu) ? gpu.createKernel(copyGrid, { ...settings, output, pipeline: true })(grid) : grid;
}

/** One launch for all the steps. WebAssembly then fuses them, in one memory and on all threads. */
function fuse(gpu, steps, inputs) {
  const pipeline = gpu.createPipeline(steps);
  return async () => {
    const result = await pipeline(...inputs);
    if (pipeline.backend === 'cpu') throw new Error(`gpu.js fell back to JavaScript: ${pipeline.fallbackReason}`);
    return result;
  };
}

function copyVectors(values) {
  const at = 4 * (64 * this.thread.y + this.thread.x);
  return [values[at], values[at + 1], values[at + 2], values[at + 3]];
}

function pullOfVectors(bodies) {
  const own = bodies[this.thread.y][this.thread.x];
  let sumX = 0;
  let sumY = 0;
  let sumZ = 0;
  for (let row = 0; row < this.constants.rows; row++) {
    for (let column = 0; column < 64; column++) {
      const other = bodies[row][column];
      const dx = other[0] - own[0];
      const dy = other[1] - own[1];
      const dz = other[2] - own[2];
      const squared = dx * dx + dy * dy + dz * dz + this.constants.softeningSquared;
      const strength = other[3] / (squared * Math.sqrt(squared));
      sumX += dx * strength;
      sumY += dy * strength;
      sumZ += dz * strength;
    }
  }
  return [sumX, sumY, sumZ, 0];
}

function pullOfFloats(bodies) {
  const x = bodies[4 * this.thread.x];
  const y = bodies[4 * this.thread.x + 1];
  const z = bodies[4 * this.thread.x + 2];
  let sumX = 0;
  let sumY = 0;
  let sumZ = 0;
  for (let j = 0; j < this.constants.count; j++) {
    const dx = bodies[4 * j] - x;
    const dy = bodies[4 * j + 1] - y;
    const dz = bodies[4 * j + 2] - z;
    const squared = dx * dx + dy * dy + dz * dz + this.constants.softeningSquared;
    const strength = bodies[4 * j + 3] / (squared * Math.sqrt(squared));
    sumX += dx * strength;
    sumY += dy * strength;
    sumZ += dz * strength;
  }
  return [sumX, sumY, sumZ, 0];
}

const forces = (settings) => (gpu, work) => {
  const { bodies } = work.resources;
  const { count, softeningSquared } = work.dispatches[0].params;
  const constants = { count, rows: count / 64, softeningSquared };
  const common = { ...settings, constants, loopMaxIterations: count };
  if (!onWebgl2(gpu)) {
    const kernel = gpu.createKernel(pullOfFloats, { ...common, output: [count] });
    return { run: () => kernel(bodies), unpack: flatten };
  }
  // A body to a texel takes one fetch, not four.
  const output = [64, constants.rows];
  const texture = gpu.createKernel(copyVectors, { output, pipeline: true })(bodies);
  const kernel = gpu.createKernel(pullOfVectors, { ...common, output });
  return { run: () => kernel(texture), unpack: (rows) => flatten(rows.flat()) };
};

function glow(dx, dy, radius) {
  const reach = Math.sqrt(dx * dx + dy * dy) / radius;
  return reach < 1 ? 1 : 0.3 * Math.max(2 - reach, 0);
}

/** The centres are plain numbers, since an array would be a texture, which is slower. */
function lightAt(column, row, x0, y0, x1, y1, x2, y2, x3, y3, x4, y4, radius, decay) {
  const x = (column + 0.5 - this.constants.halfWidth) * 0.01;
  const y = (row + 0.5 - this.constants.halfHeight) * this.constants.rowStep;
  let light = glow(x - x4, y - y4, radius);
  light = glow(x - x3, y - y3, radius) + decay * light;
  light = glow(x - x2, y - y2, radius) + decay * light;
  light = glow(x - x1, y - y1, radius) + decay * light;
  return glow(x - x0, y - y0, radius) + decay * light;
}

function paintBall(x0, y0, x1, y1, x2, y2, x3, y3, x4, y4, radius, decay) {
  const light = lightAt(this.thread.x, this.thread.y, x0, y0, x1, y1, x2, y2, x3, y3, x4, y4, radius, decay);
  if (light > 1) this.color(1, 80 / 255, 40 / 255, 1);
  else this.color(light, light * 0.5, light, 1);
}

/** The three channels fit in one float. */
function packBall(x0, y0, x1, y1, x2, y2, x3, y3, x4, y4, radius, decay) {
  const light = lightAt(this.thread.x, this.thread.y, x0, y0, x1, y1, x2, y2, x3, y3, x4, y4, radius, decay);
  if (light > 1) return 0x2850ff;
  return 0x10001 * Math.floor(255 * light + 0.5) + 0x100 * Math.floor(127.5 * light + 0.5);
}

const phantom = (settings) => (gpu, work) => {
  const { width, height } = work.resources.image;
  // A canvas has its rows bottom first.
  const rowStep = settings.graphical ? 0.01 : -0.01;
  const constants = { halfWidth: width / 2, halfHeight: height / 2, rowStep };
  const common = { ...settings, constants, functions: [glow, lightAt], output: [width, height] };
  const kernel = gpu.createKernel(settings.graphical ? paintBall : packBall, common);
  const frames = work.dispatches.map(({ params: { centres, radius, decay } }) => [
    ...centres.flatMap(([x, y]) => [x, y]),
    radius,
    decay,
  ]);
  return {
    async run() {
      let image;
      for (const frame of frames) image = await kernel(...frame);
      return settings.graphical ? kernel.getPixels() : image;
    },
    unpack: (image) => (settings.graphical ? image : Uint32Array.from(flatten(image), (rgb) => rgb + 0xff000000)),
  };
};

function dotProduct(a, b) {
  let sum = 0;
  for (let k = 0; k < this.constants.inner; k++) sum += a[this.thread.y][k] * b[k][this.thread.x];
  return sum;
}

const product = (settings) => (gpu, work) => {
  const { inner, columns } = work.dispatches[0].params;
  const { a, b } = work.resources;
  const output = [columns, a.length / inner];
  const kernel = gpu.createKernel(dotProduct, { ...settings, constants: { inner }, output });
  const inputs = [gridOf(gpu, a, inner), gridOf(gpu, b, columns)];
  return { run: () => kernel(...inputs), unpack: flatten };
};

function sweep(grid) {
  const x = this.thread.x;
  const y = this.thread.y;
  if (x === 0 || y === 0 || x === this.constants.right || y === this.constants.bottom) return grid[y][x];
  return 0.25 * (grid[y][x - 1] + grid[y][x + 1] + grid[y - 1][x] + grid[y + 1][x]);
}

const jacobi =
  ({ fused, ...settings }) =>
  (gpu, { resources, dispatches }) => {
    const { width, height } = dispatches[0].params;
    const constants = { right: width - 1, bottom: height - 1 };
    const create = () => gpu.createKernel(sweep, { ...settings, constants, output: [width, height], pipeline: !fused });
    const kernels = fused ? [create()] : [create(), create()];
    const sweepAll = (start) => dispatches.reduce((grid, _, count) => kernels[count % kernels.length](grid), start);
    const start = gridOf(gpu, resources.start, width, settings);
    return { run: fused ? fuse(gpu, sweepAll, [start]) : () => sweepAll(start).toArray(), unpack: flatten };
  };

const blockingOrNot = (form) => ({ blocking: form({}), async: form({ asyncMode: true }) });

/** By gpu.js's mode, then by problem. On WebAssembly, async mode is what uses threads. */
export const FORMS = {
  webgl2: {
    forces: blockingOrNot(forces),
    phantom: { graphical: phantom({ graphical: true }) },
    product: blockingOrNot(product),
    jacobi: {
      'ping-pong': jacobi({}),
      packed: jacobi({ optimizeFloatMemory: true }),
      pipeline: jacobi({ fused: true }),
    },
  },
  webasm: {
    forces: blockingOrNot(forces),
    phantom: blockingOrNot(phantom),
    product: blockingOrNot(product),
    jacobi: { pipeline: jacobi({ fused: true }) },
  },
};
