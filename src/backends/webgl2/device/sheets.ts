import { DownlevelError } from '../../../ir/errors.js';
import { WORDS_PER_TEXEL, type Sheet, type SheetFormat } from './sheet.js';

const IDLE_BYTES = 48 * 2 ** 20;
const IDLE_SHEETS = 256;
const MAX_FRAMEBUFFERS = 256;
/** Asking whether an allocation worked blocks for a moment, so smaller ones are left to the next fence. */
const CHECKED_BYTES = 2 ** 20;

/** The internal format, and the format and type of an upload. */
export function glFormat(gl: WebGL2RenderingContext, format: SheetFormat): number[] {
  return {
    rgba32f: [gl.RGBA32F, gl.RGBA, gl.FLOAT],
    rgba32ui: [gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT],
    rg32ui: [gl.RG32UI, gl.RG_INTEGER, gl.UNSIGNED_INT],
    r32ui: [gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT],
    rgba8: [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE],
  }[format];
}

function bytesOf({ width, height, format }: Sheet): number {
  return width * height * WORDS_PER_TEXEL[format] * 4;
}

/** Owns a context's textures and framebuffers, and knows which are bound. */
export class Sheets {
  /** The longest side that a sheet can have. A power of two. */
  readonly maxSize: number;
  /** Counts the objects made, each of which the device might have refused. */
  allocations = 0;
  /** Oldest first. */
  private readonly idle: Sheet[] = [];
  private idleBytes = 0;
  private readonly ids = new WeakMap<Sheet, number>();
  /** By the ids of their attachments, as in `,4,7,`. */
  private readonly framebuffers = new Map<string, WebGLFramebuffer>();
  private boundFramebuffer?: WebGLFramebuffer;
  private readonly boundSheets: (Sheet | undefined)[] = [];
  private activeUnit = 0;

  constructor(private readonly gl: WebGL2RenderingContext) {
    const largest = Math.min(
      gl.getParameter(gl.MAX_TEXTURE_SIZE) as number,
      ...(gl.getParameter(gl.MAX_VIEWPORT_DIMS) as Int32Array),
    );
    this.maxSize = 2 ** (31 - Math.clz32(largest));
  }

  acquire(width: number, height: number, format: SheetFormat): Sheet {
    const { gl, idle } = this;
    for (let index = idle.length; index--;) {
      const sheet = idle[index];
      if (sheet.width === width && sheet.height === height && sheet.format === format) return this.takeIdle(index);
    }
    if (Math.max(width, height) > this.maxSize) {
      throw new DownlevelError('limit', `a ${width} x ${height} texture is past WebGL2's limit of ${this.maxSize}`);
    }
    const sheet = { texture: gl.createTexture(), width, height, format };
    this.ids.set(sheet, this.allocations++);
    this.edit(sheet);
    gl.texStorage2D(gl.TEXTURE_2D, 1, glFormat(gl, format)[0], width, height);
    if (bytesOf(sheet) >= CHECKED_BYTES && !gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_IMMUTABLE_FORMAT)) {
      this.refused(sheet);
    }
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    return sheet;
  }

  release(sheet: Sheet): void {
    if (this.idle.includes(sheet)) throw new TypeError('a sheet was released twice');
    if (bytesOf(sheet) > IDLE_BYTES) return this.delete(sheet);
    this.idle.push(sheet);
    this.idleBytes += bytesOf(sheet);
    while (this.idleBytes > IDLE_BYTES || this.idle.length > IDLE_SHEETS) this.delete(this.takeIdle(0));
  }

  bindTexture(unit: number, sheet: Sheet | undefined): void {
    const { gl } = this;
    if (this.boundSheets[unit] === sheet) return;
    if (this.activeUnit !== unit) gl.activeTexture(gl.TEXTURE0 + unit);
    this.activeUnit = unit;
    this.boundSheets[unit] = sheet;
    gl.bindTexture(gl.TEXTURE_2D, sheet?.texture ?? null);
  }

  /** Makes `sheet` the one that calls on `TEXTURE_2D` act on. */
  edit(sheet: Sheet): void {
    this.bindTexture(this.activeUnit, sheet);
  }

  /** Binds the sheets for drawing, and the first for reading. */
  bindTargets(targets: readonly Sheet[]): WebGLFramebuffer {
    const { gl, framebuffers } = this;
    const key = `,${targets.map((sheet) => this.ids.get(sheet)).join()},`;
    const known = framebuffers.get(key);
    const framebuffer = known ?? gl.createFramebuffer();
    if (this.boundFramebuffer !== framebuffer) gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    this.boundFramebuffer = framebuffer;
    if (!known) {
      this.allocations++;
      if (framebuffers.size >= MAX_FRAMEBUFFERS) this.deleteFramebuffers([...framebuffers.keys()][0]);
      framebuffers.set(key, framebuffer);
      const attachments = targets.map(({ texture }, index) => {
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + index, gl.TEXTURE_2D, texture, 0);
        return gl.COLOR_ATTACHMENT0 + index;
      });
      gl.drawBuffers(attachments);
    }
    return framebuffer;
  }

  delete(sheet: Sheet): void {
    this.deleteFramebuffers(`,${this.ids.get(sheet)},`);
    this.gl.deleteTexture(sheet.texture);
  }

  /** Clears the error, which would otherwise be blamed on later work, and frees what can be freed. */
  private refused(sheet: Sheet): void {
    if (this.gl.isContextLost()) return;
    this.gl.getError();
    this.delete(sheet);
    while (this.idle.length) this.delete(this.takeIdle(0));
    throw new DownlevelError('limit', `the WebGL2 device has no memory left for ${bytesOf(sheet)} bytes`);
  }

  private takeIdle(index: number): Sheet {
    const [sheet] = this.idle.splice(index, 1);
    this.idleBytes -= bytesOf(sheet);
    return sheet;
  }

  private deleteFramebuffers(attachmentIds: string): void {
    for (const [key, framebuffer] of this.framebuffers) {
      if (!key.includes(attachmentIds)) continue;
      this.gl.deleteFramebuffer(framebuffer);
      this.framebuffers.delete(key);
    }
  }
}
