// Handing data to the site's own renderer. docs/renderers.md has the details.

/** One of WebGPU's classes, or any object in a program that has no types for WebGPU. */
export type WebGpuObject<Name extends string> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : object;

/** A copy of a resource on the adopted device or context. It is the same object for life, so a renderer binds it once. */
export interface SharedResource {
  /**
   * Copies the resource as it is at this point in the queue. The promise resolves once what the site draws will see the
   * copy, which is usually by the time that the call returns. It rejects if the data is spoilt, and may be ignored.
   */
  update(): Promise<void>;
  /** Frees the copy, and leaves the resource alone. */
  destroy(): void;
}

/** What `engine.share` gives for a buffer. */
export interface SharedBuffer extends SharedResource {
  /** A `GPUBuffer` on an adopted device, and a `WebGLBuffer` on an adopted context. */
  readonly buffer: WebGpuObject<'GPUBuffer'> & WebGLBuffer;
}

/** What `engine.share` gives for a texture. */
export interface SharedTexture extends SharedResource {
  /** A `GPUTexture` on an adopted device, and a `WebGLTexture` on an adopted context. Its top row is at v = 0. */
  readonly texture: WebGpuObject<'GPUTexture'> & WebGLTexture;
}
