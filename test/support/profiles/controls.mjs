// For each profile, naive code that works on a sound device and that the profile really breaks.
import { imitate, PROFILES } from '../../../src/verify/profiles/index.js';
import {
  compute,
  draw,
  HIGH,
  link,
  loseContext,
  newContext,
  pause,
  shade,
  texture,
  wasmModule,
  withDevice,
  withGl,
} from './naive.mjs';

const SEVEN = 'result = uvec4(7);';
const POINT = 'void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }';
const SAMPLED = `${HIGH} uniform sampler2D data;`;
const counting = (count) => `uint n = 0u; for (int i = 0; i < int(one) * ${count}; i++) n++; result = uvec4(n);`;
const recounted = (first) => compute(`for (var i = 0u; i < 3u; i++) { var n: u32${first}; result += n; n = 1u; }`);
const hide = () => document.dispatchEvent(new Event('visibilitychange'));
const sum = (count, term) => Array.from({ length: count }, (_, index) => term(index)).join(' + ');
const settles = (promise) => Promise.race([promise.then(() => true), pause(stuckAfter).then(() => false)]);
/** Long while no profile is in force, so that a busy machine does not pass for a stuck one. */
let stuckAfter = 0;

async function comesTrue(condition) {
  const end = performance.now() + stuckAfter;
  while (!condition() && performance.now() < end) await pause(5);
  return condition();
}

function fenceSignals(gl) {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  return fence && comesTrue(() => gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED);
}

/** Gives the result of a new context's draw after each of `count` trips to the background. */
async function drawsAfterHiding(count) {
  const results = [];
  while (results.length < count) {
    hide();
    results.push(await shade(SEVEN).catch(() => 'no context'));
  }
  return results.join();
}

