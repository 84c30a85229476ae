// The one WebGL2 context of an engine, as sheets and passes over them.
import { glEnumToString } from 'twgl.js';
import { destroyedError, type BackendHooks } from '../../../core/backend.js';
import { DownlevelError } from '../../../ir/errors.js';
import { witnessing } from '../parts.js';
import type { Batch } from '../task.js';
import { findAbilities, type Abilities } from './abilities.js';
import { Fences } from './fences.js';
import type { Pass } from './pass.js';
import { Programs, type LinkedProgram } from './programs.js';
import { WORDS_PER_TEXEL, wholeOf, type Rect, type Sheet, type SheetFormat } from './sheet.js';
import { Sheets, glFormat } from './sheets.js';
import { Poller } from './wait.js';
import { Watchdog, type Watched } from './watchdog.js';

const ALL_CHANNELS = [true, true, true, true];
/** How many fences may pass before errors are asked for, even though that waits for later work. */
const MOST_UNCHECKED_FENCES = 16;
/** Milliseconds, after which the page blocks until a link is done. */
const LINK_DEADLINE = 3000;
/** Milliseconds that a query may take to answer after its draw is done. */
const QUERY_DEADLINE = 1000;
const MOST_UNAUDITED_DRAWS = 256;
/** Nanoseconds on an old phone, for shaders that make a few fetches. */
const FRAGMENT_COST = 10;
export const PRIMITIVE_COST = 200;
/** Marks an array that a read has yet to fill. */
const UNREAD = 0x7fa5c3e1;

function ignore(): void {}

export class Gpu {
  readonly abilities: Abilities;
  readonly sheets: Sheets;
  readonly watchdog: Watchdog;
  /** Told of losses and late errors, once the device has been proved. */
  hooks?: BackendHooks;
  /** Whether the browser took the context to make room for another engine's. */
  evicted = false;
  /** Present if the context is the site's, whose state is then saved once for each batch. */
  adopted?: Batch;
  /** Present while draws are being timed. */
  aroundDraw?: (draw: () => void) => void;
  readonly poller = new Poller(() => this.assertAlive());
  readonly fences: Fences;
  private readonly programs: Programs;
  private parallelCompile: KHR_parallel_shader_compile | null;
  /** The arguments of the last call to each state setter. */
  private readonly state: Record<string, string> = {};
  private vertexCapacity = 0;
  private draws = 0;
  private checkedAllocations = 0;
  private uncheckedFences = 0;
  private destroyed = false;
  private audits?: Promise<[DownlevelError | undefined, unknown]>;

