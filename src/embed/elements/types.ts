// The public face of the elements. docs/elements.md has the details.
import type { BackendName, DownlevelError } from '../../index.js';

/** An element is `'waiting'` until it has been on screen and has drawn its first picture. */
export type ElementState = 'waiting' | 'running' | 'paused' | 'failed';

/** A `<downlevel-nbody>`, a `<downlevel-phantom>` or a `<downlevel-shader>`. */
export interface DownlevelElement extends HTMLElement {
  /** What it is doing. */
  readonly state: ElementState;
  /** Where it runs, once it does. */
  readonly activeBackend: BackendName | undefined;
  /** Why it has failed. */
  readonly error: DownlevelError | undefined;
}

declare global {
  interface HTMLElementTagNameMap {
    'downlevel-nbody': DownlevelElement;
    'downlevel-phantom': DownlevelElement;
    'downlevel-shader': DownlevelElement;
  }
}
