// How each backend would run a program, found with no GPU.
import { preview } from '../../backends/webgl2/preview.js';
import { fit } from '../../backends/webgpu/refusals.js';
import { exposeResources, generateShader } from '../../backends/webgpu/wgsl/index.js';
import { toDownlevelError, type BackendName, type CompileOptions, type Explanation } from '../../core/backend.js';
import { Device } from '../../core/device.js';
import { LOOP_BUDGET } from '../../core/engine.js';
import { LINE_BREAK, locate } from '../../ir/source-errors.js';
import type { Program } from '../../ir/nodes.js';
import { findUnprovedLoops } from '../../ir/passes/unproved-loops.js';
import { splitMessage } from './message.js';

export interface Note {
  readonly message: string;
  /** The line that it concerns, and that line's text. */
  readonly line?: number;
  readonly source?: string;
}

export interface Plan {
  readonly backend: BackendName;
  /** If not, the first note says why, and an engine would run the kernel on a later backend. */
  readonly runs: boolean;
  readonly passes: Explanation['passes'];
  readonly notes: readonly Note[];
}

const OPTIONS: CompileOptions = { unchecked: false, shortcuts: true, loopBudget: LOOP_BUDGET, constants: {} };

/** What the WebGPU specification gives every device. */
const DEFAULT_LIMITS = {
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupSizeY: 256,
  maxComputeWorkgroupSizeZ: 64,
  maxComputeWorkgroupStorageSize: 16384,
  maxSampledTexturesPerShaderStage: 16,
  maxSamplersPerShaderStage: 16,
  maxStorageBuffersPerShaderStage: 8,
  maxStorageTexturesPerShaderStage: 4,
  maxUniformBuffersPerShaderStage: 12,
  maxUniformBufferBindingSize: 65536,
};

async function explainWebGpu(original: Program): Promise<Explanation> {
  const device = { limits: DEFAULT_LIMITS, features: new Set() } as unknown as GPUDevice;
  const program = await exposeResources(original);
  const lines = new Set([...findUnprovedLoops(program)].map(({ span }) => locate(program.source, span.start).line));
  const notes = [...lines].map((line) => `The loop at line ${line} is not proved finite, so it counts its iterations.`);
  try {
    const { line } = locate(program.source, program.entry.span.start);
    const rewrites = fit(program, device, lines.size > 0).notes;
    notes.push(...rewrites.map((note) => `With only the default limits (line ${line}): ${note}`));
  } catch (error) {
    const { message, line } = toDownlevelError(error);
    notes.push(`A device with only the default limits refuses it (line ${line}): ${splitMessage(message).sentence}.`);
  }
  return { passes: [{ name: 'compute', code: generateShader(program).code }], notes };
}

async function explain(backend: BackendName, program: Program): Promise<Explanation> {
  if (backend === 'webgpu') return explainWebGpu(program);
  if (backend === 'webgl2') return preview(program, OPTIONS);
  const device = await Device.open(backend);
  try {
    return (await device.compile(program, OPTIONS)).explain();
  } finally {
    device.close();
  }
}

export async function planOn(backend: BackendName, program: Program): Promise<Plan> {
  const lines = program.source.split(LINE_BREAK);
  const noteOf = (message: string, line = Number(/\bline (\d+)/.exec(message)?.[1])): Note =>
    line ? { message, line, source: lines[line - 1] } : { message };
  try {
    const { passes, notes } = await explain(backend, program);
    return { backend, runs: true, passes, notes: notes.map((note) => noteOf(note)) };
  } catch (error) {
    const { message, line } = toDownlevelError(error);
    return { backend, runs: false, passes: [], notes: [noteOf(message.split('\n')[0], line)] };
  }
}