  constructor(readonly gl: WebGL2RenderingContext) {
    this.sheets = new Sheets(gl);
    this.programs = new Programs(gl);
    this.watchdog = new Watchdog(gl);
    this.fences = new Fences(gl, this.poller, () => this.block());
    this.parallelCompile = gl.getExtension('KHR_parallel_shader_compile');
    this.abilities = findAbilities(gl, this.sheets);
    gl.disable(gl.DITHER);
    gl.enable(gl.SCISSOR_TEST);
    // No shader reads attribute 0, but some browsers drop a draw without it.
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 1, gl.UNSIGNED_BYTE, false, 0, 0);
    gl.canvas.addEventListener(
      'webglcontextlost',
      () => this.destroyed || this.hooks?.onLost(this.lossError(), this.evicted),
    );
  }

  /** A sheet from the pool. Its contents are undefined. */
  acquire(width: number, height: number, format: SheetFormat): Sheet {
    return this.sheets.acquire(width, height, format);
  }

  release(sheet: Sheet): void {
    this.sheets.release(sheet);
  }

  clear(sheet: Sheet): void {
    const { gl } = this;
    this.aim([sheet]);
    if (sheet.format.endsWith('ui')) gl.clearBufferuiv(gl.COLOR, 0, [0, 0, 0, 0]);
    else gl.clearBufferfv(gl.COLOR, 0, [0, 0, 0, 0]);
  }

  /** Copies a rectangle to the same place in another sheet of the same format. */
  copy(from: Sheet, to: Sheet, { x, y, width, height }: Rect = wholeOf(from)): void {
    if (!width || !height) return;
    this.sheets.bindTargets([from]);
    this.sheets.edit(to);
    this.gl.copyTexSubImage2D(this.gl.TEXTURE_2D, 0, x, y, x, y, width, height);
  }

  /** The ping-pong step. Gives whichever sheet ends up with `next` inside `rect` and `old` outside, and releases the other. */
  merge(old: Sheet, next: Sheet, rect: Rect = wholeOf(old)): Sheet {
    const { x, y, width, height } = rect;
    if (2 * width * height <= old.width * old.height) {
      this.copy(next, old, rect);
      this.release(next);
      return old;
    }
    const [right, bottom] = [x + width, y + height];
    this.copy(old, next, { x: 0, y: 0, width: old.width, height: y });
    this.copy(old, next, { x: 0, y: bottom, width: old.width, height: old.height - bottom });
    this.copy(old, next, { x: 0, y, width: x, height });
    this.copy(old, next, { x: right, y, width: old.width - right, height });
    this.release(old);
    return next;
  }

  /** `words` starts with the rectangle's texels, tightly packed. */
  upload(sheet: Sheet, { x, y, width, height }: Rect, words: Uint32Array): void {
    const { gl } = this;
    const [, format, type] = glFormat(gl, sheet.format);
    const View = type === gl.FLOAT ? Float32Array : type === gl.UNSIGNED_BYTE ? Uint8Array : Uint32Array;
    const data = new View(words.buffer as ArrayBuffer, words.byteOffset, words.byteLength / View.BYTES_PER_ELEMENT);
    this.sheets.edit(sheet);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, format, type, data);
  }

  /** Links ahead of the first draw, without blocking where the browser can. */
  async prepare(fragment: string, vertex?: string): Promise<void> {
    const { gl, parallelCompile, programs } = this;
    const request = (): LinkedProgram => this.whileAlive(() => programs.request(fragment, vertex));
    const isDone = (): boolean => gl.getProgramParameter(request().handle, parallelCompile!.COMPLETION_STATUS_KHR);
    const overdue = !request().inputs && parallelCompile && !(await this.poller.within(LINK_DEADLINE, isDone));
    this.whileAlive(() => programs.use(request()));
    // The link is done by now, so a driver that still denies it is not worth asking again.
    if (overdue && !isDone()) this.parallelCompile = null;
  }

  /** A draw that may be long is sliced and watched. */
  draw(pass: Pass): void {
    const { watchdog } = this;
    const { vertex, targets, rect = wholeOf(targets[0]), cost = vertex ? PRIMITIVE_COST : FRAGMENT_COST } = pass;
    const count = vertex ? (pass.points ?? pass.triangles ?? 1) : rect.width * rect.height;
    if (!watchdog.suspects(count * cost, !!pass.onDropped)) return this.drawWhole(pass);
    if (vertex) witnessing.code.drawWitnessed(this, pass, count, cost);
    else this.drawAreaWatched(pass, rect, cost);
    // Failures reach the hooks.
    if (watchdog.backlog > MOST_UNAUDITED_DRAWS) this.finish().catch(ignore);
  }

  /** Waits for some watched draws, and gives an error if the driver dropped any. */
  async audit(draws: readonly Watched[]): Promise<DownlevelError | undefined> {
    const { watchdog } = this;
    await this.fences.pass();
    // A driver that never answers leaves nothing to go by.
    const known =
      watchdog.areKnown(draws) || (await this.poller.within(QUERY_DEADLINE, () => watchdog.areKnown(draws)));
    this.assertAlive();
    return known ? watchdog.audit(draws) : undefined;
  }

  /** Binds the targets, and limits what is written to them. */
  aim(targets: Sheet[], rect: Rect = wholeOf(targets[0]), colorMask = ALL_CHANNELS): WebGLFramebuffer {
    this.set('viewport', [0, 0, targets[0].width, targets[0].height]);
    this.set('scissor', [rect.x, rect.y, rect.width, rect.height]);
    this.set('colorMask', colorMask);
    return this.sheets.bindTargets(targets);
  }

  /** The rectangle's texels as of this call, tightly packed in the sheet's own format. */
  async read(sheet: Sheet, { x, y, width, height }: Rect = wholeOf(sheet)): Promise<Uint8Array> {
    const { gl } = this;
    const kept = WORDS_PER_TEXEL[sheet.format];
    // Only four channels at a time are sure to be readable.
    const readAs = sheet.format.endsWith('ui') ? 'rgba32ui' : sheet.format;
    const [, format, type] = glFormat(gl, readAs);
    const given = WORDS_PER_TEXEL[readAs];
    const texels = width * height;
    const buffer = gl.createBuffer();
    this.sheets.bindTargets([sheet]);
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
    gl.bufferData(gl.PIXEL_PACK_BUFFER, texels * given * 4, gl.STREAM_READ);
    gl.readPixels(x, y, width, height, format, type, 0);
    try {
      await this.finish();
      const words = new Uint32Array(texels * given);
      words[0] = UNREAD;
      gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
      gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, words);
      // A lost context leaves the array untouched, and so does a buffer for which there was no memory.
      const refused = words[0] === UNREAD && gl.getError();
      this.assertAlive();
      if (refused) throw new DownlevelError('limit', `the WebGL2 device cannot read back ${words.byteLength} bytes`);
      if (kept === given) return new Uint8Array(words.buffer);
      const packed = new Uint32Array(texels * kept);
      for (let i = 0; i < packed.length; i++) packed[i] = words[(i - (i % kept)) * (4 / kept) + (i % kept)];
      return new Uint8Array(packed.buffer);
    } finally {
      gl.deleteBuffer(buffer);
    }
  }

  /** Resolves when the device has done every earlier command. */
  async finish(): Promise<void> {
    const { draws } = this;
    // Audits end in order, so that no read resolves while an earlier draw is in doubt.
    const [dropped] = await (this.audits = Promise.all([
      this.audit(this.watchdog.claim()),
      this.audits?.then(ignore, ignore),
    ]));
    if (dropped) (this.hooks?.onCorrupt ?? this.hooks?.onLost)?.(dropped);
    this.checkErrors(draws === this.draws);
  }

  destroy(): void {
    this.destroyed = true;
    this.poller.close();
    // This frees every object at once, and the context's place among the few that a page may have.
    this.loseContext();
  }

  assertAlive(): void {
    if (this.destroyed || this.gl.isContextLost()) throw this.lossError();
  }

  private drawWhole({ fragment, vertex, uniforms, targets, rect, points, triangles = 1, colorMask }: Pass): void {
    const { gl, programs, sheets } = this;
    const inputs = this.whileAlive(() => {
      const program = programs.request(fragment, vertex);
      if (!program.inputs) this.checkedAllocations = -1;
      return programs.use(program);
    });
    // Every sampler is bound afresh, if only to nothing, so that none is left on a target.
    inputs.samplers.forEach((name, unit) => {
      const sheet = uniforms[name] as Sheet;
      if (targets.includes(sheet)) throw new TypeError(`a pass reads its own target as ${name}`);
      sheets.bindTexture(unit, sheet);
    });
    for (const [name, set] of inputs.setters) {
      const value = uniforms[name] as number | ArrayLike<number> | undefined;
      if (value !== undefined) set(typeof value === 'number' ? [value] : value);
    }
    this.aim(targets, rect, colorMask);
    const vertices = points ?? 3 * triangles;
    if (vertices > this.vertexCapacity) {
      this.vertexCapacity = Math.max(vertices, 2 * this.vertexCapacity);
      gl.bufferData(gl.ARRAY_BUFFER, this.vertexCapacity, gl.STATIC_DRAW);
    }
    this.draws++;
    const draw = (): void => gl.drawArrays(points === undefined ? gl.TRIANGLES : gl.POINTS, 0, vertices);
    if (this.aroundDraw) this.aroundDraw(draw);
    else draw();
  }

  private drawAreaWatched(pass: Pass, area: Rect, cost: number): void {
    for (const pending = [area]; pending.length;) {
      const [rect, ...rest] = this.watchdog.cut(pending.shift()!, cost);
      pending.unshift(...rest);
      this.watchdog.watch(rect.width * rect.height * cost, () => this.drawWhole({ ...pass, rect }), pass.onDropped);
      // A watchdog times all that is submitted together.
      if (pending.length) this.gl.flush();
    }
  }

  /** A lost context fails in many ways, which must all be reported as the loss. */
  private whileAlive<T>(action: () => T): T {
    this.assertAlive();
    try {
      return action();
    } catch (error) {
      this.assertAlive();
      throw error;
    }
  }

  /** Waits for every command. Browsers make `gl.finish()` a mere flush, but cannot put off a read. */
  private block(): void {
    const { gl } = this;
    const sheet = this.acquire(1, 1, 'rgba8');
    this.clear(sheet);
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    this.release(sheet);
  }

  private loseContext(): void {
    this.gl.getExtension('WEBGL_lose_context')?.loseContext();
  }

  private lossError(): DownlevelError {
    return this.destroyed ? destroyedError() : new DownlevelError('lost', 'the WebGL2 context was lost');
  }

  /** Asking blocks until queued work is done. So ask only after something new was made, and if possible when idle. */
  private checkErrors(idle: boolean): void {
    const { gl, sheets } = this;
    if (this.checkedAllocations === sheets.allocations) return;
    if (!idle && this.uncheckedFences++ < MOST_UNCHECKED_FENCES) return;
    this.uncheckedFences = 0;
    this.checkedAllocations = sheets.allocations;
    const code = gl.getError();
    this.assertAlive();
    if (!code) return;
    if (code === gl.OUT_OF_MEMORY) {
      // Nobody knows which sheet has no storage, so nothing in the context can be trusted.
      this.loseContext();
      throw new DownlevelError('lost', 'the WebGL2 device ran out of memory');
    }
    const error = new DownlevelError('unsupported', `WebGL2 refused a command, with ${glEnumToString(gl, code)}`);
    this.hooks?.onError(error);
    throw error;
  }

  private set(setter: 'viewport' | 'scissor' | 'colorMask', values: unknown[]): void {
    const key = values.join();
    if (this.state[setter] !== key) (this.gl[setter] as (...values: unknown[]) => void)(...values);
    this.state[setter] = key;
  }
}
