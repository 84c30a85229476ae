import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { expect } from 'chai';
import jsQR from 'jsqr';
import { invitation, networkAddresses } from '../../../scripts/lib/invitation.mjs';
import { root } from '../../../scripts/lib/paths.mjs';

/** Reads the QR code in some printed text, as a camera would on a dark terminal. */
function scan(text) {
  const SCALE = 4;
  const rows = text.split('\n').filter((line) => /^[ ▀▄█]+$/.test(line));
  const [width, height] = [rows[0].length * SCALE, rows.length * 2 * SCALE];
  const pixels = Uint8ClampedArray.from({ length: width * height * 4 }, (_, byte) => {
    const [x, y] = [(byte >> 2) % width, (byte >> 2) / width].map((place) => Math.floor(place / SCALE));
    return (y % 2 ? '▄█' : '▀█').includes(rows[y >> 1][x]) ? 255 : 0;
  });
  return jsQR(pixels, width, height, { inversionAttempts: 'dontInvert' })?.data;
}

describe('npm start', () => {
  let child;
  afterEach(() => child?.kill());

  async function start(...args) {
    const options = { cwd: root, stdio: ['ignore', 'pipe', 'inherit'] };
    child = spawn(process.execPath, ['scripts/start.mjs', '--port', '0', ...args], options);
    const output = String(await Promise.race([once(child.stdout, 'data'), once(child, 'close')]));
    expect(output).to.contain('http://127.0.0.1:');
    return { output, url: /http:\/\/127\.0\.0\.1:\d+\//.exec(output)[0] };
  }

  it('prints a loopback URL that serves the demo', async () => {
    const { output, url } = await start();
    expect(output).not.to.contain('network');
    expect(await (await fetch(url)).text()).to.contain('main.js');
    expect((await fetch(`${url}main.js`)).status).to.equal(200);
  });

  it('with --host, prints the network address and a QR code of the device check', async () => {
    const { output, url } = await start('--host');
    expect(await (await fetch(`${url}check.html`)).text()).to.contain('check.js');
    const [address] = networkAddresses(networkInterfaces());
    if (address) expect(scan(output)).to.equal(`http://${address}:${new URL(url).port}/check.html`);
    else expect(output).to.contain('no network address');
  });

  it('lists the addresses that a phone may reach, and puts the likeliest in the QR code', () => {
    const entry = (address, more) => ({ address, family: 'IPv4', internal: false, ...more });
    const addresses = networkAddresses({
      lo: [entry('127.0.0.1', { internal: true })],
      docker0: [entry('198.51.100.1')],
      eth0: [entry('169.254.3.4')],
      wlan0: [entry('2001:db8::1', { family: 'IPv6' }), entry('192.0.2.7')],
    });
    const text = invitation(addresses, 8080);
    expect(text).to.contain('at http://192.0.2.7:8080/ or http://198.51.100.1:8080/\n');
    expect(scan(text)).to.equal('http://192.0.2.7:8080/check.html');
    expect(invitation([], 8080)).to.contain('no network address');
  });
});
