// A source in the hash of a URL: `#wgsl=CHECKSUM.TEXT`, where the text is UTF-8 in URL-safe base 64.
import { hashOf } from '../hash.js';

const checksumOf = (bytes: Uint8Array): string => hashOf(bytes).toString(36);

export function encodeSource(source: string): string {
  const bytes = new TextEncoder().encode(source);
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `${checksumOf(bytes)}.${base64.replace(/\+/g, '-').replace(/\//g, '_').replace(/=/g, '')}`;
}

/** Gives nothing for a link that has been cut short or changed, which could otherwise pass for another kernel. */
export function decodeSource(encoded: string): string | undefined {
  const [, checksum, text] = /^(\w+)\.([\w-]*)/.exec(encoded) ?? [];
  if (text === undefined || text.length % 4 === 1) return undefined;
  const bytes = Uint8Array.from(atob(text.replace(/-/g, '+').replace(/_/g, '/')), (letter) => letter.charCodeAt(0));
  return checksumOf(bytes) === checksum ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes) : undefined;
}
