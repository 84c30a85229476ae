// Brings a resource's data to a device that lacks it. That is needed only after a fallback or a recovery, so each of
// those hands this to the runtime.
import type { Device } from './device.js';
import { discard, type Resource, type Saved } from './resource.js';

/** A level that `contents` lacks is left as it is, which in a new copy is zeros. */
function fill(resource: Resource, device: Device, contents: Saved['levels']): void {
  const copy = resource.copies.find((other) => other.device === device) ?? resource.allocate(device);
  try {
    contents.forEach((bytes, index) => bytes && resource.store(copy, resource.levels[index], bytes));
    copy.current = true;
  } finally {
    discard(resource.copies, (other) => other === copy && !copy.current);
  }
}

/** Gives a resource that is on no device its saved contents. */
function restore(resource: Resource, device = resource.runtime.selection.main): void {
  fill(resource, device, resource.saved.levels);
  if (!resource.runtime.queue.journal.kept) resource.saved = { levels: [], spoilt: [] };
}

/** Brings the latest data to `device`, through the host. */
async function move(resource: Resource, device: Device): Promise<void> {
  if (resource.on(device)) return;
  if (!resource.copies.length) restore(resource, device);
  else fill(resource, device, await Promise.all(resource.levels.map((level) => resource.read(level))));
}

/** Drops the copies that the recoveries since a resource was last used have voided. */
function catchUp(resource: Resource): void {
  const { copies, runtime } = resource;
  const survives =
    resource.recoveries >= runtime.lastReplay && copies.some((copy) => copy.current && !copy.device.lost);
  resource.recoveries = runtime.recoveries;
  discard(copies, ({ device }) => !survives || !!device.lost);
  if (!survives) resource.spoilt = resource.saved.spoilt;
}

export const transfers = { restore, move, catchUp };
export type Transfers = typeof transfers;
