// The places where a WebGL2 fault can be planted.
import type { Patches } from './patches.js';
import { isVertexShader, withoutComments } from './shader-text.js';

export type Gl = WebGL2RenderingContext;

/** Ends a shader that is no longer as the page wrote it, so that checks on the page's shaders can pass it by. */
const REWRITTEN = '\n// As an imitated driver reads it.\n';
const DRAWS = ['drawArrays', 'drawArraysInstanced', 'drawElements', 'drawElementsInstanced'] as const;

export function glPrototype(): Gl | undefined {
  return globalThis.WebGL2RenderingContext?.prototype;
}

export function rewriteShaders(patches: Patches, rewrite: (code: string) => string): void {
  patches.wrap(glPrototype(), 'shaderSource', (_, [shader, source], proceed) => {
    const code = withoutComments(source);
    const rewritten = rewrite(code);
    proceed(shader, rewritten === code ? source : rewritten + REWRITTEN);
  });
}

export interface Sources {
  vertex: string;
  fragment: string;
}

function sourcesOf(gl: Gl, program: WebGLProgram): Sources {
  const sources = { vertex: '', fragment: '' };
  for (const shader of gl.getAttachedShaders(program) ?? []) {
    const code = withoutComments(gl.getShaderSource(shader) ?? '');
    sources[isVertexShader(code) ? 'vertex' : 'fragment'] = code;
  }
  return sources;
}

/** Makes the links that `fails` picks fail, with an empty log. It is asked after the real link has begun. */
export function failLinks(patches: Patches, fails: (sources: Sources, gl: Gl, program: WebGLProgram) => boolean): void {
  const failed = new WeakSet<WebGLProgram>();
  patches.wrap(glPrototype(), 'linkProgram', (gl, [program], proceed) => {
    proceed();
    failed.delete(program);
    if (gl.isContextLost() || !fails(sourcesOf(gl, program), gl, program)) return;
    failed.add(program);
    // A program with no shaders really does not link.
    const shaders = gl.getAttachedShaders(program) ?? [];
    for (const shader of shaders) gl.detachShader(program, shader);
    proceed();
    for (const shader of shaders) gl.attachShader(program, shader);
  });
  patches.wrap(glPrototype(), 'getProgramInfoLog', (_, [program], proceed) => (failed.has(program) ? '' : proceed()));
}

export interface Draw extends Sources {
  readonly gl: Gl;
  readonly program: WebGLProgram;
  readonly mode: number;
  readonly vertices: number;
  readonly proceed: () => void;
}

/** Hands every draw to `decide`, which calls `proceed` or drops it. */
export function interceptDraws(patches: Patches, decide: (draw: Draw) => unknown): void {
  const linked = new WeakMap<WebGLProgram, Sources>();
  patches.wrap(glPrototype(), 'linkProgram', (gl, [program], proceed) => {
    if (!gl.isContextLost()) linked.set(program, sourcesOf(gl, program));
    proceed();
  });
  for (const name of DRAWS) {
    patches.wrap(glPrototype(), name, (gl: Gl, args: number[], proceed: () => void) => {
      const program = gl.getParameter(gl.CURRENT_PROGRAM) as WebGLProgram | null;
      if (!program) return proceed();
      const instances = name.endsWith('Instanced') ? args[args.length - 1] : 1;
      const vertices = args[name.startsWith('drawArrays') ? 2 : 1] * instances;
      decide({ ...(linked.get(program) ?? sourcesOf(gl, program)), gl, program, mode: args[0], vertices, proceed });
    });
  }
}

/** Gives a function that sets a context's error flag. */
export function errorRaiser(patches: Patches): (gl: Gl, code: number) => void {
  const raised = new WeakMap<Gl, number>();
  patches.wrap(glPrototype(), 'getError', (gl, _, proceed) => {
    const code = raised.get(gl);
    raised.delete(gl);
    return code ?? proceed();
  });
  return (gl, code) => void raised.set(gl, raised.get(gl) ?? code);
}

export function hideExtensions(patches: Patches, ...names: string[]): void {
  const isHidden = (name: string): boolean => names.some((hidden) => hidden.toLowerCase() === name.toLowerCase());
  patches.wrap(glPrototype(), 'getExtension', (_, [name], proceed) => (isHidden(name) ? null : proceed()));
  patches.wrap(glPrototype(), 'getSupportedExtensions', (_, __, proceed) => {
    return proceed()?.filter((name) => !isHidden(name)) ?? null;
  });
}

/** Hands every request for a WebGL2 context to `provide`. */
export function interceptContexts(
  patches: Patches,
  provide: (proceed: () => Gl | null) => Gl | null,
  owners: (object | undefined)[] = [globalThis.HTMLCanvasElement?.prototype, globalThis.OffscreenCanvas?.prototype],
): void {
  for (const owner of owners as ({ getContext(type: string): Gl | null } | undefined)[]) {
    patches.wrap(owner, 'getContext', (_, [type], proceed) => (type === 'webgl2' ? provide(proceed) : proceed()));
  }
}

export function loseContext(gl: Gl): void {
  gl.getExtension('WEBGL_lose_context')?.loseContext();
}

export interface Allocation {
  readonly gl: Gl;
  /** The name of the internal format, such as `'RGBA32F'`. */
  readonly format: string;
  readonly width: number;
  readonly height: number;
  readonly bytes: number;
  readonly proceed: () => void;
}

export function bytesPerTexel(format: string): number {
  const [, channels, bits] = /^(RGBA|RGB|RG|R)(8|16|32)/.exec(format) ?? ['', 'RGBA', '8'];
  return (channels.length * Number(bits)) / 8;
}

/** Hands every allocation of a 2D texture to `decide`, which calls `proceed` or refuses it. */
export function interceptAllocations(patches: Patches, decide: (allocation: Allocation) => unknown): void {
  const formats = Object.keys(globalThis.WebGL2RenderingContext ?? {}).filter((name) => /^R(GB?A?)?\d/.test(name));
  for (const name of ['texStorage2D', 'texImage2D'] as const) {
    patches.wrap(glPrototype(), name, (gl: Gl, args: unknown[], proceed: () => void) => {
      const format = formats.find((format) => gl[format as keyof Gl] === args[2]) ?? 'RGBA8';
      // With six arguments, `texImage2D` takes its size from an image.
      const { width, height } = (args.length === 6 ? args[5] : { width: args[3], height: args[4] }) as ImageData;
      decide({ gl, format, width, height, bytes: width * height * bytesPerTexel(format), proceed });
    });
  }
}

/** Gives a function that lists the formats of the textures that a context now draws to. */
export function targetFormats(patches: Patches): (gl: Gl) => string[] {
  const formats = new WeakMap<WebGLTexture, string>();
  const attached = new WeakMap<WebGLFramebuffer, Map<number, WebGLTexture | null>>();
  const bound = (gl: Gl): WebGLFramebuffer => gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING) ?? {};
  interceptAllocations(patches, ({ gl, format, proceed }) => {
    formats.set(gl.getParameter(gl.TEXTURE_BINDING_2D) ?? {}, format);
    proceed();
  });
  patches.wrap(glPrototype(), 'framebufferTexture2D', (gl, [target, attachment, , texture], proceed) => {
    const framebuffer = target === gl.READ_FRAMEBUFFER ? {} : bound(gl);
    attached.set(framebuffer, (attached.get(framebuffer) ?? new Map()).set(attachment, texture));
    proceed();
  });
  return (gl) => [...(attached.get(bound(gl))?.values() ?? [])].flatMap((texture) => formats.get(texture ?? {}) ?? []);
}
