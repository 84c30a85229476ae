// Highlights WGSL and GLSL, by words alone.
import { StreamLanguage, type StringStream } from '@codemirror/language';
import { SETTING_MARK } from '../plan/outline.js';

interface State {
  /** Of block comments, which nest. */
  commentDepth: number;
  bracketDepth: number;
}

const NUMBER = /^(0x[\da-f.]+(p[+-]?\d+)?|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)[iufh]?/i;
const WORD = /^[\p{L}_][\p{L}\p{N}\p{M}_]*/u;
const CONTROL = 'break|case|const|continue|default|discard|else|false|for|if|return|struct|switch|true|while';

function skipComment(stream: StringStream, state: State): string {
  do {
    if (stream.match('/*')) state.commentDepth++;
    else if (stream.match('*/')) state.commentDepth--;
    else stream.next();
  } while (state.commentDepth > 0 && !stream.eol());
  return 'comment';
}

function defineLanguage(keywords: string, types: string): StreamLanguage<State> {
  const [keyword, type] = [`${CONTROL}|${keywords}`, types].map((words) => new RegExp(`^(${words})$`));
  return StreamLanguage.define<State>({
    startState: () => ({ commentDepth: 0, bracketDepth: 0 }),
    token(stream, state) {
      if (state.commentDepth > 0 || stream.match('/*', false)) return skipComment(stream, state);
      if (stream.match(SETTING_MARK)) return stream.match(/^([^/]|\/(?!\/))*/) ? 'labelName' : null;
      if (stream.match(/^\/\/.*/)) return 'comment';
      if (stream.match(/^[@#]\w+/)) return 'meta';
      if (stream.match(NUMBER)) return 'number';
      if (stream.match(WORD)) {
        if (keyword.test(stream.current())) return 'keyword';
        if (type.test(stream.current())) return 'typeName';
        return stream.peek() === '(' ? 'variableName.function' : null;
      }
      const character = stream.next()!;
      if ('{(['.includes(character)) state.bracketDepth++;
      if ('})]'.includes(character)) state.bracketDepth--;
      return null;
    },
    indent: ({ bracketDepth }, rest, { unit }) => unit * Math.max(bracketDepth - Number(/^[})\]]/.test(rest)), 0),
    languageData: { commentTokens: { line: '//' }, indentOnInput: /^\s*\}$/ },
  });
}

export const wgsl = defineLanguage(
  'alias|const_assert|continuing|diagnostic|enable|fn|let|loop|override|requires|var',
  'bool|[fiu]32|f16|vec[234][fhiu]?|mat[234]x[234][fh]?|array|atomic|ptr|sampler|texture_\\w+',
);

export const glsl = defineLanguage(
  'do|flat|highp|in|inout|layout|out|precision|uniform',
  'void|bool|u?int|float|[biu]?vec[234]|mat[234](x[234])?|[iu]?sampler\\w+',
);
