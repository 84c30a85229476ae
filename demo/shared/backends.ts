import type { BackendName, Engine } from 'downlevel';

export const BACKEND_LABELS: Record<BackendName, string> = {
  webgpu: 'WebGPU',
  webgl2: 'WebGL2',
  wasm: 'WebAssembly',
  cpu: 'CPU',
};

export const BACKENDS = Object.keys(BACKEND_LABELS) as BackendName[];

/** Takes the spellings that the engine's own `?backend=` does. */
export function backendNamed(name: string | undefined): BackendName | undefined {
  return BACKENDS.find((backend) => backend === name?.trim().replace(/^webgl$/, 'webgl2'));
}

export function isSoftwareGpu({ backend, abilities }: Engine): boolean {
  return backend !== 'wasm' && backend !== 'cpu' && !abilities.gpuHardware;
}
