// What kernels and views need for textures. Making, writing and reading one cannot wait, so texture.ts is not in here.
export { flattenTextureCall } from '../../../ir/flat/texture-calls.js';
export { isSliced, measure, rectOf, textureUniforms } from './binding.js';
export { declareTexture, printTexel, rawVectorOf, texelCodec, textureReader } from './glsl.js';
export { textureShader } from './stores.js';
