// The editor is in a shadow root, which the page's style sheets do not reach. Their variables do.
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const colors = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--violet)' },
  { tag: tags.typeName, color: '#7fa6ff' },
  { tag: tags.number, color: '#ff9d73' },
  { tag: tags.function(tags.variableName), color: '#ffe0a3' },
  { tag: tags.meta, color: '#ff8fc7' },
  { tag: tags.labelName, color: 'var(--green)' },
  { tag: tags.comment, color: '#8f89b0' },
]);

const layout = EditorView.theme(
  {
    '&': { height: '100%' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { overflow: 'auto', font: 'var(--code-size)/1.55 var(--mono)', scrollbarWidth: 'thin' },
    '.cm-content': { padding: '10px 0', caretColor: 'var(--text)' },
    '.cm-gutters': { border: 'none', background: 'var(--panel)', color: '#6b6590' },
    '.cm-lineNumbers .cm-gutterElement': { padding: '0 6px 0 10px' },
    '&.cm-focused .cm-matchingBracket': { background: 'var(--chosen)' },
    '.cm-problem': {
      textDecoration: 'underline wavy var(--tint)',
      textDecorationSkipInk: 'none',
      textUnderlineOffset: '3px',
    },
    '.cm-error': { '--tint': 'var(--red)' },
    '.cm-warning': { '--tint': 'var(--amber)' },
    '.cm-message': {
      padding: '4px 10px',
      borderLeft: '3px solid var(--tint)',
      background: '#ffffff0d',
      color: 'var(--tint)',
      font: '12px/1.45 system-ui, sans-serif',
    },
  },
  { dark: true },
);

export const theme = [layout, syntaxHighlighting(colors)];
