import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findCommand } from '../system.mjs';
import { makeHome, startOnDisplay } from './display.mjs';

const PREFERENCES = {
  'dom.webgpu.enabled': true,
  'gfx.webgpu.ignore-blocklist': true,
  'webgl.force-enabled': true,
  'dom.max_script_run_time': 0,
  // Nothing but the page's own server is to be reached.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  // A welcome page would put the tests in a background tab, whose timers are slowed.
  'browser.aboutwelcome.enabled': false,
  'browser.preonboarding.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.policy.dataSubmissionEnabled': false,
};

const VULKAN_DRIVERS = '/usr/share/vulkan/icd.d';

const hasVulkanDriver = () => existsSync(VULKAN_DRIVERS) && readdirSync(VULKAN_DRIVERS).length > 0;
const findFirefox = () => findCommand('firefox-esr') ?? findCommand('firefox');

export const firefox = {
  backends: ['webgpu', 'webgl2', 'wasm', 'cpu'],
  needs: [
    { packages: ['firefox-esr'], isPresent: findFirefox },
    // Its WebGPU has no adapter without a Vulkan driver.
    { packages: ['mesa-vulkan-drivers'], isPresent: hasVulkanDriver },
  ],
  async open(url) {
    const version = execFileSync(findFirefox(), ['--version'], { encoding: 'utf8' }).trim();
    const home = makeHome();
    const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`);
    writeFileSync(join(home, 'user.js'), lines.join('\n'));
    return { version, ...startOnDisplay([findFirefox(), '--no-remote', '--profile', home, url], home) };
  },
};
