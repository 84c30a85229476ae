// `node --import=./test/support/register.mjs` can import the source: TypeScript, and .wgsl files as text.
import { register } from 'node:module';
import 'tsx';

register('./wgsl-loader.mjs', import.meta.url);
