// A stand-in for a site's context, which the backend may treat as a new one of its own.
//
// A call that only sets state is noted. A command puts in place the state that it depends on, and the site's state is
// back before the site's code can run again. A method that is not listed here is absent, so none can leak by oversight.
import { Belongings } from '../../../core/lender.js';
import { DownlevelError } from '../../../ir/errors.js';
import type { Batch } from '../task.js';
import { Lease } from './lease.js';
import { createSlots, type Slot, type Value } from './slots.js';

type Method = (...args: never[]) => unknown;

export interface BorrowedContext {
  readonly gl: WebGL2RenderingContext;
  /** Frees what was made through `gl`, and no more. So does asking `gl` to lose its context. */
  release(): void;
  /** Makes a run of commands cheaper. */
  readonly batch: Batch;
}

/** These neither depend on the context's state nor change it. */
const STATELESS =
  /^(get(Active|Program|Shader|Query|Sync|Uniform|Parameter)|(attach|compile)Shader|shaderSource|linkProgram|flush|endQuery)/;
const CREATES = /^create(Buffer|Framebuffer|Program|Query|Shader|Texture)$|^fenceSync$/;
const DELETES = /^delete(Buffer|Framebuffer|Program|Query|Shader|Texture|Sync)$/;
const LOSS = 'webglcontextlost';

