// A watchdog that counts work and not time, so that it drops the same draws on any machine, however busy.
// A draw's work is its area times the loop iterations of its longest fragment. Those are counted in a rehearsal.
import type { Patches } from './patches.js';
import { afterMain, declare, guardLoops, isVertexShader, outputsOf } from './shader-text.js';
import { glPrototype, interceptDraws, rewriteShaders, type Draw, type Gl } from './webgl.js';

/** The iterations that a fragment may spend in a rehearsal. It is 0 in a real draw. */
const ALLOWANCE = 'imitated_allowance';
const IS_LATE = `(${ALLOWANCE} > 0 && imitated_spent > ${ALLOWANCE})`;

/** In a rehearsal, only fragments that overspend write anything. */
function countIterations(code: string): string {
  const [output] = isVertexShader(code) || code.includes(ALLOWANCE) ? [] : outputsOf(code);
  const counted = guardLoops(code, `(imitated_spent++, !${IS_LATE})`);
  if (!output || counted === code) return code;
  const declared = declare(
    counted.replace(/\bdiscard\s*;/g, `{ if (!${IS_LATE}) discard; }`),
    `uniform highp int ${ALLOWANCE};\nhighp int imitated_spent = 0;`,
  );
  const verdict = `if (${IS_LATE}) ${output.name} = ${output.type}(1); else if (${ALLOWANCE} > 0) discard;`;
  return afterMain(declared, 'imitated_watched', verdict);
}

/** As x, y, width and height. */
function drawnBox(gl: Gl): number[] {
  const view = gl.getParameter(gl.VIEWPORT) as Int32Array;
  const clip = gl.isEnabled(gl.SCISSOR_TEST) ? (gl.getParameter(gl.SCISSOR_BOX) as Int32Array) : view;
  const starts = [0, 1].map((axis) => Math.max(view[axis], clip[axis], 0));
  const ends = [0, 1].map((axis) => Math.min(view[axis] + view[axis + 2], clip[axis] + clip[axis + 2]));
  return [...starts, ...ends.map((end, axis) => Math.max(end - starts[axis], 0))];
}

/** Draws into a target of its own, and leaves the context's state as it was. */
function overspends({ gl, fragment, proceed }: Draw, uniform: WebGLUniformLocation, allowance: number): boolean {
  const [x, y, width, height] = drawnBox(gl);
  const [drawTarget, readTarget, renderbuffer, packBuffer, mask] = [
    gl.DRAW_FRAMEBUFFER_BINDING,
    gl.READ_FRAMEBUFFER_BINDING,
    gl.RENDERBUFFER_BINDING,
    gl.PIXEL_PACK_BUFFER_BINDING,
    gl.COLOR_WRITEMASK,
  ].map((name) => gl.getParameter(name));
  const kinds: Record<string, [number, number, number, new (length: number) => Uint8Array | Int32Array | Uint32Array]> =
    {
      u: [gl.RGBA8UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT, Uint32Array],
      i: [gl.RGBA8I, gl.RGBA_INTEGER, gl.INT, Int32Array],
      float: [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array],
    };
  const [storage, format, type, Pixels] = kinds[outputsOf(fragment)[0].type[0]] ?? kinds.float;
  const [framebuffer, marks] = [gl.createFramebuffer(), gl.createRenderbuffer()];
  gl.bindRenderbuffer(gl.RENDERBUFFER, marks);
  gl.renderbufferStorage(gl.RENDERBUFFER, storage, x + width, y + height);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, marks);
  gl.colorMask(true, false, false, false);
  gl.uniform1i(uniform, allowance);
  proceed();
  gl.uniform1i(uniform, 0);
  const pixels = new Pixels(4 * width * height);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
  gl.readPixels(x, y, width, height, format, type, pixels);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, packBuffer);
  gl.colorMask(mask[0], mask[1], mask[2], mask[3]);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, drawTarget);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, readTarget);
  gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteRenderbuffer(marks);
  return pixels.includes(1) || pixels.includes(255);
}

/** Holds each query back until the returned function is called or the query ends, so that it sees no rehearsal. */
function delayQueries(patches: Patches): (gl: Gl) => void {
  const held = new WeakMap<Gl, (() => void)[]>();
  const begin = (gl: Gl): void =>
    held
      .get(gl)
      ?.splice(0)
      .forEach((proceed) => proceed());
  patches.wrap(glPrototype(), 'beginQuery', (gl, _, proceed) => void held.set(gl, [...(held.get(gl) ?? []), proceed]));
  patches.wrap(glPrototype(), 'endQuery', (gl, _, proceed) => (begin(gl), proceed()));
  return begin;
}

/** Silently drops each draw of more than `mostWork`. */
export function installWatchdog(patches: Patches, mostWork: number): void {
  const beginQueries = delayQueries(patches);
  rewriteShaders(patches, countIterations);
  interceptDraws(patches, (draw) => {
    const { gl, program, mode, vertices, fragment, proceed } = draw;
    const [, , width, height] = drawnBox(gl);
    const area = mode === gl.POINTS ? vertices : width * height;
    if (area > mostWork) return;
    const uniform = area && width * height && fragment.includes(ALLOWANCE) && gl.getUniformLocation(program, ALLOWANCE);
    if (uniform && overspends(draw, uniform, Math.floor(mostWork / area))) return;
    beginQueries(gl);
    proceed();
  });
}
