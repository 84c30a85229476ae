// The pieces of a context's state that bear on our commands. Depth, stencil and coverage do not, since our framebuffers
// have no such attachments.
import { DownlevelError } from '../../../ir/errors.js';

/** A list for state that one call sets from several arguments. */
export type Value = object | number | boolean | string | null;

export interface Slot {
  read(): Value;
  write(value: Value): void;
  /** What our own calls have made it. It starts as in a new context. */
  wanted: Value;
}

export interface Slots {
  /** By the constant that `enable`, `pixelStorei` or `bindBuffer` takes. */
  readonly byConstant: ReadonlyMap<number, Slot>;
  readonly drawFramebuffer: Slot;
  readonly readFramebuffer: Slot;
  readonly program: Slot;
  readonly vertexArray: Slot;
  readonly viewport: Slot;
  readonly scissor: Slot;
  readonly colorMask: Slot;
  readonly activeUnit: Slot;
  readonly blendFactors: Slot;
  /** What each kind of command depends on, besides the textures that it names. */
  readonly forClearing: readonly Slot[];
  readonly forDrawing: readonly Slot[];
  readonly forBlending: readonly Slot[];
  readonly forPacking: readonly Slot[];
  readonly forUnpacking: readonly Slot[];
  /** Each needs its unit to be the active one. */
  readonly units: readonly { readonly texture: Slot; readonly sampler: Slot }[];
}

interface ClipControl {
  readonly LOWER_LEFT_EXT: number;
  readonly CLIP_ORIGIN_EXT: number;
  readonly CLIP_DEPTH_MODE_EXT: number;
  clipControlEXT(origin: number, depth: number): void;
}

type Four<Element> = [Element, Element, Element, Element];

