// Checks what is bound to a texture or a sampler. It is loaded with the first kernel that has one.
import { formatInfo, STORAGE_FORMATS } from '../ir/texture-formats.js';
import { typeName, type TextureType, type Type } from '../ir/types.js';
import { expected, refuse } from './arguments.js';
import type { SamplerState } from './backend.js';
import type { Binder } from './bindings.js';
import { handleOf } from './handle.js';
import type { Runtime } from './runtime.js';
import { SamplerHandle } from './sampler.js';

function samplerBinder(name: string): Binder {
  return (value) => {
    if (!(value instanceof SamplerHandle)) expected(name, 'a sampler from engine.sampler()', value);
    return { kind: 'sampler', sampler: value as SamplerState };
  };
}

function textureBinder(runtime: Runtime, name: string, type: TextureType): Binder {
  const { storage, kind } = type;
  const formats = storage ? [storage.format] : STORAGE_FORMATS.filter((format) => formatInfo(format).kind === kind);
  const wanted = `${name} is a ${typeName(type)}, so it needs`;
  const neededDimension = type.dimension.slice(0, 2);
  return (value) => {
    const handle = handleOf(value);
    if (!handle?.resource.shape) expected(name, 'a texture from engine.texture()', value);
    handle.checkUsable(runtime, name);
    const { format, dimension, size } = handle.resource.shape;
    if (!formats.includes(format)) refuse(`${wanted} the format ${formats.join(' or ')}, not ${format}`);
    if (dimension !== neededDimension) refuse(`${wanted} the dimension ${neededDimension}, not ${dimension}`);
    if (type.dimension === '2d' && size[2] > 1) refuse(`${wanted} one layer, not ${size[2]}`);
    if (storage && handle.regions.length > 1) refuse(`${wanted} one mip level: use texture.view()`);
    return handle;
  };
}

export function textureOrSamplerBinder(runtime: Runtime, name: string, type: Type): Binder {
  return type.form === 'texture' ? textureBinder(runtime, name, type) : samplerBinder(name);
}
