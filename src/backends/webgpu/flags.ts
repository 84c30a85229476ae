// WebGPU's flags by value: the globals that name them are missing on plain http, and from Dawn in Node.

export const BUFFER_MAP_READ = 0x1;
export const BUFFER_COPY_SRC = 0x4;
export const BUFFER_COPY_DST = 0x8;
export const BUFFER_INDEX = 0x10;
export const BUFFER_VERTEX = 0x20;
export const BUFFER_UNIFORM = 0x40;
export const BUFFER_STORAGE = 0x80;
export const BUFFER_INDIRECT = 0x100;
export const BUFFER_QUERY_RESOLVE = 0x200;

export const TEXTURE_COPY_SRC = 0x1;
export const TEXTURE_COPY_DST = 0x2;
export const TEXTURE_SAMPLED = 0x4;
export const TEXTURE_STORAGE = 0x8;
export const TEXTURE_ATTACHMENT = 0x10;

export const STAGE_VERTEX = 0x1;
export const STAGE_FRAGMENT = 0x2;
export const STAGE_COMPUTE = 0x4;

export const MAP_READ = 0x1;

export const WRITE_RGB = 0x7;
export const WRITE_RGBA = 0xf;
