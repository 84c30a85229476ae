import { wgsl } from 'downlevel/plugin';
import { build } from 'esbuild';

await build({
  entryPoints: ['src/main.js'],
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  splitting: true,
  plugins: [wgsl.esbuild()],
});
