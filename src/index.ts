// `downlevel`. Every name here is kept for ever: docs/api-report.txt shows any change.
export { createEngine } from './core/engine.js';
export { DownlevelError } from './ir/errors.js';

export type {
  BackendChange,
  BackendReport,
  CheckedDispatch,
  Engine,
  EngineAbilities,
  EngineEvents,
  EngineLimits,
  EngineOptions,
  KernelTiming,
  TextureDifference,
} from './core/api/engine.js';
export type {
  BindingInfo,
  BindingLayout,
  Bindings,
  BindingValue,
  DispatchSize,
  Kernel,
  KernelExplanation,
  KernelOptions,
  PlainValue,
} from './core/api/kernel.js';
export type {
  Buffer,
  BufferRange,
  ImageTextureDescriptor,
  Sampler,
  SamplerDescriptor,
  Texture,
  TextureDescriptor,
  TextureFormat,
  TextureRegion,
  TextureSource,
  TextureView,
  TypedArray,
} from './core/api/resources.js';
export type { SharedBuffer, SharedResource, SharedTexture } from './core/api/sharing.js';
export type { BindingsOf, Wgsl, WgslArray, WgslNumbers } from './core/api/typed.js';
export type { PointsOptions, View, ViewOptions, ViewSize } from './core/api/view.js';
export type { BackendName } from './core/backend.js';
export type { Hazard, HazardKind, HazardSite, Mismatch, Verdict, VerifyOptions } from './core/verification-types.js';
export type { ErrorCode } from './ir/errors.js';
