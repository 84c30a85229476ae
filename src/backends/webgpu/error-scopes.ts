import { DownlevelError } from '../../ir/errors.js';

export const ERROR_FILTERS = ['validation', 'internal', 'out-of-memory'] as const;

export function pushScopes(device: GPUDevice): void {
  for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
}

/** Gives the first error since `pushScopes`. Running out of memory comes first, since it causes validation errors. */
export async function popScopes(device: GPUDevice): Promise<DownlevelError | undefined> {
  const [memory, ...others] = await Promise.all(ERROR_FILTERS.map(() => device.popErrorScope().catch(() => null)));
  if (memory) return new DownlevelError('limit', `the WebGPU device is out of memory: ${memory.message}`);
  const error = others.find(Boolean);
  return error ? new DownlevelError('unsupported', `WebGPU refused the work: ${error.message}`) : undefined;
}
