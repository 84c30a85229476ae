// The little that must be known of a source before it is compiled.
import { LINE_BREAKS, type Place } from '../problems.js';

export const SETTING_MARK = '//>';

export interface SettingLine {
  /** What follows the mark. */
  readonly text: string;
  /** A default has none. */
  readonly place?: Place;
}

export interface Outline {
  /** The compute entry points, in source order. */
  readonly entryPoints: readonly string[];
  readonly settingLines: readonly SettingLine[];
}

export function outlineOf(source: string): Outline {
  const lines = source.replace(LINE_BREAKS, (found) => '\n'.repeat(found.length));
  const token = /\/\*|\*\/|[^]/y;
  const settingLines: SettingLine[] = [];
  let code = '';
  let depth = 0;
  for (let from = 0; from < lines.length;) {
    if (depth === 0 && lines.startsWith('//', from)) {
      const end = lines.indexOf('\n', from);
      const to = end < 0 ? lines.length : end;
      const text = lines.slice(from + SETTING_MARK.length, to);
      // A row of arrows is only decoration.
      if (lines.startsWith(SETTING_MARK, from) && /^\s*\w/.test(text)) settingLines.push({ text, place: { from, to } });
      from = to;
      continue;
    }
    token.lastIndex = from;
    const [found] = token.exec(lines)!;
    if (found === '/*') depth++;
    code += depth > 0 ? ' ' : found;
    if (found === '*/' && depth > 0) depth--;
    from += found.length;
  }
  const entryPoints = [...code.matchAll(/@\s*compute\b[^{};]*?\bfn\s+([^\s(]+)/g)].map(([, name]) => name);
  return { entryPoints, settingLines };
}
