import { wgsl } from 'downlevel/plugin';

export default { mode: 'production', entry: './src/main.js', plugins: [wgsl.webpack()] };
