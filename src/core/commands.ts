// The work that the queue orders. A command is plain data about engine-level resources, and names no backend object:
// those are looked up when it runs, so a command can run again, on another backend.
import type { DownlevelError } from '../ir/errors.js';
import type { Triple } from '../ir/nodes.js';
import type { BackendName, BytesBinding, SamplerBinding } from './backend.js';
import type { CompiledKernel } from './compile.js';
import type { Handle } from './handle.js';
import type { Region } from './regions.js';
import type { Resource } from './resource.js';
import type { Taints } from './taint.js';

/** Passes on a result that may come later. */
export type Answer<Result> = (result: Promise<Result>) => void;

export type BoundValue = Handle | BytesBinding | SamplerBinding;

/** Some regions of a resource. */
export type Place = Pick<Handle, 'resource' | 'regions'>;

interface Entry {
  /** Whether it has run before. */
  ran?: boolean;
  /** Once it has failed, running it again only spoils its outputs. */
  error?: DownlevelError;
}

export interface Dispatch extends Entry {
  readonly op: 'dispatch';
  readonly kernel: CompiledKernel;
  /** One for each of the kernel's slots. */
  readonly values: readonly BoundValue[];
  /** Counts of threads, or the twelve bytes that hold counts of workgroups. */
  readonly size: Triple | Handle;
  /** Where test mode has given its verdict. */
  checkedOn?: BackendName;
}

export interface Copy extends Entry {
  readonly op: 'copy';
  readonly resource: Resource;
  readonly region: Region;
  readonly source: Handle;
}

export interface Write extends Entry {
  readonly op: 'write';
  readonly resource: Resource;
  readonly region: Region;
  /** With none, it clears. They are the caller's own until the queue needs to keep them. */
  bytes?: Uint8Array;
  /** The backend has already taken a picture from the page. `bytes` are near to it, and only for running again. */
  readonly uploaded?: boolean;
}

interface Release extends Entry {
  readonly op: 'release';
  readonly resource: Resource;
}

/** Work that changes no resource, such as drawing. */
export interface Observe extends Entry {
  readonly op: 'observe';
  run(again: boolean): void | Promise<void>;
  /** Hears that data which it has used was not good after all. */
  taint?(taints: Taints): void;
  /** Hears that it will never run again. */
  retire?(): void;
}

export interface Question<Result = unknown> {
  /** It is called again if the device fails before it has answered. */
  ask(): Promise<Result>;
  /** Hears that some data was not good after all, and says whether that voids the answer. */
  taint?(taints: Taints): boolean | void;
  /** Whether it takes the report of any failure since the last such question. */
  readonly reports?: boolean;
}

/** The queue goes on without waiting for the answer. */
export interface Ask extends Entry {
  readonly op: 'ask';
  /** Dropped once it is answered, so that the log does not keep results alive. */
  open?: { readonly question: Question; readonly answer: Answer<unknown>; waiting?: Promise<void> };
}

export type Command = Dispatch | Copy | Write | Release | Observe | Ask;

export function outputsOf(command: Command): Place[] {
  if (command.op === 'dispatch') return command.values.filter((_, at) => command.kernel.slots[at].writes) as Handle[];
  return 'region' in command ? [{ resource: command.resource, regions: [command.region] }] : [];
}

export function spoilOutputs(command: Command, error: DownlevelError): void {
  for (const { resource, regions } of outputsOf(command)) resource.spoil(regions, error);
}
