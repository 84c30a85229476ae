import type { StorageFormat } from '../../ir/texture-formats.js';

/** Storing to `bgra8unorm` is an optional feature, so the device holds such a texture in RGBA order. */
export function deviceFormat(format: StorageFormat): StorageFormat {
  return format === 'bgra8unorm' ? 'rgba8unorm' : format;
}

/** Turns BGRA bytes into RGBA, or back, in place. */
export function swapRedAndBlue(bytes: Uint8Array): Uint8Array {
  for (let red = 0; red < bytes.length; red += 4) {
    const value = bytes[red];
    bytes[red] = bytes[red + 2];
    bytes[red + 2] = value;
  }
  return bytes;
}
