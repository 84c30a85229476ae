// Builds whole modules from fragments. In a fragment, `¶` breaks the line, so that the line of an error means something.

export const MAIN = '@compute @workgroup_size(1) fn main() {}';

const PRELUDE = `struct Pair { a: f32, b: vec2i }
struct Data { count: atomic<u32>, items: array<u32> }
@group(0) @binding(0) var<storage, read_write> data: Data;
@group(0) @binding(1) var<storage> input: array<f32>;
@group(0) @binding(2) var<uniform> limit: u32;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var canvas: texture_storage_2d<rgba8unorm, write>;
@group(1) @binding(2) var linear: sampler;
var<workgroup> tile: array<u32, 4>;
var<private> seed: u32;
`;

const lines = (text) => text.replaceAll('¶', '\n');

/** Declarations, followed by an empty entry point unless they have their own. */
export function inModule(declarations) {
  return lines(`${declarations}\n${declarations.includes('@compute') ? '' : MAIN}`);
}

/** Statements in an entry point that has `id`, `group` and the prelude's variables, after any helpers before `§`. */
export function inMain(fragment) {
  const [statements, helpers = ''] = fragment.split('§').reverse();
  return lines(`${PRELUDE}${helpers}
@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) id: u32, @builtin(workgroup_id) group: vec3u) {
${statements}
}`);
}

/** `inMain`, in a module that enables halves and has one, `h`, that is known only at run time. */
export function withHalves(fragment) {
  return `enable f16; var<private> h: f16;\n${inMain(fragment)}`;
}

/** One fragment to a line. */
export function fragments(build, text) {
  return text
    .trim()
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .map((name) => ({ name, source: build(name) }));
}