export function createSlots(gl: WebGL2RenderingContext): Slots {
  const get = (name: number): Value => gl.getParameter(name) as Value;
  const slot = <Held extends Value>(
    read: number | (() => Value),
    write: (value: Held) => void,
    wanted: Held,
  ): Slot => ({
    read: typeof read === 'number' ? () => get(read) : read,
    write: write as Slot['write'],
    wanted,
  });
  const byConstant = new Map<number, Slot>();
  const listed = (name: number, made: Slot): Slot => (byConstant.set(name, made), made);
  const capability = (name: number): Slot =>
    listed(
      name,
      slot<boolean>(
        () => gl.isEnabled(name),
        (on) => (on ? gl.enable(name) : gl.disable(name)),
        false,
      ),
    );
  const storage = (name: number, initial: number | boolean = 0): Slot =>
    listed(
      name,
      slot(name, (value) => gl.pixelStorei(name, value), initial),
    );
  /** A failed bind leaves the site's own object in place, and our command would then write to that. */
  const object = (binding: number, bind: (bound: object | null) => void): Slot => {
    function write(bound: object | null): void {
      bind(bound);
      if (get(binding) === bound || gl.isContextLost()) return;
      throw new DownlevelError('destroyed', 'the site has deleted the shared copy');
    }
    return slot(binding, write, null);
  };
  const buffer = (target: number, binding: number): Slot =>
    listed(
      target,
      object(binding, (bound) => gl.bindBuffer(target, bound)),
    );
  const framebuffer = (target: number, binding: number): Slot =>
    slot<WebGLFramebuffer | null>(binding, (bound) => gl.bindFramebuffer(target, bound), null);

  /** A program that was deleted while in use goes as soon as another is used, and cannot be put back. */
  function programInUse(): Value {
    const program = get(gl.CURRENT_PROGRAM) as WebGLProgram | null;
    return program && !gl.getProgramParameter(program, gl.DELETE_STATUS) ? program : null;
  }

  function useProgram(program: WebGLProgram | null): void {
    gl.useProgram(program);
    if (get(gl.CURRENT_PROGRAM) === program || !program || gl.isContextLost()) return;
    throw new DownlevelError('argument', "the engine cannot work while the site's transform feedback is active");
  }

  function clipOrigin(): Slot[] {
    const control = gl.getExtension('EXT_clip_control') as ClipControl | null;
    if (!control) return [];
    const write = (origin: number): void => control.clipControlEXT(origin, get(control.CLIP_DEPTH_MODE_EXT) as number);
    return [slot(control.CLIP_ORIGIN_EXT, write, control.LOWER_LEFT_EXT)];
  }

  function unpackColorSpace(): Slot[] {
    const write = (space: PredefinedColorSpace): unknown => (gl.unpackColorSpace = space);
    return 'unpackColorSpace' in gl ? [slot(() => gl.unpackColorSpace, write, 'srgb')] : [];
  }

  const drawFramebuffer = framebuffer(gl.DRAW_FRAMEBUFFER, gl.DRAW_FRAMEBUFFER_BINDING);
  const readFramebuffer = framebuffer(gl.READ_FRAMEBUFFER, gl.READ_FRAMEBUFFER_BINDING);
  const program = slot(programInUse, useProgram, null);
  const vertexArray = slot<WebGLVertexArrayObject | null>(
    gl.VERTEX_ARRAY_BINDING,
    (to) => gl.bindVertexArray(to),
    null,
  );
  const viewport = slot<Four<number>>(gl.VIEWPORT, (box) => gl.viewport(...box), [0, 0, 1, 1]);
  const scissor = slot<Four<number>>(gl.SCISSOR_BOX, (box) => gl.scissor(...box), [0, 0, 1, 1]);
  const colorMask = slot<Four<boolean>>(gl.COLOR_WRITEMASK, (mask) => gl.colorMask(...mask), [true, true, true, true]);
  const blendFactors = slot<Four<number>>(
    () => [gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA].map(get),
    (factors) => gl.blendFuncSeparate(...factors),
    [gl.ONE, gl.ZERO, gl.ONE, gl.ZERO],
  );
  const blendEquations = slot<[number, number]>(
    () => [gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA].map(get),
    (equations) => gl.blendEquationSeparate(...equations),
    [gl.FUNC_ADD, gl.FUNC_ADD],
  );
  const forClearing = [
    drawFramebuffer,
    scissor,
    colorMask,
    ...[gl.SCISSOR_TEST, gl.DITHER, gl.RASTERIZER_DISCARD].map(capability),
  ];
  buffer(gl.ARRAY_BUFFER, gl.ARRAY_BUFFER_BINDING);

  return {
    byConstant,
    drawFramebuffer,
    readFramebuffer,
    program,
    vertexArray,
    viewport,
    scissor,
    colorMask,
    blendFactors,
    activeUnit: slot<number>(gl.ACTIVE_TEXTURE, (unit) => gl.activeTexture(unit), gl.TEXTURE0),
    forClearing,
    forDrawing: [
      ...forClearing,
      program,
      vertexArray,
      viewport,
      ...[gl.BLEND, gl.CULL_FACE].map(capability),
      ...clipOrigin(),
    ],
    forBlending: [blendFactors, blendEquations],
    forPacking: [
      readFramebuffer,
      buffer(gl.PIXEL_PACK_BUFFER, gl.PIXEL_PACK_BUFFER_BINDING),
      storage(gl.PACK_ALIGNMENT, 4),
      ...[gl.PACK_ROW_LENGTH, gl.PACK_SKIP_ROWS, gl.PACK_SKIP_PIXELS].map((name) => storage(name)),
    ],
    forUnpacking: [
      buffer(gl.PIXEL_UNPACK_BUFFER, gl.PIXEL_UNPACK_BUFFER_BINDING),
      storage(gl.UNPACK_ALIGNMENT, 4),
      storage(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.BROWSER_DEFAULT_WEBGL),
      ...[gl.UNPACK_ROW_LENGTH, gl.UNPACK_SKIP_ROWS, gl.UNPACK_SKIP_PIXELS].map((name) => storage(name)),
      ...[gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL].map((name) => storage(name, false)),
      ...unpackColorSpace(),
    ],
    units: Array.from({ length: get(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS) as number }, (_, unit) => ({
      texture: object(gl.TEXTURE_BINDING_2D, (bound) => gl.bindTexture(gl.TEXTURE_2D, bound)),
      sampler: slot<WebGLSampler | null>(gl.SAMPLER_BINDING, (bound) => gl.bindSampler(unit, bound), null),
    })),
  };
}
