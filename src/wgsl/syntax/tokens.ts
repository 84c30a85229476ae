import type { Span } from '../../ir/errors.js';
import { fail } from '../fault.js';

/** `open` and `close` are the angle brackets of a template list. */
export type TokenKind = 'word' | 'number' | 'symbol' | 'open' | 'close' | 'end';

export interface Token extends Span {
  kind: TokenKind;
  readonly text: string;
}

const BLANK = /[ \t-\r\x85\u200e\u200f\u2028\u2029]+|\/\/[^\n-\r\x85\u2028\u2029]*/y;
const COMMENT_EDGE = /\/\*|\*\//g;
const WORD = /[_\p{XID_Start}]\p{XID_Continue}*/uy;
/** In hexadecimal; in decimal with a point or an exponent; and in decimal without. */
const NUMBER =
  /0[xX](?=\.?[\da-fA-F])[\da-fA-F]*([iu]|(\.[\da-fA-F]*)?([pP][+-]?\d+[fh]?)?)|(\d+\.\d*|\.\d+|\d+(?=[eE][+-]?\d))([eE][+-]?\d+)?[fh]?|(0(?!\d)|[1-9]\d*)[iufh]?/y;
// `--` is one token only where it can end a statement, since `a--b` is a subtraction.
const SYMBOL = /--(?=\s*[;)/])|\+\+|->|&&|\|\||(<<|>>|[-+*/%&|^<>=!])=?|[~@()[\]{}:;,.]/y;
const ENDS_EXPRESSION = /^[;{:]|^([-+*/%&|^]|<<|>>|)=$/;

function rejectCharacter(source: string, start: number): never {
  const span = { start, end: start + 1 };
  const code = source.codePointAt(start)!;
  if (!code) fail('the source has a null character; is it UTF-16 read as UTF-8?', span);
  if (source[start] === '0') fail('a whole number cannot have a leading zero', span);
  fail(`invalid character U+${code.toString(16).toUpperCase().padStart(4, '0')}`, span);
}

function skipComment(source: string, start: number): number {
  COMMENT_EDGE.lastIndex = start;
  for (let depth = 0, edge; (edge = COMMENT_EDGE.exec(source));) {
    depth += edge[0] === '/*' ? 1 : -1;
    if (!depth) return COMMENT_EDGE.lastIndex;
  }
  return fail('this comment is never closed', { start, end: start + 2 });
}

/** Splits source into tokens, telling template lists from comparisons as WGSL's "template list discovery" does. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  /** Each `<` that may yet turn out to open a template list. */
  const pending: { token: Token; depth: number }[] = [];
  let depth = 0;
  let position = source[0] === '\uFEFF' ? 1 : 0;

  const advance = (pattern: RegExp): boolean => {
    pattern.lastIndex = position;
    const found = pattern.test(source);
    if (found) position = pattern.lastIndex;
    return found;
  };
  const isPendingHere = (): boolean => pending[pending.length - 1]?.depth >= depth;

  if (source.includes('\0')) rejectCharacter(source, source.indexOf('\0'));

  while (position < source.length) {
    if (advance(BLANK)) continue;
    const start = position;
    if (source.startsWith('/*', start)) {
      position = skipComment(source, start);
      continue;
    }
    let kind: TokenKind = 'symbol';
    if (source[start] === '>' && isPendingHere()) {
      pending.pop()!.token.kind = 'open';
      kind = 'close';
      position++;
    } else if (advance(WORD)) kind = 'word';
    else if (advance(NUMBER)) kind = 'number';
    else if (!advance(SYMBOL)) rejectCharacter(source, start);
    const text = source.slice(start, position);
    const token: Token = { kind, text, start, end: position };
    if (kind === 'symbol') {
      if (text === '(' || text === '[') depth++;
      else if (text === ')' || text === ']' || text === '&&' || text === '||') {
        while (isPendingHere()) pending.pop();
        if (text.length === 1) depth--;
      } else if (text === '<' && tokens[tokens.length - 1]?.kind === 'word') pending.push({ token, depth });
      else if (pending.length && ENDS_EXPRESSION.test(text)) pending.length = 0;
    }
    tokens.push(token);
  }
  tokens.push({ kind: 'end', text: '', start: position, end: position });
  return tokens;
}
