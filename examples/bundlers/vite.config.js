import { wgsl } from 'downlevel/plugin';

export default { plugins: [wgsl.vite()] };