/** Each is `[action, its result on a sound device, its result under the profile]`. 'throws' stands for any error. */
const CONTROLS = {
  'least-limits': [
    [() => shade(SEVEN, { size: 2049, format: 'R32UI' }), 7, 0],
    [() => shade(SEVEN, { targets: 5 }), 7, 'no link: '],
    [() => shade('result = uvec4(many[int(one)]) + 7u;', { head: `${HIGH} uniform vec4 many[225];` }), 7, 'no link: '],
    [
      () =>
        shade(`result = uvec4(${sum(17, (i) => `texelFetch(many[${i}], ivec2(0), 0)`)});`, {
          head: `${HIGH} uniform sampler2D many[17];`,
          texel: 1,
        }),
      17,
      'no link: ',
    ],
    [() => shade(SEVEN, { vertex: POINT.replace('1.0', '5.0'), points: 1, size: 3 }), 7, 0],
  ],
  'two-attachments': [
    [async () => `${await shade(SEVEN, { targets: 2 })} ${await shade(SEVEN, { targets: 3 })}`, '7 7', '7 0'],
  ],
  'one-attachment': [[() => shade(SEVEN, { targets: 2 }), 7, 0]],
  'no-float-targets': [[() => shade('result = vec4(7);', { format: 'RGBA32F' }), 7, 0]],
  'no-float-blending': [
    [() => withGl((gl) => (gl.enable(gl.BLEND), draw(gl, 'result = vec4(7);', { format: 'RGBA32F' }))), 7, 0],
  ],
  'four-channel-reads': [
    [
      () =>
        withGl((gl) => {
          const word = new Uint32Array(1);
          draw(gl, SEVEN, { format: 'R32UI' });
          gl.readPixels(0, 0, 1, 1, gl.RED_INTEGER, gl.UNSIGNED_INT, word);
          return word[0];
        }),
      7,
      0,
    ],
  ],
  'few-contexts': [
    [
      () => withGl((gl) => (Array.from({ length: 8 }, newContext).forEach(loseContext), gl.isContextLost())),
      false,
      true,
    ],
  ],
  'scarce-memory': [[() => withGl((gl) => (texture(gl, 'RGBA32UI', 1500), gl.getError())), 0, 0x505]],
  'narrow-structs': [
    [
      () =>
        shade('Box box; box.size = int(one) * 70000; result = uvec4(box.size);', {
          head: `${HIGH} struct Box { highp int size; };`,
        }),
      70000,
      4464,
    ],
  ],
  'default-precisions': [
    [() => shade('int n = int(one) * 70000; result = uvec4(n);', { head: 'precision highp float;' }), 70000, 4464],
    [
      () =>
        shade('result = uvec4(texelFetch(data, ivec2(0), 0));', {
          head: 'precision highp int; uniform sampler2D data;',
          texel: 2049,
        }),
      2049,
      2048,
    ],
  ],
  'narrow-bools': [[() => shade('int n = 70000 + int(one > 0.0); result = uvec4(n);'), 70001, 4465]],
  'uninitialised-variables': [[() => shade('uint n; n += 7u; result = uvec4(n);'), 7, 12352]],
  'narrow-varyings': [
    [
      () =>
        shade('result = uvec4(place);', {
          head: `${HIGH} in float place;`,
          vertex: `out float place; ${POINT.replace('}', 'place = 2049.5; }')}`,
          points: 1,
        }),
      2049,
      2048,
    ],
  ],
  'short-division': [[() => shade('result = uvec4(floor(8.0 * one / 4.0));'), 2, 1]],
  'broken-switch': [
    [() => shade('uint n = 0u; switch (int(one)) { case 1: n = 7u; break; } result = uvec4(n);'), 7, 0],
  ],
  'naive-builtins': [
    [() => shade('result = uvec4(round(2.5 * one));'), 2, 3],
    [() => shade('result = uvec4(tanh(50.0 * one) == 1.0);'), 1, 0],
  ],
  'fast-math': [[() => shade('result = uvec4(isnan(uintBitsToFloat(0x7fc00000u * uint(one))));'), 1, 0]],
  'lying-precision': [[() => shade('float x = one * 1000001.0; result = uvec4(x);'), 1000001, 1000000]],
  'lying-integers': [[() => shade('uint n = uint(one) * 16777217u; result = uvec4(n);'), 16777217, 16777216]],
  'loop-cap': [[() => shade(counting(70000)), 70000, 65535]],
  'large-shaders-wrong': [[() => shade(`uint n = 0u; ${'n++;'.repeat(200)} result = uvec4(n);`), 200, 200 ^ 0x400001]],
  'broken-vertex-textures': [
    [
      () =>
        shade('result = uvec4(found);', {
          head: `${HIGH} flat in vec4 found;`,
          vertex: `${SAMPLED} flat out vec4 found; ${POINT.replace('}', 'found = texelFetch(data, ivec2(0), 0); }')}`,
          points: 1,
          texel: 7,
        }),
      7,
      0,
    ],
  ],
  'flushed-denormals': [
    [() => shade('result = uvec4(floatBitsToUint(uintBitsToFloat(7u * uint(one))));'), 7, 0],
    [
      () => shade('result = floatBitsToUint(texelFetch(data, ivec2(0), 0));', { head: SAMPLED, texel: 7 * 2 ** -149 }),
      7,
      0,
    ],
  ],
  'unwritten-outputs': [[() => shade(SEVEN, { head: `${HIGH} layout(location = 1) out uvec4 forgotten;` }), 7, 'lost']],
  'uniform-block-arrays': [
    [
      () => shade(SEVEN, { head: `${HIGH} uniform Block { vec4 items[2]; };` }).then((result) => /link/.test(result)),
      false,
      true,
    ],
  ],
  'link-failure': [[() => shade('result = uvec4(7.5 * cos(one - 1.0));'), 7, 'no link: ']],
  'random-link-failures': [
    [
      () =>
        withGl((gl) =>
          Array.from({ length: 24 }, (_, n) => link(gl, `${HIGH} out uvec4 o; void main() { o = uvec4(${n}); }`)).every(
            (program) => gl.getProgramParameter(program, gl.LINK_STATUS),
          ),
        ),
      true,
      false,
    ],
  ],
  watchdog: [
    [
      async () => `${await shade(counting(4000), { size: 64 })} ${await shade(counting(4200), { size: 64 })}`,
      '4000 4200',
      '4000 0',
    ],
    [
      () =>
        withGl(async (gl) => {
          const query = gl.createQuery();
          gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
          draw(gl, counting(4200), { size: 64 });
          gl.endQuery(gl.ANY_SAMPLES_PASSED);
          while (!gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)) await pause(5);
          return Boolean(gl.getQueryParameter(query, gl.QUERY_RESULT));
        }),
      true,
      false,
    ],
  ],
  'vertex-watchdog': [[() => shade(SEVEN, { vertex: POINT, points: 2 ** 15 + 1 }), 7, 0]],
  'fussy-points': [[() => shade(SEVEN, { vertex: POINT, points: 1 }), 7, 0]],
  'broken-points': [[() => shade(SEVEN, { vertex: POINT, points: 1 }), 7, 0]],
  'broken-float-targets': [[() => shade('result = vec4(7);', { format: 'RGBA32F' }), 7, 0]],
  'broken-attachments': [[() => shade(SEVEN, { targets: 3 }), 7, 0]],
  'webgl-first-run-only': [[async () => `${await shade(SEVEN)} ${await shade(SEVEN, { times: 2 })}`, '7 7', '7 0']],
  'null-fences': [[() => withGl(fenceSignals), true, null]],
  'stuck-fences': [[() => withGl(fenceSignals), true, false]],
  'stuck-links': [
    [
      () =>
        withGl((gl) => {
          const parallel = gl.getExtension('KHR_parallel_shader_compile');
          const program = link(gl, 'void main() {}');
          return !parallel || comesTrue(() => gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR));
        }),
      true,
      false,
    ],
  ],
  'dead-context': [[() => withGl((gl) => gl.isContextLost()), false, true]],
  'webgpu-least-limits': [
    [() => compute('big[7] = 7u; result = big[7];', { head: 'var<workgroup> big: array<u32, 5000>;' }), 7, 'throws'],
  ],
  'webgpu-compatibility': [
    [() => compute('result = 7u;', { workgroupSize: 256 }), 7, 'throws'],
    [
      () =>
        withDevice((device) => {
          device.pushErrorScope('validation');
          const buffer = { type: 'read-only-storage' };
          device.createBindGroupLayout({ entries: [{ binding: 0, visibility: GPUShaderStage.VERTEX, buffer }] });
          return device.popErrorScope().then(Boolean);
        }),
      false,
      true,
    ],
  ],
  'webgpu-first-run-only': [[() => compute('result += 7u;', { times: 2 }), 14, 7]],
  'override-sized-arrays': [
    [
      () => compute('tile[1] = 7u; result = tile[1];', { head: 'override n = 4; var<workgroup> tile: array<u32, n>;' }),
      7,
      0,
    ],
  ],
  // Chromium has this fault itself, so the sound device is given the initial value both times.
  'stale-loop-variables': [
    [async (imitated) => `${await recounted(' = 0u')} ${await recounted(imitated ? '' : ' = 0u')}`, '0 0', '0 2'],
  ],
  'pipeline-failure': [[() => compute('result = u32(7.5 * cos(f32(result)));'), 7, 'throws']],
  'one-device-per-adapter': [
    [
      () =>
        withDevice((_, adapter) =>
          adapter.requestDevice().catch(({ message }) => message === 'The adapter is consumed.'),
        ).then((refused) => refused === true),
      false,
      true,
    ],
  ],
  'dead-device': [[() => compute('result = 7u;'), 7, 'throws']],
  'stuck-adapter': [[() => settles(navigator.gpu.requestAdapter()), true, false]],
  'stuck-device': [[() => settles(withDevice(() => {})), true, false]],
  'stuck-pipelines': [[() => settles(compute('result = 7u;')), true, false]],
  'stuck-queue': [[() => withDevice((device) => settles(device.queue.onSubmittedWorkDone())), true, false]],
  'stuck-maps': [
    [
      () =>
        withDevice((device) =>
          settles(device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ }).mapAsync(GPUMapMode.READ)),
        ),
      true,
      false,
    ],
  ],
  'lost-in-background': [
    [() => withGl(async (gl) => `${await drawsAfterHiding(3)} ${gl.isContextLost()}`), '7,7,7 false', '7,7,7 true'],
    [
      () =>
        withDevice(
          (device) => (hide(), Promise.race([device.lost.then(() => 'lost'), pause(300).then(() => 'alive')])),
        ),
      'alive',
      'lost',
    ],
  ],
  'lost-for-good': [[() => drawsAfterHiding(1), '7', 'no context']],
  'blocked-after-two-losses': [[() => drawsAfterHiding(2), '7,7', '7,no context']],
  // The real thing would take this browser down, so the sound device is given a small texture.
  'fatal-textures': [
    [
      (imitated) =>
        withGl(async (gl) => (texture(gl, 'RGBA32UI', imitated ? 8192 : 8), await pause(20), gl.isContextLost())),
      false,
      true,
    ],
  ],
  'no-webgpu': [[() => compute('result = 7u;'), 7, 'throws']],
  'no-adapter': [[() => compute('result = 7u;'), 7, 'throws']],
  'no-webgl2': [[() => shade(SEVEN), 7, 'throws']],
  'no-offscreen-canvas': [[() => new OffscreenCanvas(7, 7).width, 7, 'throws']],
  'no-offscreen-webgl': [[() => new OffscreenCanvas(7, 7).getContext('webgl2').drawingBufferWidth, 7, 'throws']],
  'plain-http': [[() => GPUBufferUsage.STORAGE, 128, 'throws']],
  'strict-csp': [
    [() => new Function('return 7')(), 7, 'throws'],
    [() => WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])).then(Boolean), true, 'throws'],
    [() => new Worker(URL.createObjectURL(new Blob([]))).terminate() ?? 'ran', 'ran', 'throws'],
  ],
  'no-wasm-simd': [
    // The first splats a constant. The second only has constants that hold the byte of SIMD's prefix.
    [() => WebAssembly.validate(wasmModule(0x41, 0, 0xfd, 0x11, 0x1a)), true, false],
    [() => WebAssembly.validate(wasmModule(0x41, 0xfd, 1, 0x1a, 0x43, 0xfd, 0xfd, 0, 0, 0x1a)), true, true],
    [() => Boolean(new WebAssembly.Module(wasmModule(0x41, 0, 0xfd, 0x11, 0x1a))), true, 'throws'],
  ],
  'ios-15-library': [[() => [7].at(-1), 7, 'throws']],
};

