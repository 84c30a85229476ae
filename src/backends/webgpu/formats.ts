import type { DeviceTexture, TextureShape } from '../../core/backend.js';
import type { StorageFormat } from '../../ir/texture-formats.js';

/** How a texture is held on a device that cannot store to its own format. */
export interface Disguise {
  readonly format: StorageFormat;
  /** Fills a new texture, where zeros would not do. */
  start?(texture: DeviceTexture, shape: TextureShape): void;
  /** Leaves its argument as it was. */
  toDevice(bytes: Uint8Array): Uint8Array;
  /** May change its argument. */
  fromDevice(bytes: Uint8Array): Uint8Array;
}

function swapRedAndBlue(bytes: Uint8Array): Uint8Array {
  for (let red = 0; red < bytes.length; red += 4) {
    const value = bytes[red];
    bytes[red] = bytes[red + 2];
    bytes[red + 2] = value;
  }
  return bytes;
}

/** Storing to `bgra8unorm` is an optional feature, so every device holds such a texture in RGBA order. */
export const BGRA_DISGUISE: Disguise = {
  format: 'rgba8unorm',
  toDevice: (bytes) => swapRedAndBlue(new Uint8Array(bytes)),
  fromDevice: swapRedAndBlue,
};
