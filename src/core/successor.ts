import type { BackendName } from './backend.js';
import type { Device } from './device.js';
import type { Selection } from './selection.js';

/** The best backend below `name` that starts. */
export async function openAfter(selection: Selection, name: BackendName): Promise<Device | undefined> {
  for (const next of selection.after(name)) {
    let device = await selection.open(next);
    if (device?.lost) {
      selection.drop(device);
      device = await selection.open(next);
    }
    if (device) return device;
  }
  return undefined;
}
