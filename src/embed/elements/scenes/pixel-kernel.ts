// From the attributes of <downlevel-shader> to its kernel.
import { DownlevelError, type Engine, type Kernel } from '../../../index.js';
import type { ShaderSettings } from '../kinds.js';
import entry from './pixel-entry.wgsl';

/** With the engine's own budget, a loop that never ends would hold up every element for minutes. */
const LOOP_BUDGET = 2 ** 16;
const COMMENTS = /\/\/.*|\/\*[^]*?\*\//g;
const LINE_BREAK = /\r\n?|\n/;
const CONTRACT =
  "the shader must have 'fn pixel(position: vec2f) -> vec4f', and may use 'time', 'size', 'pointer' and 'pressed' " +
  'without declaring them';

async function download(src: string, signal: AbortSignal): Promise<string> {
  let reason: string;
  try {
    const response = await fetch(src, { signal });
    const isPage = response.headers.get('content-type')?.startsWith('text/html');
    const text = await response.text();
    if (!response.ok) reason = `the server answered ${response.status}`;
    else if (isPage) reason = 'the server sent an HTML page';
    else if (!text.trim()) reason = 'the file is empty';
    else return text;
  } catch (error) {
    reason = `${(error as Error).message}. A file from another origin needs CORS`;
  }
  throw new DownlevelError('argument', `the attribute 'src' names "${src}", which could not be loaded: ${reason}`);
}

export async function compilePixelKernel(
  engine: Engine,
  settings: ShaderSettings,
  signal: AbortSignal,
): Promise<Kernel> {
  const source = settings.source ?? (settings.src && (await download(settings.src, signal)));
  if (!source?.trim()) {
    throw new DownlevelError('argument', `there is no shader: set 'src' or 'source', or add <script type="text/wgsl">`);
  }
  const compile = (wgsl: string): Promise<Kernel> => engine.kernel(wgsl, { loopBudget: LOOP_BUDGET });
  if (/@\s*compute\b/.test(source.replace(COMMENTS, ''))) return compile(source);
  try {
    return await compile(`${source}\n${entry}`);
  } catch (error) {
    if (!(error instanceof DownlevelError) || (error.line ?? 0) <= source.split(LINE_BREAK).length) throw error;
    // The fault shows in lines that the author has never seen. An unclosed bracket does that too, and shows without them.
    await compile(source).catch((own: DownlevelError) => {
      if (own.message.includes('found the end of the source')) throw own;
    });
    throw new DownlevelError('compile', `${CONTRACT} (${error.message.split('\n')[0].replace(/^[\d:]+ /, '')})`);
  }
}
