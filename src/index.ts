export { createEngine } from './core/engine.js';
export { DownlevelError } from './ir/errors.js';

export type { ErrorCode } from './ir/errors.js';
export type { AddressMode, BackendName, FilterMode, Limits } from './core/backend.js';
export type { Hazard, HazardKind, Mismatch, Party, Verdict, VerifyOptions } from './core/verification-types.js';
export type * from './core/api/engine.js';
export type * from './core/api/kernel.js';
export type * from './core/api/resources.js';
export type { BindingsOf, List, Numbers, Wgsl } from './core/api/typed.js';
export type * from './core/api/view.js';
