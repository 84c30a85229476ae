/** Styles go through the CSSOM and text through text nodes, which no Content-Security-Policy forbids. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  style: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  node.style.cssText = style;
  node.append(...children);
  return node;
}

/** Leaves text that has not changed alone, so that it can be selected while the page runs. */
export function setText(node: Element, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export const COLORS = { passed: '#6ee7a0', failed: '#ff8080', doubtful: '#ffd166', quiet: '#aab0bd' };
