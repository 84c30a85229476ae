import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from '../serve.mjs';
import { findCommand } from '../system.mjs';
import { makeHome, startOnDisplay } from './display.mjs';

const START_TIMEOUT = 120_000;

async function freePort() {
  const server = await serve(new Map());
  await server.close();
  return new URL(server.url).port;
}

/** Sends a WebDriver command, and sends it again while the driver is not yet listening. */
async function send(url, body, signal) {
  try {
    const response = await fetch(url, { method: 'POST', body: JSON.stringify(body), signal });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKitWebDriver: ${value.message}`);
    return value;
  } catch (error) {
    if (error.cause?.code !== 'ECONNREFUSED') throw error;
    await sleep(200, undefined, { signal });
    return send(url, body, signal);
  }
}

export const webkit = {
  backends: ['webgl2', 'wasm', 'cpu'],
  needs: [{ packages: ['webkit2gtk-driver'], isPresent: () => findCommand('WebKitWebDriver') }],
  async open(url) {
    const port = await freePort();
    const driver = startOnDisplay(['WebKitWebDriver', '--host=127.0.0.1', `--port=${port}`], makeHome());
    try {
      const signal = AbortSignal.timeout(START_TIMEOUT);
      const sessions = `http://127.0.0.1:${port}/session`;
      // With no binary named, the driver starts `MiniBrowser --automation`.
      const wanted = { capabilities: { alwaysMatch: { pageLoadStrategy: 'none' } } };
      const { sessionId, capabilities } = await send(sessions, wanted, signal);
      await send(`${sessions}/${sessionId}/url`, { url }, signal);
      return { version: `WebKitGTK ${capabilities.browserVersion}`, ...driver };
    } catch (error) {
      await driver.close();
      throw error;
    }
  },
};