export function borrowContext(real: WebGL2RenderingContext): BorrowedContext {
  const slots = createSlots(real);
  const lease = new Lease(slots.activeUnit, () => real.isContextLost());
  const belongings = new Belongings<object>();
  const samplerUnits = new WeakMap<WebGLProgram, number[]>();
  const hasSeveralTargets = new WeakSet<WebGLFramebuffer>();
  const blend = slots.byConstant.get(real.BLEND)!;
  const everySlot = [
    ...slots.byConstant.values(),
    slots.drawFramebuffer,
    slots.readFramebuffer,
    slots.program,
    ...slots.units.map(({ texture }) => texture),
  ];
  const canvas = new EventTarget();
  const realMethods = real as unknown as Record<string, (...args: unknown[]) => unknown>;
  let lost = real.isContextLost();
  let error = 0;
  let ownQuery: WebGLQuery | null = null;

  /** The site may restore its context, but what we had made stays gone. */
  function lose(): void {
    if (lost) return;
    if (!real.isContextLost()) belongings.freeAll();
    lost = true;
    real.canvas.removeEventListener(LOSS, lose);
    queueMicrotask(() => canvas.dispatchEvent(new Event(LOSS)));
  }

  const isContextLost = (): boolean => lost || real.isContextLost();
  const wants = (slot: Slot | undefined, value: Value): void => void (slot!.wanted = value);
  const setsList =
    (slot: Slot) =>
    (...values: Value[]): void =>
      wants(slot, values);
  const unitNumber = (): number => slots.activeUnit.wanted as number;
  const textureSlot = (): Slot => slots.units[unitNumber() - real.TEXTURE0].texture;
  const bufferSlot = (target: number): Slot => slots.byConstant.get(target)!;
  const onTexture = (): void => lease.apply([textureSlot()], unitNumber());

  /** `prepare` is given the call's first argument, which is usually its target. */
  function command(name: string, prepare: (target: number) => void, check?: (...args: number[]) => boolean): Method {
    return (...args: number[]) =>
      lease.during(() => {
        prepare(args[0]);
        const result = realMethods[name](...args);
        if (check && !check(...args)) error = real.OUT_OF_MEMORY;
        return result;
      });
  }

  function unitsOf(program: WebGLProgram): number[] {
    const known = samplerUnits.get(program);
    if (known) return known;
    const count = real.getProgramParameter(program, real.ACTIVE_UNIFORMS) as number;
    const units = Array.from({ length: count }, (_, index) => real.getActiveUniform(program, index))
      .filter((uniform) => uniform?.type === real.SAMPLER_2D || uniform?.type === real.UNSIGNED_INT_SAMPLER_2D)
      .map((uniform) => real.getUniform(program, real.getUniformLocation(program, uniform!.name)!) as number);
    samplerUnits.set(program, units);
    return units;
  }

  function refuseSiteQuery(...targets: number[]): void {
    const active = targets.map((target) => real.getQuery(target, real.CURRENT_QUERY));
    if (active.every((query) => !query || query === ownQuery)) return;
    throw new DownlevelError('argument', "the engine cannot work while one of the site's queries is active");
  }

  function prepareDraw(): void {
    refuseSiteQuery(real.ANY_SAMPLES_PASSED, real.ANY_SAMPLES_PASSED_CONSERVATIVE);
    lease.apply(slots.forDrawing);
    if (blend.wanted) lease.apply(slots.forBlending);
    // The context reports only the first draw buffer's blending, and the site may have set the others apart.
    if (hasSeveralTargets.has(slots.drawFramebuffer.wanted as WebGLFramebuffer)) {
      for (const slot of [slots.colorMask, blend]) slot.write(slot.wanted);
    }
    for (const unit of unitsOf(slots.program.wanted as WebGLProgram)) {
      lease.apply([slots.units[unit].texture, slots.units[unit].sampler], real.TEXTURE0 + unit);
    }
  }

  const onFramebuffer = (): void => lease.apply([slots.drawFramebuffer, slots.readFramebuffer]);
  const onBuffer = (target: number): void => lease.apply([bufferSlot(target)]);
  const onVertexArray = (): void => lease.apply([slots.vertexArray, bufferSlot(real.ARRAY_BUFFER)]);
  const methods: Partial<Record<keyof WebGL2RenderingContext, Method>> = {
    activeTexture: (unit: number) => wants(slots.activeUnit, unit),
    bindBuffer: (target: number, buffer: Value) => wants(bufferSlot(target), buffer),
    bindFramebuffer(target: number, framebuffer: Value) {
      if (target !== real.READ_FRAMEBUFFER) wants(slots.drawFramebuffer, framebuffer);
      if (target !== real.DRAW_FRAMEBUFFER) wants(slots.readFramebuffer, framebuffer);
    },
    bindTexture: (_target: number, texture: Value) => wants(textureSlot(), texture),
    blendFuncSeparate: setsList(slots.blendFactors),
    colorMask: setsList(slots.colorMask),
    disable: (capability: number) => wants(slots.byConstant.get(capability), false),
    enable: (capability: number) => wants(slots.byConstant.get(capability), true),
    pixelStorei: (name: number, value: number) => wants(slots.byConstant.get(name), value),
    scissor: setsList(slots.scissor),
    useProgram: (program: Value) => wants(slots.program, program),
    viewport: setsList(slots.viewport),

    bufferData: command(
      'bufferData',
      onBuffer,
      (target, size) => real.getBufferParameter(target, real.BUFFER_SIZE) === size,
    ),
    bufferSubData: command('bufferSubData', onBuffer),
    getBufferSubData: command('getBufferSubData', onBuffer),
    enableVertexAttribArray: command('enableVertexAttribArray', onVertexArray),
    vertexAttribPointer: command('vertexAttribPointer', onVertexArray),
    checkFramebufferStatus: command('checkFramebufferStatus', onFramebuffer),
    drawBuffers(attachments: number[]) {
      if (attachments.length > 1) hasSeveralTargets.add(slots.drawFramebuffer.wanted as WebGLFramebuffer);
      lease.during(() => (onFramebuffer(), real.drawBuffers(attachments)));
    },
    framebufferTexture2D: command('framebufferTexture2D', onFramebuffer),
    getTexParameter: command('getTexParameter', onTexture),
    texParameteri: command('texParameteri', onTexture),
    texStorage2D: command('texStorage2D', onTexture, (target) =>
      real.getTexParameter(target, real.TEXTURE_IMMUTABLE_FORMAT),
    ),
    texSubImage2D: command('texSubImage2D', () => (onTexture(), lease.apply(slots.forUnpacking))),
    copyTexSubImage2D: command('copyTexSubImage2D', () => (onTexture(), lease.apply([slots.readFramebuffer]))),
    readPixels: command('readPixels', () => lease.apply(slots.forPacking)),
    clearBufferfv: command('clearBufferfv', () => lease.apply(slots.forClearing)),
    clearBufferuiv: command('clearBufferuiv', () => lease.apply(slots.forClearing)),
    drawArrays: command('drawArrays', prepareDraw),
    beginQuery(target: number, query: WebGLQuery) {
      const isOcclusion = target === real.ANY_SAMPLES_PASSED;
      refuseSiteQuery(target, isOcclusion ? real.ANY_SAMPLES_PASSED_CONSERVATIVE : target);
      if (isOcclusion) ownQuery = query;
      real.beginQuery(target, query);
    },

    // The real flags may be the site's, and asking would clear them. So allocations are checked as they are made.
    getError() {
      const raised = error;
      error = 0;
      return raised;
    },
    getExtension: (name: string) => (name === 'WEBGL_lose_context' ? { loseContext: lose } : real.getExtension(name)),
  };

  function creating(name: string): Method {
    const kind = name === 'fenceSync' ? 'Sync' : name.slice('create'.length);
    const free = (thing: object): unknown => realMethods[`delete${kind}`](thing);
    return (...args) => {
      const made = realMethods[name](...args) as object | null;
      if (made) belongings.add(made, free);
      return made;
    };
  }

  function deleting(name: string): Method {
    return (thing: object | null) => {
      for (const slot of everySlot) if (slot.wanted === thing) slot.wanted = null;
      realMethods[name](thing);
    };
  }

  function methodNamed(name: string): Method | undefined {
    if (STATELESS.test(name)) return realMethods[name].bind(real);
    if (CREATES.test(name)) return creating(name);
    if (DELETES.test(name)) return deleting(name);
    if (/^uniform\d/.test(name)) return command(name, () => lease.apply([slots.program]));
    return methods[name as keyof WebGL2RenderingContext];
  }

  const members: [string, unknown][] = [];
  for (const name in real) {
    const method = methodNamed(name);
    if (method) members.push([name, (...args: never[]) => (isContextLost() ? null : method(...args))]);
    else if (/^[A-Z]/.test(name)) members.push([name, realMethods[name]]);
  }
  const vertexArray = real.createVertexArray();
  if (vertexArray) belongings.add(vertexArray, (own) => real.deleteVertexArray(own));
  slots.vertexArray.wanted = vertexArray;
  if (!lost) real.canvas.addEventListener(LOSS, lose);
  // twgl.js gathers the names of constants once for each class, and would list each twice for a second one.
  const gl = { ...Object.fromEntries(members), constructor: real.constructor, canvas, isContextLost };
  return { gl: gl as unknown as WebGL2RenderingContext, release: lose, batch: (work) => lease.during(work) };
}
