import { nodeResolve } from '@rollup/plugin-node-resolve';
import { wgsl } from 'downlevel/plugin';

export default { input: 'src/main.js', output: { dir: 'dist' }, plugins: [nodeResolve(), wgsl.rollup()] };
