// Which test files a run takes. `npm test` has to fit CI's 15 minutes on two cores, and `npm run test:all` has not.
import { join } from 'node:path';
import { findFiles, pathFrom, root } from './paths.mjs';

const LONG = [
  'test/browser/webgl2/least-device.test.mjs',
  'test/node/demo/device-check.test.mjs',
  'test/node/engine/crashes.test.mjs',
  'test/node/package/git-url.test.mjs',
  'test/node/profiles/controls.test.mjs',
];
/** Mesa takes seconds to compile a large shader. */
const QUICK_ON_MESA = [
  'test/browser/cases.test.mjs',
  'test/browser/conformance/builtins.test.mjs',
  'test/browser/webgl2/device-math.test.mjs',
  'test/browser/webgl2/long-work.test.mjs',
  'test/browser/webgl2/self-test.test.mjs',
];

/** The files for Node, and for each browser set-up. */
export function chooseSuites(all) {
  const under = (folder) =>
    findFiles([join(root, folder)], '.test.mjs').filter((path) => all || !LONG.includes(pathFrom(root, path)));
  const browser = under('test/browser');
  const mesa = all ? browser : QUICK_ON_MESA.map((path) => join(root, path));
  return { node: under('test/node'), swiftshader: browser, mesa };
}
