// Each export makes the text of the snippet that is marked `shown-by=` its name. It gets a folder to write in.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { crossCheck, formatReport } from 'downlevel/testing';
import { build } from 'esbuild';
import { buildCli } from '../../../scripts/lib/build-cli.mjs';
import { ISOLATION } from '../../../scripts/lib/serve.mjs';
import { wgsl } from '../../../src/embed/plugin/index.js';
import { doctored, judgeOf } from '../verify/support.mjs';
import { inRoot } from './pages.mjs';

const ENTRY = '@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {';
const DATA = '@group(0) @binding(0) var<storage, read_write> data: array<f32>;';

export function isolationHeaders() {
  return Object.entries(ISOLATION)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');
}

export async function pluginError(folder) {
  const file = join(folder, 'step.wgsl');
  writeFileSync(file, readFileSync(inRoot('examples/bundlers/src/step.wgsl'), 'utf8').replace('params.dt', 'parms.dt'));
  const settings = { entryPoints: [file], write: false, logLevel: 'silent', plugins: [wgsl.esbuild()] };
  const { errors } = await build(settings).catch((failure) => failure);
  return errors[0].text.replace(file, 'src/step.wgsl');
}

export async function checkCommand(folder) {
  const sort = [
    '@group(0) @binding(0) var<storage> keys: array<u32>;',
    '@group(0) @binding(1) var<storage> places: array<u32>;',
    '@group(0) @binding(2) var<storage, read_write> sorted: array<u32>;',
    '',
    ENTRY.replace('main', 'place'),
    'sorted[places[id.x]] = keys[id.x];',
    '}',
  ];
  writeFileSync(join(folder, 'sort.wgsl'), sort.join('\n'));
  writeFileSync(join(folder, 'blur.wgsl'), `${DATA}\n\n${ENTRY}\ndata[id.x] = missing;\n}`);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  mkdirSync(join(folder, 'cli'));
  const args = [await buildCli(join(folder, 'cli')), 'check', 'sort.wgsl', 'blur.wgsl', '--backend', 'webgpu,webgl2'];
  return (await promisify(execFile)(process.execPath, args, { cwd: folder }).catch((failure) => failure)).stdout;
}

/** As if a device had got three values wrong. */
export async function mismatch() {
  const start = new Float32Array(4 * 32).fill(0.7);
  const judge = judgeOf({
    prelude: 'struct Particle { position: vec2f, velocity: vec2f }',
    declarations: ['var<storage, read_write> particles: array<Particle>'],
    body: 'particles[id.x].velocity *= 0.9;',
    before: { particles: start },
    threads: 32,
  });
  const right = start.map((value, index) => (index % 4 < 2 ? value : value * Math.fround(0.9)));
  const wrong = [71, 75, 79].reduce((values, index) => doctored(values, index, () => 0.625), right);
  return (await judge({ particles: wrong })).message;
}

export async function report() {
  const source = `${DATA}\n\n${ENTRY}\ndata[id.x] = data[(id.x + 1) % arrayLength(&data)] + 1;\n}`;
  const test = { wgsl: source, bindings: { data: new Float32Array(4) }, threads: 4 };
  return formatReport(await crossCheck(test, { backends: ['cpu'] }));
}
