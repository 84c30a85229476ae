// What a context offers. prove.ts then cuts that down to what works.
import { times } from '../../../ir/flat/expr.js';
import type { SheetFormat } from './sheet.js';
import type { Sheets } from './sheets.js';

const MOST_ATTACHMENTS = 8;

export interface Abilities {
  /** A power of two. */
  maxTextureSize: number;
  /** How many 16-byte targets one pass can really write. */
  maxAttachments: number;
  textureUnits: number;
  floatTargets: boolean;
  /** Whether points can be drawn, with what the vertex stage reads from sheets. */
  points: boolean;
  /** The count of loop iterations, in all, after which the driver silently cuts an invocation short. Or Infinity. */
  loopCap: number;
}

export function findAbilities(gl: WebGL2RenderingContext, sheets: Sheets): Abilities {
  const limit = (name: number): number => gl.getParameter(name) as number;

  function canDrawTo(format: SheetFormat, count: number): boolean {
    const targets = times(count, () => sheets.acquire(1, 1, format));
    sheets.bindTargets(targets);
    const complete = gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE;
    for (const sheet of targets) sheets.delete(sheet);
    return complete;
  }

  let maxAttachments = Math.min(limit(gl.MAX_DRAW_BUFFERS), limit(gl.MAX_COLOR_ATTACHMENTS), MOST_ATTACHMENTS);
  // Some phones report more draw buffers than their bytes per pixel allow.
  while (maxAttachments > 1 && !canDrawTo('rgba32ui', maxAttachments)) maxAttachments--;
  return {
    maxTextureSize: sheets.maxSize,
    maxAttachments,
    textureUnits: Math.min(limit(gl.MAX_TEXTURE_IMAGE_UNITS), limit(gl.MAX_VERTEX_TEXTURE_IMAGE_UNITS)),
    floatTargets: !!gl.getExtension('EXT_color_buffer_float') && canDrawTo('rgba32f', 1),
    points: true,
    loopCap: Infinity,
  };
}
