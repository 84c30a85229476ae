// The one module of the package with a side effect: importing it defines the custom elements.
import { defineElements } from './define.js';

export type { DownlevelElement, ElementState } from './types.js';

defineElements();
