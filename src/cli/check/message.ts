/** Parts an error's message into its sentence, without the line and column in front, and the excerpt below it. */
export function splitMessage(message: string): { sentence: string; excerpt: string } {
  const [first, ...rest] = message.split('\n');
  return { sentence: first.replace(/^\d+:\d+: /, ''), excerpt: rest.join('\n') };
}