async function attempt(action, profile) {
  stuckAfter = profile ? 200 : 20_000;
  const undo = imitate(profile ?? []);
  try {
    return await action(Boolean(profile));
  } catch {
    return 'throws';
  } finally {
    undo();
  }
}

/** Runs the controls of `name` under `profile` and then without it. Gives the results, and what they should be. */
export async function runControls(name) {
  const results = [];
  for (const [action] of CONTROLS[name]) results.push([await attempt(action, name), await attempt(action)]);
  return { results, expected: CONTROLS[name].map(([, sound, broken]) => [broken, sound]) };
}

/** Lists the members of a bundle whose first control it fails to break. */
export async function unbrokenMembers(bundle) {
  const unbroken = [];
  for (const name of PROFILES[bundle].includes) {
    const [[action, sound]] = CONTROLS[name];
    if ((await attempt(action, bundle)) === sound) unbroken.push(name);
  }
  return unbroken;
}

/** Ends two imitations oldest first, and gives what a shader that both break computes at each stage. */
export async function stackAndUnstack() {
  const { shaderSource } = WebGL2RenderingContext.prototype;
  const both = () => shade('uint n; result = uvec4(n + uint(round(2.5 * one)));');
  const undoers = [imitate('uninitialised-variables'), imitate('naive-builtins')];
  const results = [await both()];
  for (const undo of [...undoers, undoers[0]]) results.push((undo(), await both()));
  return { results, restored: shaderSource === WebGL2RenderingContext.prototype.shaderSource };
}
