// Copies sheets into ordinary buffers and textures. `readPixels` into a buffer object stays on the device.
import type { TextureShape } from '../../../core/backend.js';
import type { Outlet } from '../../../core/lender.js';
import { formatInfo, type StorageFormat } from '../../../ir/texture-formats.js';
import type { GlBuffer } from '../device/buffer.js';
import type { Gpu } from '../device/gpu.js';
import { WORDS_PER_TEXEL, wordsOf, type Sheet } from '../device/sheet.js';
import { glFormat } from '../device/sheets.js';
import { HEADER } from '../glsl/header.js';
import type { GlTexture } from '../textures/texture.js';

type Gl = WebGL2RenderingContext;

const BYTES_PER_WIDE_TEXEL = 16;

function createBuffer(gl: Gl, byteLength: number): WebGLBuffer {
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
  gl.bufferData(gl.PIXEL_PACK_BUFFER, byteLength, gl.DYNAMIC_COPY);
  return buffer;
}

/** Runs `read` with the sheet bound for reading. A framebuffer that was kept would keep the sheet alive. */
function reading(gl: Gl, { texture }: Sheet, read: () => void): void {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  try {
    read();
  } finally {
    gl.deleteFramebuffer(framebuffer);
  }
}

/** Copies the first texels of a sheet that has four words to each. */
function readInto(gl: Gl, buffer: WebGLBuffer, sheet: Sheet, texels: number): void {
  const { width } = sheet;
  const [, format, type] = glFormat(gl, sheet.format);
  const [rows, rest] = [Math.floor(texels / width), texels % width];
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
  reading(gl, sheet, () => {
    if (rows) gl.readPixels(0, 0, width, rows, format, type, 0);
    if (rest) gl.readPixels(0, rows, rest, 1, format, type, rows * width * BYTES_PER_WIDE_TEXEL);
  });
}

export function bufferOutlet(gl: Gl, byteLength: number): Outlet {
  const texels = Math.ceil(byteLength / BYTES_PER_WIDE_TEXEL);
  const buffer = createBuffer(gl, texels * BYTES_PER_WIDE_TEXEL);
  return {
    native: buffer,
    copyFrom({ sheet }: GlBuffer) {
      readInto(gl, buffer, sheet, texels);
      return true;
    },
    write(bytes) {
      gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
      gl.bufferSubData(gl.PIXEL_PACK_BUFFER, 0, bytes);
    },
    destroy: () => gl.deleteBuffer(buffer),
  };
}

interface NativeFormat {
  readonly internalFormat: number;
  /** The format, type and array of an upload. */
  readonly layout: number;
  readonly type: number;
  readonly View: { new (buffer: ArrayBuffer, at: number, length: number): ArrayBufferView; BYTES_PER_ELEMENT: number };
}

function nativeFormat(gl: Gl, format: StorageFormat): NativeFormat {
  const { channels, bits, encoding, kind } = formatInfo(format);
  const constant = (name: string): number => gl[name as keyof Gl] as number;
  const order = 'RGBA'.slice(0, channels);
  const suffix = { unorm: '', snorm: '_SNORM', uint: 'UI', sint: 'I', float: 'F' }[encoding];
  const signed = encoding[0] === 's';
  const width = Math.log2(bits / 8);
  const integerType = `${signed ? '' : 'UNSIGNED_'}${['BYTE', 'SHORT', 'INT'][width]}`;
  const arrays = signed ? [Int8Array, Int16Array, Int32Array] : [Uint8Array, Uint16Array, Uint32Array];
  return {
    internalFormat: constant(`${order}${bits}${suffix}`),
    layout: constant(`${channels === 1 ? 'RED' : order}${kind === 'f32' ? '' : '_INTEGER'}`),
    type: constant(encoding !== 'float' ? integerType : bits === 16 ? 'HALF_FLOAT' : 'FLOAT'),
    View: encoding === 'float' && bits === 32 ? Float32Array : arrays[width],
  };
}

/** Only four words at a time are sure to be readable, so narrower texels are first drawn side by side. */
function widen(gpu: Gpu, sheet: Sheet): Sheet {
  const words = WORDS_PER_TEXEL[sheet.format];
  const group = 4 / words;
  const parts = Array.from({ length: group }, (_, index) => `part(${index}).${'xy'.slice(0, words)}`);
  const wide = gpu.acquire(Math.ceil(sheet.width / group), sheet.height, 'rgba32ui');
  const fragment = `${HEADER}uniform usampler2D narrow;
uniform int lastColumn;
out uvec4 result;
uvec4 part(int index) {
  ivec2 own = ivec2(gl_FragCoord.xy);
  return texelFetch(narrow, ivec2(min(own.x * ${group} + index, lastColumn), own.y), 0);
}
void main() { result = uvec4(${parts.join(', ')}); }`;
  gpu.draw({ fragment, uniforms: { narrow: sheet, lastColumn: sheet.width - 1 }, targets: [wide] });
  return wide;
}

/** `gpu` gives the backend's own, from which sources come. */
export function textureOutlet(gl: Gl, { format, size: [width, height] }: TextureShape, gpu: () => Gpu): Outlet {
  const { internalFormat, layout, type, View } = nativeFormat(gl, format);
  const { bytesPerTexel } = formatInfo(format);
  const texture = gl.createTexture();
  const bind = (): void => gl.bindTexture(gl.TEXTURE_2D, texture);
  bind();
  gl.texStorage2D(gl.TEXTURE_2D, 1, internalFormat, width, height);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, name, gl.NEAREST);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
  const wideWidth = Math.ceil((width * bytesPerTexel) / BYTES_PER_WIDE_TEXEL);
  const staging = format === 'rgba8unorm' ? null : createBuffer(gl, wideWidth * height * BYTES_PER_WIDE_TEXEL);

  function unpackFrom(buffer: WebGLBuffer | null, rowLength: number): void {
    bind();
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer);
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, rowLength);
  }

  return {
    native: texture,
    copyFrom({ sheet }: GlTexture) {
      if (!staging) {
        bind();
        reading(gl, sheet, () => gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, width, height));
        return true;
      }
      // The sheet holds raw bits, which a trip through a buffer turns into any format, drawable or not.
      const wide = bytesPerTexel < BYTES_PER_WIDE_TEXEL ? widen(gpu(), sheet) : sheet;
      readInto(gl, staging, wide, wideWidth * height);
      if (wide !== sheet) gpu().release(wide);
      unpackFrom(staging, (wideWidth * BYTES_PER_WIDE_TEXEL) / bytesPerTexel);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, layout, type, 0);
      return true;
    },
    write(bytes) {
      const { buffer, byteOffset } = wordsOf(bytes);
      const texels = new View(buffer as ArrayBuffer, byteOffset, bytes.length / View.BYTES_PER_ELEMENT);
      unpackFrom(null, 0);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, layout, type, texels);
    },
    destroy() {
      gl.deleteTexture(texture);
      gl.deleteBuffer(staging);
    },
  };
}
