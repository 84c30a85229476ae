/** A module whose buffers are arrays of u32, or of the type after a colon, as in `'a, n: atomic<u32>'`. */
export function kernelOver(buffers, body, { size = 8, declarations = '' } = {}) {
  const variables = buffers.split(/, (?=\w+(?::|,|$))/).map((buffer, binding) => {
    const [name, type = 'array<u32>'] = buffer.split(': ');
    const space = name.startsWith('params') ? 'uniform' : 'storage, read_write';
    return `@group(0) @binding(${binding}) var<${space}> ${name}: ${type};`;
  });
  return `${variables.join('\n')}
${declarations}
@compute @workgroup_size(${size})
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32, @builtin(workgroup_id) g: vec3u) {
  let i = id.x;
  ${body}
}`;
}

/** Dispatches once. Typed arrays become buffers, and come back as plain arrays, beside the kernel's explanation. */
export async function runOnce(engine, wgsl, inputs, size, options) {
  const kernel = await engine.kernel(wgsl, options);
  const arrays = Object.entries(inputs).filter(([, value]) => ArrayBuffer.isView(value));
  const buffers = arrays.map(([name, data]) => [name, engine.buffer(data)]);
  try {
    kernel.dispatch({ ...inputs, ...Object.fromEntries(buffers) }, size);
    const read = await Promise.all(buffers.map(async ([name, buffer]) => [name, [...(await buffer.read())]]));
    const { passes, notes } = kernel.explain();
    return { ...Object.fromEntries(read), passes: passes.map(({ name }) => name), notes: notes.join('\n') };
  } finally {
    for (const [, buffer] of buffers) buffer.destroy();
  }
}

export const listOf = (count, make = (i) => i) => Array.from({ length: count }, (_, i) => make(i));
export const wordsOf = (count, make) => Uint32Array.from(listOf(count, make));
