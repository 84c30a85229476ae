// What `npm start -- --host` prints, so that a phone can find the demo.
import { renderUnicodeCompact } from 'uqr';

// Bridges to containers and virtual machines have addresses too, which no phone can reach.
const VIRTUAL = /^(docker|br-|bridge|veth|virbr|vmnet|vboxnet|u?tun|tap|wg|tailscale)/i;
const QUIET_ZONE = 4;

/** The IPv4 addresses among `os.networkInterfaces()` that other devices may reach, the likeliest first. */
export function networkAddresses(interfaces) {
  return Object.entries(interfaces)
    .sort(([a], [b]) => VIRTUAL.test(a) - VIRTUAL.test(b))
    .flatMap(([, entries]) => entries)
    .filter(({ family, internal, address }) => family === 'IPv4' && !internal && !address.startsWith('169.254.'))
    .map(({ address }) => address);
}

/** `colored` fixes the code's colours, which on a terminal with a light background would be inverted. */
export function invitation(addresses, port, { colored = false } = {}) {
  if (addresses.length === 0) return 'This machine has no network address, so no phone can reach it.';
  const urls = addresses.map((address) => `http://${address}:${port}/`);
  const check = `${urls[0]}check.html`;
  const rows = renderUnicodeCompact(check, { border: QUIET_ZONE }).split('\n');
  return [
    `On the local network it is at ${urls.join(' or ')}`,
    `Scan this for the device check, ${check}`,
    ...rows.map((row) => (colored ? `\x1b[97;40m${row}\x1b[0m` : row)),
    'Browsers offer no WebGPU over plain http. docs/devices.md shows how to check that too.',
  ].join('\n');
}
