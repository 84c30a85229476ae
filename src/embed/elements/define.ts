import type { BackendName, DownlevelError } from '../../index.js';
import { attributeName, COMMON_READERS } from './attributes.js';
import { Controller } from './controller.js';
import { NBODY, PHANTOM, SHADER } from './kinds.js';
import type { ElementKind } from './scene.js';
import { Shadow } from './shadow.js';
import type { DownlevelElement, ElementState } from './types.js';

/** The class is made in here because a server, or a worker, has no `HTMLElement` to extend. */
function define<Settings>(kind: ElementKind<Settings>): void {
  class KindElement extends HTMLElement implements DownlevelElement {
    static get observedAttributes(): string[] {
      return Object.keys({ ...COMMON_READERS, ...kind.readers }).map(attributeName);
    }

    private readonly shadow = new Shadow(this);
    private controller?: Controller<Settings>;

    get state(): ElementState {
      const { player, error } = this.controller ?? {};
      if (error) return 'failed';
      if (!player?.hasDrawn) return 'waiting';
      return player.isMoving ? 'running' : 'paused';
    }

    get activeBackend(): BackendName | undefined {
      return this.controller?.player?.engine?.backend;
    }

    get error(): DownlevelError | undefined {
      return this.controller?.error;
    }

    connectedCallback(): void {
      this.controller ??= new Controller(kind, this, this.shadow);
    }

    disconnectedCallback(): void {
      // One that is only being moved carries on.
      queueMicrotask(() => {
        if (this.isConnected) return;
        this.controller?.stop();
        this.controller = undefined;
      });
    }

    attributeChangedCallback(_name: string, before: string | null, after: string | null): void {
      if (before !== after) this.controller?.readSoon();
    }
  }
  // A page may load the script twice.
  if (!customElements.get(kind.tag)) customElements.define(kind.tag, KindElement);
}

/** Does nothing where there are no custom elements. */
export function defineElements(): void {
  if (typeof customElements === 'undefined') return;
  define(NBODY);
  define(PHANTOM);
  define(SHADER);
}
