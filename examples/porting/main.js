import * as downlevel from './downlevel.js';
import * as webgpu from './webgpu.js';

const code = await (await fetch('histogram.wgsl')).text();
const values = Float32Array.from({ length: 1000 }, (_, index) => Math.sqrt(index + 0.5));

for (const [name, { histogram }] of Object.entries({ webgpu, downlevel })) {
  const bins = histogram(code, values, { low: 0, high: 32 });
  document.getElementById(name).value = await bins.then(String, (error) => error.message);
}
