// Imitations of the limits and faults of old devices, made by wrapping the page's APIs. See docs/profiles.md.
import { DownlevelError } from '../../ir/errors.js';
import { GLSL_FAULTS } from './glsl-faults.js';
import { LOSSES } from './losses.js';
import { PAGE_LIMITS } from './pages.js';
import { Patches, type Profile } from './patches.js';
import { WEBGL_FAULTS } from './webgl-faults.js';
import { WEBGL_LIMITS } from './webgl-limits.js';
import { WEBGPU_FAULTS } from './webgpu-faults.js';

function bundle(description: string, names: string): Profile {
  return { description, includes: names.split(/\s+/) };
}

const BUNDLES: Record<string, Profile> = {
  'bare-webgl2': bundle(
    'The least that a WebGL2 device has been seen to offer.',
    'least-limits two-attachments no-float-targets no-float-blending four-channel-reads',
  ),
  'old-mali': bundle(
    'Like an Android phone with a Mali-T720.',
    `no-webgpu least-limits no-float-targets four-channel-reads few-contexts default-precisions narrow-varyings
    flushed-denormals watchdog`,
  ),
  adreno: bundle(
    'Like an Android phone with an Adreno 5xx.',
    `no-adapter few-contexts four-channel-reads default-precisions narrow-structs narrow-bools uninitialised-variables
    unwritten-outputs uniform-block-arrays broken-switch flushed-denormals`,
  ),
  'iphone-7': bundle(
    'Like an iPhone 7 on iOS 15.',
    `no-webgpu no-offscreen-canvas no-wasm-simd ios-15-library two-attachments no-float-blending four-channel-reads
    default-precisions fast-math naive-builtins broken-switch fussy-points lost-in-background`,
  ),
};

const IMITATIONS: Readonly<Record<string, Profile>> = {
  ...WEBGL_LIMITS,
  ...GLSL_FAULTS,
  ...WEBGL_FAULTS,
  ...WEBGPU_FAULTS,
  ...LOSSES,
  ...PAGE_LIMITS,
  ...BUNDLES,
};

/** Every imitation, by name: what it imitates, and the profiles that it bundles. */
export const PROFILES: Readonly<
  Record<string, { readonly description: string; readonly includes?: readonly string[] }>
> = Object.fromEntries(
  Object.entries(IMITATIONS).map(([name, { description, includes }]) => [name, { description, includes }]),
);

function expand(name: string): string[] {
  const names = Object.keys(PROFILES);
  if (names.includes(name)) return [name, ...(PROFILES[name].includes ?? []).flatMap(expand)];
  throw new DownlevelError('argument', `there is no profile '${name}'; the profiles are ${names.join(', ')}`);
}

/**
 * Makes this page or worker behave like the devices named, until the returned function is called. Call it before
 * making the contexts and devices that it should affect. Imitations add up, and can be ended in any order.
 */
export function imitate(names: string | readonly string[]): () => void {
  const patches = new Patches();
  const profiles = [...new Set([names].flat().flatMap(expand))].map((name) => IMITATIONS[name]);
  for (const { install } of profiles) install?.(patches);
  return () => patches.undo();
}
